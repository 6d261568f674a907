afterAll(() => {
  throw new Error("cannot close"); // fails: cannot close
});
test("opens", () => {});
