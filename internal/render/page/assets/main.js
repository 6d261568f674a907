// @ts-check

/**
 * @param {Changes} changes
 * @param {Test[]} tests
 */
function showChanges(changes, tests) {
  /** @param {string} state */
  const inState = (state) => tests.filter((test) => test.state === state);
  const newlyFailing = testsBehind(changes.newly_failing, tests.filter(isRed), "assert_error");
  for (const test of newlyFailing) test.newlyFailing = true;
  new List("newly-failing", 10).show(newlyFailing);
  new List("vanished", 10).show(testsBehind(changes.vanished, [], "vanished"));
  new List("newly-skipped", 10).show(testsBehind(changes.newly_skipped, inState("skipped"), "skipped"));
  new List("fixed", 10).show(testsBehind(changes.fixed, inState("passed"), "passed"));
}

/**
 * Those that are new since the baseline come first. A failure that several gates have is listed once.
 * @param {Test[]} tests
 */
function showFailures(tests) {
  const red = tests
    .filter((test) => isRed(test) && !test.repeat)
    .map((test) => ({ ...test, from: test.gates }))
    .sort((a, b) => Number(b.newlyFailing ?? 0) - Number(a.newlyFailing ?? 0));
  if (red.length > 0) new List("failing", 20, 3).show(red);
}

/** @param {Test[]} tests */
function showFlakyAndSlowest(tests) {
  new List("flaky", 5).show(tests.filter((test) => outcomeOf(test) === "flaky"));
  new List("slowest", 5).show(tests.filter((test) => test.seconds > 0).sort(slowestFirst).slice(0, 25));
}

/**
 * @param {Test[]} tests
 * @param {Source[]} sources
 */
function showSearch(tests, sources) {
  const search = new Search(tests, sources);
  for (const button of document.querySelectorAll("button")) {
    const { origin, source } = button.dataset;
    if (origin) button.addEventListener("click", () => search.browse(`${origin}:${source}`));
  }
  return search;
}

document.addEventListener("DOMContentLoaded", () => {
  byId("theme", HTMLButtonElement).addEventListener("click", toggleTheme);

  /** @type {Payload} */
  const { sources = [], changes } = JSON.parse(byId("data", HTMLScriptElement).text);
  const tests = testsOf(sources);
  const ours = tests.filter((test) => hasSay(test.source));
  if (changes) showChanges(changes, ours);
  showFailures(ours);
  if (tests.length > 0) showFlakyAndSlowest(ours);
  listenForKeys(tests.length > 0 ? showSearch(tests, sources) : undefined);
});
