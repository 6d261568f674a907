// @ts-check

// The data that payload.go writes, and the tests that the lists are made of.

/**
 * @typedef {{kind: string, message: string, detail?: string, file?: string, line?: number}} Issue
 * @typedef {{id: string, state: string, seconds: number, flaky?: boolean, expected_failure?: boolean,
 *   selector?: string, part?: string, issues?: Issue[], output?: string}} Case
 * @typedef {{cause?: string, gates?: string, repeat?: boolean}} Failure
 * @typedef {{name: string, origin: "run" | "merged" | "earlier", cases: Case[], failures?: Record<number, Failure>}} Source
 * @typedef {{gate: string, id: string}} Change
 * @typedef {Record<"newly_failing" | "fixed" | "newly_skipped" | "vanished", Change[]>} Changes
 * @typedef {{sources?: Source[], changes?: Changes}} Payload
 * @typedef {Case & Failure & {source: Source, from?: string, newlyFailing?: boolean, searchText?: string}} Test
 * @typedef {"failed" | "errored" | "flaky" | "skipped" | "passed"} Outcome
 */

/**
 * @param {Source[]} sources
 * @returns {Test[]}
 */
function testsOf(sources) {
  return sources.flatMap((source) => source.cases.map((c, i) => Object.assign(c, source.failures?.[i], { source })));
}

/**
 * A state that this page does not know is an error, never a pass.
 * @param {Test} test
 * @returns {Outcome}
 */
function outcomeOf(test) {
  switch (test.state) {
    case "passed":
      return test.flaky ? "flaky" : "passed";
    case "skipped":
      return "skipped";
    case "assert_error":
      return "failed";
    default:
      return "errored";
  }
}

/** @param {Test} test */
const isRed = (test) => test.state !== "passed" && test.state !== "skipped";

/** @param {Source} source */
const hasSay = (source) => source.origin === "run";

/** @type {Record<Outcome, number>} */
const outcomeRank = { failed: 0, errored: 0, flaky: 1, skipped: 2, passed: 3 };

/** @type {(a: Test, b: Test) => number} */
const worstFirst = (a, b) => outcomeRank[outcomeOf(a)] - outcomeRank[outcomeOf(b)];

/** @type {(a: Test, b: Test) => number} */
const slowestFirst = (a, b) => b.seconds - a.seconds;

/**
 * Finds the test behind each change. One that the run does not hold is made up with the state given.
 * @param {Change[]} changes
 * @param {Test[]} candidates
 * @param {string} state
 * @returns {Test[]}
 */
function testsBehind(changes, candidates, state) {
  if (changes.length === 0) return [];
  const byName = new Map(candidates.map((test) => [`${test.source.name}\n${test.id}`, test]));
  return changes.map(
    ({ gate, id }) =>
      byName.get(`${gate}\n${id}`) ?? { id, state, seconds: 0, source: { name: gate, origin: "run", cases: [] } },
  );
}
