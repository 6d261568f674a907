// @ts-check
"use strict";

// The theme follows the system until the reader picks the other one.
// This runs before the first paint, so that a stored choice does not flash.

const themeKey = "gatehouse-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * Runs use where storage is to be had. A sandboxed frame has none, and forgets the choice.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

function toggleTheme() {
  const chosen = document.documentElement.dataset;
  if (chosen.theme && (chosen.theme === "dark") !== systemIsDark.matches) {
    delete chosen.theme;
    withStorage((storage) => storage.removeItem(themeKey));
    return;
  }
  const theme = systemIsDark.matches ? "light" : "dark";
  chosen.theme = theme;
  withStorage((storage) => storage.setItem(themeKey, theme));
}

document.documentElement.dataset.scripted = "";
withStorage((storage) => {
  const theme = storage.getItem(themeKey);
  if (theme) document.documentElement.dataset.theme = theme;
});
