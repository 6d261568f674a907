// @ts-check

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/** A List shows tests a page at a time, which keeps the document small however many there are. */
class List {
  /** @type {WeakMap<Element, List>} */
  static byElement = new WeakMap();

  /** @type {Test[]} */
  tests = [];
  start = 0;
  rows = element("div", "card");
  range = element("span", "");
  previous = element("button", "previous", "Previous");
  next = element("button", "next", "Next");
  pager = element("div", "pager", this.range, this.previous, this.next);

  /**
   * @param {string} id The element to fill.
   * @param {number} size The rows on a page.
   * @param {number} opened How many rows at the top of the list start open.
   */
  constructor(id, size, opened = 0) {
    this.host = byId(id, HTMLElement);
    this.size = size;
    this.opened = opened;
    this.host.append(this.rows, this.pager);
    this.range.setAttribute("role", "status");
    this.previous.addEventListener("click", () => this.turn(-1));
    this.next.addEventListener("click", () => this.turn(1));
    List.byElement.set(this.host, this);
  }

  /** @param {Test[]} tests */
  show(tests) {
    this.tests = tests;
    this.start = 0;
    this.draw();
  }

  /** @param {1 | -1} step */
  turn(step) {
    const start = this.start + step * this.size;
    if (start < 0 || start >= this.tests.length) return;
    const focusWasOnRow = this.rows.contains(document.activeElement);
    this.start = start;
    this.draw();
    const first = this.rows.querySelector("summary");
    if (focusWasOnRow) first?.focus();
    first?.scrollIntoView({ block: "nearest" });
  }

  draw() {
    const { start, tests } = this;
    const end = Math.min(start + this.size, tests.length);
    this.rows.replaceChildren(...tests.slice(start, end).map((test, i) => rowOf(test, start + i < this.opened)));
    this.host.hidden = tests.length === 0;
    this.pager.hidden = tests.length <= this.size;
    this.range.textContent = `${number(start + 1)}–${number(end)} of ${number(tests.length)}`;
    // A button that is really disabled would lose the focus.
    this.previous.setAttribute("aria-disabled", String(start === 0));
    this.next.setAttribute("aria-disabled", String(end === tests.length));
  }
}
