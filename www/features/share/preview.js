/** @import { State } from "../../state/state.js" */
/** @import { Layout } from "./layouts.js" */
/** @import { Display } from "./picture-maker.js" */

import { make } from "../../lib/dom.js";
import { PictureMaker } from "./picture-maker.js";
import { say } from "./text.js";

/** This moment, as a file of some layout would show it. @param {Display} display @param {State} state @param {string} title */
export function preview(display, state, title) {
  const element = make("div", {
    className: "preview",
    role: "img",
    ariaLabel: say("share.preview"),
  });
  /** @param {Layout} layout */
  async function show(layout) {
    const maker = new PictureMaker(display, layout, {
      density: Math.ceil(devicePixelRatio),
      title,
    });
    element.replaceChildren(maker.context.canvas);
    await maker.shoot(state).finally(() => maker.close());
  }
  return { element, show };
}
