/** The result's pictures: each of the victim's first-layer neurons beside the recovered one. */
/** @import { Gallery, Pixels } from "../types.js" */

import { button, contextOf, make, note } from "../lib/dom.js";
import { Atlas } from "../render/gallery.js";
import { readPalette } from "../render/palette.js";
import { say, sentences } from "../text/say.js";

/** Each picture is a layer of its own to the browser, so the rest wait until they are asked for. */
const AT_FIRST = 32;

/** @param {Gallery} gallery @param {Pixels} recovered @param {number} width The first layer's. */
export function buildPairs(gallery, recovered, width) {
  const { form, side, stride, neurons } = gallery;
  const colour = readPalette(document.body);
  const atlases = [gallery.pixels, recovered].map((pixels) => new Atlas(gallery, pixels, colour));
  const isStrip = form === "strip";
  /** @param {number} neuron */
  const pair = (neuron) => {
    const size = isStrip ? { width: side, height: 9 } : { width: 2 * side + 1, height: side };
    const ariaLabel = say("page.neuron-victim-weights-recovered", { number: neuron + 1 });
    const canvas = make("canvas", { ...size, role: "img", ariaLabel });
    const context = contextOf(canvas);
    for (const [turn, atlas] of atlases.entries()) {
      const [x, y] = isStrip ? [0, 5 * turn] : [turn * (side + 1), 0];
      atlas.draw(context, neuron, [x, y, x + side, y + (isStrip ? 4 : side)]);
    }
    return canvas;
  };
  const all = Array.from({ length: neurons }, (_, neuron) => neuron);
  const className = `pairs ${isStrip ? "stacked" : ""} ${neurons > 4 ? "many" : ""}`;
  const pairs = make("div", { className, tabIndex: -1 }, ...all.slice(0, AT_FIRST).map(pair));
  const onclick = () => {
    pairs.append(...all.slice(AT_FIRST).map(pair));
    pairs.focus({ preventScroll: true });
    more.remove();
  };
  const label = say("page.show-more", { count: neurons - AT_FIRST });
  const more = button(label, onclick, { className: "link" });
  const words = [
    say(isStrip ? "page.pairs-one-above-another" : "page.pairs-side-by-side"),
    stride > 1 ? say("page.one-input-shown", { stride }) : "",
    neurons < width ? say("page.neurons-shown", { neurons, width }) : "",
  ];
  return [note(sentences(...words)), pairs, ...(neurons > AT_FIRST ? [more] : [])];
}
