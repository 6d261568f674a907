// @ts-check

// One test as a row. Text enters the page through append alone, and so stays text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string | false | undefined)[]} children Those that are false or empty are left out.
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param {number} n */
const number = (n) => n.toLocaleString("en");

/** @param {number} seconds */
function duration(seconds) {
  if (seconds <= 0) return "";
  if (seconds < 0.001) return "<1ms";
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)}ms`;
  if (seconds < 59.95) return `${Number(seconds.toFixed(1))}s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}m ${String(whole % 60).padStart(2, "0")}s`;
}

/** @type {Map<string, [word: string, look: string]>} */
const statuses = new Map([
  ["passed", ["passed", "pass"]],
  ["skipped", ["skipped", "idle"]],
  ["vanished", ["vanished", "held"]],
  ["assert_error", ["failed", "fail"]],
  ["script_error", ["errored", "fail"]],
  ["timeout_error", ["timed out", "fail"]],
  ["system_error", ["no result", "fail"]],
]);

/** @param {Test} test */
function statusOf(test) {
  const [word, look] =
    outcomeOf(test) === "flaky" ? ["flaky", "warn"] : (statuses.get(test.state) ?? ["errored", "fail"]);
  return element("span", `status ${look}`, word);
}

/** @param {Issue} issue */
const placeOf = (issue) => (issue.file && issue.line ? `${issue.file}:${issue.line}` : (issue.file ?? ""));

/** @param {string} text */
function block(text) {
  const pre = element("pre", "", text);
  pre.tabIndex = 0;
  return pre;
}

/**
 * @param {Issue} issue
 * @param {Test} test
 */
function issueOf(issue, test) {
  const place = placeOf(issue);
  const about = element(
    "p",
    "dotted",
    place && element("code", "place", place),
    element("code", "", issue.kind),
    test.flaky && element("span", "", "an earlier attempt"),
  );
  return element(
    "div",
    isRed(test) ? "issue fail" : "issue warn",
    about,
    issue.message && element("p", "said", issue.message),
    issue.detail && issue.detail !== issue.message && block(issue.detail),
  );
}

/** @param {Test} test */
function bodyOf(test) {
  const body = element("div", "body", test.part && element("p", "dotted", `part ${test.part}`));
  if (test.cause) body.append(element("p", "said", test.cause));
  for (const issue of test.issues ?? []) body.append(issueOf(issue, test));
  if (test.output) {
    const label = test.state === "skipped" ? "why it was skipped" : "output";
    body.append(element("div", "issue", element("p", "dotted", label), block(test.output)));
  }
  if (test.selector) body.append(element("p", "aside", "select with ", element("code", "command", test.selector)));
  if (!body.hasChildNodes()) body.append(element("p", "dotted", "The record says no more of this test."));
  return body;
}

/**
 * The one line that a closed row shows of what happened.
 * @param {Test} test
 */
function gistOf(test) {
  const issue = test.issues?.[0];
  const said = (test.cause || issue?.message || issue?.detail || test.output || "").trimStart().slice(0, 300).split("\n")[0];
  return [issue && placeOf(issue), said].filter(Boolean).join(" · ");
}

/**
 * Makes a row, whose body is built when it first opens.
 * @param {Test} test
 * @param {boolean} open
 */
function rowOf(test, open) {
  const { source } = test;
  const name = element(
    "code",
    "name",
    test.id || "(no name)",
    test.newlyFailing && element("span", "tag fail", "new"),
    test.expected_failure && element("span", "tag idle", "expected failure"),
  );
  const noSay = !hasSay(source) && element("span", "tag held", `${source.origin}: no say`);
  const gist = gistOf(test);
  const summary = element(
    "summary",
    "line",
    statusOf(test),
    name,
    element("span", "from", test.from ?? source.name, noSay),
    element("span", "time", duration(test.seconds)),
    gist && element("span", "gist", gist),
  );
  const row = element("details", noSay ? "test no-say" : "test", summary, open && bodyOf(test));
  row.open = open;
  if (!open) row.addEventListener("toggle", () => row.append(bodyOf(test)), { once: true });
  return row;
}
