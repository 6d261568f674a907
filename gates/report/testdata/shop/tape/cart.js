const test = require("tape");

test("cart", (t) => {
  t.ok(true, "passes");
  t.equal(1 + 1, 3, "sums"); // fails: sums
  t.end();
});
