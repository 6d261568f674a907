describe("cart", () => {
  test("sums", () => {
    expect(1 + 1).toBe(3); // fails: sums
  });
  test.todo("refunds");
});
