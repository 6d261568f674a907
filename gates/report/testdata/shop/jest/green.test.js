test("passes", () => {});
test.skip("skipped", () => {});
