/** The keys of a slide show, and so of a presenter's clicker. */
/** @import { Store } from "../state/store.js" */

import { byId } from "../lib/dom.js";
import { isOnSlide } from "../state/deck.js";

/** These use the keys themselves. */
const FIELDS = "input:not([type=range]), select, textarea";
const SLIDER = "input[type=range]";

/** @param {KeyboardEvent} event @returns {"step" | "back" | undefined} */
function moveFor({ key, shiftKey }) {
  if (key === " ") return shiftKey ? "back" : "step";
  if (shiftKey) return undefined;
  // Up and down are left to scroll the page, where there is more of it.
  const isAlone = document.documentElement.matches(".presenting, .embedded");
  if (key === "ArrowRight" || key === "PageDown" || (isAlone && key === "ArrowDown")) return "step";
  if (key === "ArrowLeft" || key === "PageUp" || (isAlone && key === "ArrowUp")) return "back";
  return undefined;
}

/** @param {KeyboardEvent} event @param {boolean} isDeck */
function isForTheDemo({ target, key, ctrlKey, altKey, metaKey, defaultPrevented }, isDeck) {
  if (defaultPrevented || ctrlKey || altKey || metaKey || !(target instanceof Element))
    return false;
  // A sheet scrolls by these keys, but a clicker must get past its slide.
  if (target.closest(".sheet") && !(isDeck && key.startsWith("Page"))) return false;
  if (target.closest(FIELDS) || (key === " " && target.closest("button, a, .term"))) return false;
  // A slider keeps the arrows alone: left to itself, it would take Page Down for backwards.
  if (target.matches(SLIDER) && key.startsWith("Arrow")) return false;
  const demo = byId("demo");
  if (demo.matches(".drawing") || document.querySelector(":popover-open, dialog[open]"))
    return false;
  return target === document.body || demo.contains(target);
}

/** In a deck they turn its slides. @param {Store} store */
export function bindKeys(store) {
  addEventListener("keydown", (event) => {
    const move = moveFor(event);
    if (!move) return;
    const isDeck = isOnSlide(store.state);
    if (!isForTheDemo(event, isDeck)) return;
    event.preventDefault();
    if (isDeck) store.act.turnSlide(move === "step" ? 1 : -1);
    else byId(move).click();
  });
  // Some clickers send arrows, which a slider that was dragged would go on taking.
  byId("demo").addEventListener("pointerup", ({ target }) => {
    const isSlider = target instanceof Element && target.matches(SLIDER);
    if (isSlider && isOnSlide(store.state)) byId("demo").focus({ preventScroll: true });
  });
}
