it("passes", () => {});
it.skip("skipped", () => {});
