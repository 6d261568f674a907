jest.retryTimes(1);
let tries = 0;
test("settles", () => {
  expect(++tries).toBe(2);
});
