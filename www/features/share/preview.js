/** @import { State } from "../../state/state.js" */
/** @import { Layout } from "./layouts.js" */
/** @import { Display } from "./studio.js" */

import { make } from "../../lib/dom.js";
import { Studio } from "./studio.js";

/** This moment, as a file of some layout would show it. @param {Display} display @param {State} state @param {string} title */
export function preview(display, state, title) {
  const element = make("div", { className: "preview", role: "img", ariaLabel: "Preview" });
  /** @param {Layout} layout */
  async function show(layout) {
    const studio = new Studio(display, layout, { density: Math.ceil(devicePixelRatio), title });
    element.replaceChildren(studio.context.canvas);
    await studio.shoot(state).finally(() => studio.close());
  }
  return { element, show };
}
