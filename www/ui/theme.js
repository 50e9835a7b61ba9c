/** Light or dark: as the system is, unless the visitor has chosen. */

import { byId } from "../lib/dom.js";
import { withStorage } from "../lib/storage.js";

const KEY = "hardlabel-theme";

/** Sets `data-theme` on the root, and sends `themechange` to the window for the canvases. */
export function bindTheme() {
  const choice = byId("theme", HTMLSelectElement);
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const isDark = choice.value ? choice.value === "dark" : system.matches;
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    dispatchEvent(new Event("themechange"));
  };
  withStorage((storage) => {
    choice.value = storage.getItem(KEY) ?? "";
  });
  choice.onchange = () => {
    withStorage((storage) => storage.setItem(KEY, choice.value));
    apply();
  };
  // Canvases must write their words again once the typeface has come.
  document.fonts.addEventListener("loadingdone", () => {
    document.documentElement.dataset.typeface = "loaded";
    dispatchEvent(new Event("themechange"));
  });
  system.addEventListener("change", apply);
  apply();
}
