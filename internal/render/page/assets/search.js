// @ts-check

/** @typedef {{label: string, includes: (source: Source) => boolean}} Scope */

/** @type {("all" | Outcome)[]} */
const filterNames = ["all", "failed", "errored", "flaky", "skipped", "passed"];

/**
 * @param {Test} test
 * @param {string[]} words In lower case.
 */
function matches(test, words) {
  if (words.length === 0) return true;
  const text = (test.searchText ??= [test.id, test.part, ...(test.issues ?? []).flatMap((i) => [placeOf(i), i.message])]
    .join("\n")
    .toLowerCase());
  return words.every((word) => text.includes(word));
}

/** Search is the list of all tests, with the controls that narrow it. */
class Search {
  query = byId("query", HTMLInputElement);
  scope = byId("scope", HTMLSelectElement);
  order = byId("order", HTMLSelectElement);
  elsewhere = byId("elsewhere", HTMLButtonElement);
  list = new List("found", 50);
  filters = filterNames.map((name) => ({ name, radio: element("input", ""), count: element("span", "") }));
  /** @type {Map<string, Scope>} */
  scopes = new Map();

  /**
   * @param {Test[]} tests
   * @param {Source[]} sources
   */
  constructor(tests, sources) {
    this.tests = tests;
    this.addScopes("run", "This run", "All gates", sources.filter(hasSay));
    this.addScopes("others", "No say in the verdict", "All other results", sources.filter((s) => !hasSay(s)));
    for (const { name, radio, count } of this.filters) {
      Object.assign(radio, { type: "radio", name: "state", value: name, checked: name === "all" });
      byId("filters", HTMLElement).append(element("label", "", radio, name, count));
    }
    byId("search", HTMLElement).addEventListener("input", () => this.update());
    this.elsewhere.addEventListener("click", () => this.jumpTo("others"));
    this.update();
  }

  /**
   * Adds a group to the gate menu: its sources together, then each alone.
   * @param {string} key
   * @param {string} heading
   * @param {string} label
   * @param {Source[]} sources
   */
  addScopes(key, heading, label, sources) {
    if (sources.length === 0) return;
    const group = Object.assign(element("optgroup", ""), { label: heading });
    /** @type {(key: string, scope: Scope) => void} */
    const add = (key, scope) => {
      this.scopes.set(key, scope);
      group.append(new Option(scope.label, key));
    };
    const members = new Set(sources);
    add(key, { label, includes: (source) => members.has(source) });
    for (const source of sources) {
      const label = hasSay(source) ? source.name : `${source.name} (${source.origin})`;
      add(`${source.origin}:${source.name}`, { label, includes: (other) => other === source });
    }
    this.scope.append(group);
  }

  /**
   * Lists every test of one gate or folder.
   * @param {string} key
   */
  browse(key) {
    this.query.value = "";
    this.filters[0].radio.checked = true;
    this.jumpTo(key);
  }

  /** @param {string} key */
  jumpTo(key) {
    this.scope.value = key;
    this.update();
    this.scope.focus({ preventScroll: true });
    byId("search", HTMLElement).scrollIntoView();
  }

  /** Empties the query or, if it is empty, leaves it. */
  clear() {
    if (this.query.value === "") this.query.blur();
    this.query.value = "";
    this.update();
  }

  update() {
    const words = this.query.value.toLowerCase().split(/\s+/).filter(Boolean);
    const scope = this.scopes.get(this.scope.value);
    const wanted = this.filters.find(({ radio }) => radio.checked)?.name ?? "all";
    const counts = { all: 0, failed: 0, errored: 0, flaky: 0, skipped: 0, passed: 0 };
    const found = [];
    let elsewhere = 0;
    for (const test of this.tests) {
      if (!matches(test, words)) continue;
      const outcome = outcomeOf(test);
      // As in every other count, a flaky test is one of those that passed.
      const fits = wanted === "all" || wanted === outcome || wanted === test.state;
      if (scope?.includes(test.source)) {
        counts.all++;
        counts[outcome]++;
        if (fits) found.push(test);
      } else if (fits && !hasSay(test.source)) {
        elsewhere++;
      }
    }
    counts.passed += counts.flaky;

    if (this.order.value === "worst") found.sort(worstFirst);
    if (this.order.value === "slowest") found.sort(slowestFirst);
    this.list.show(found);
    for (const { name, count } of this.filters) count.textContent = number(counts[name]);
    byId("matches", HTMLElement).textContent =
      found.length === 1 ? "1 test matches." : `${number(found.length)} tests match.`;
    this.elsewhere.hidden = elsewhere === 0 || this.scope.value !== "run";
    this.elsewhere.textContent = `${number(elsewhere)} more among the results with no say in the verdict`;
  }
}
