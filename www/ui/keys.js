/** The keys of a slide show, and so of a presenter's clicker. */
/** @import { Store } from "../state/store.js" */

import { byId } from "./dom.js";

/** These use the keys themselves. */
const KEEP_KEYS = "input:not(#scrub), select, textarea, .sheet";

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

/** @param {KeyboardEvent} event */
function isForTheDemo({ target, key, ctrlKey, altKey, metaKey, defaultPrevented }) {
  if (defaultPrevented || ctrlKey || altKey || metaKey || !(target instanceof Element))
    return false;
  if (target.closest(KEEP_KEYS) || (key === " " && target.closest("button, a"))) return false;
  // The timeline keeps the arrows alone: left to itself, it would take Page Down for backwards.
  if (target.id === "scrub" && key.startsWith("Arrow")) return false;
  const demo = byId("demo");
  if (demo.matches(".drawing") || document.querySelector(":popover-open, dialog[open]"))
    return false;
  const isReadingBelow = demo.getBoundingClientRect().bottom < 0.75 * innerHeight;
  return !isReadingBelow && (target === document.body || demo.contains(target));
}

/** In a deck they turn its slides. @param {Store} store */
export function bindKeys(store) {
  addEventListener("keydown", (event) => {
    const move = moveFor(event);
    if (!move || !isForTheDemo(event)) return;
    event.preventDefault();
    if (store.state.deck?.at === undefined) byId(move).click();
    else store.act.turnSlide(move === "step" ? 1 : -1);
  });
}
