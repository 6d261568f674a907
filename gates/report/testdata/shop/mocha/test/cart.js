const assert = require("assert");

describe("cart", () => {
  it("sums", () => {
    console.log("adding");
    assert.strictEqual(1 + 1, 3); // fails: sums
  });
  let tries = 0;
  it("settles", function () {
    this.retries(1);
    assert.strictEqual(++tries, 2);
  });
});

describe("stock", () => {
  before(() => {
    throw new Error("no database"); // fails: no database
  });
  it("counts", () => {});
});
