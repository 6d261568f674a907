// @ts-check

// The keys that page.html lists. Everything that they do can also be done with Tab and Enter.

/** The rows that can take the focus, from the top of the page down. */
const rowsInSight = () => [...document.querySelectorAll("summary")].filter((row) => row.offsetParent !== null);

/** @param {1 | -1} step */
function moveFocus(step) {
  const rows = step > 0 ? rowsInSight() : rowsInSight().reverse();
  const from = document.activeElement;
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const next =
    from && from !== document.body
      ? rows.find((row) => from.compareDocumentPosition(row) & side)
      : rowsInSight().find((row) => row.getBoundingClientRect().top >= 0);
  next?.focus();
}

function toggleNeighbours() {
  const rows = [...(document.activeElement?.closest(".card")?.querySelectorAll("details") ?? [])];
  const open = rows.some((row) => !row.open);
  for (const row of rows) row.open = open;
}

/** @param {1 | -1} step */
function turnPage(step) {
  const host = document.activeElement?.closest(".list");
  if (host) List.byElement.get(host)?.turn(step);
}

/** @param {Search | undefined} search It is missing from a page with no tests. */
function listenForKeys(search) {
  const focusQuery = () => {
    search?.query.focus();
    search?.query.select();
    document.getElementById("search")?.scrollIntoView();
  };
  /** @type {Map<string, () => void>} */
  const actions = new Map([
    ["/", focusQuery],
    ["j", () => moveFocus(1)],
    ["k", () => moveFocus(-1)],
    ["e", toggleNeighbours],
    ["n", () => turnPage(1)],
    ["p", () => turnPage(-1)],
    ["t", toggleTheme],
    ["?", () => byId("show-keys", HTMLButtonElement).click()],
  ]);
  /** @type {Map<string, () => void>} */
  const actionsInQuery = new Map([
    ["Enter", () => moveFocus(1)],
    ["Escape", () => search?.clear()],
  ]);

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.target instanceof HTMLSelectElement) return;
    const action = (event.target === search?.query ? actionsInQuery : actions).get(event.key);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
