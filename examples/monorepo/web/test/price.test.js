const { format } = require("../src/price");

test("a price has two decimals", () => {
  expect(format(250)).toBe("$2.50");
});
