/** The result's pictures: each of the victim's first-layer neurons beside the recovered one. */
/** @import { Gallery, Pixels } from "../types.js" */

import { button, contextOf, make, note } from "../lib/dom.js";
import { Atlas } from "../render/gallery.js";
import { readPalette } from "../render/palette.js";
import { count } from "../text/say.js";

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
    const ariaLabel = `Neuron ${neuron + 1}: the victim’s weights and the recovered ones`;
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
  const label = `Show ${count(neurons - AT_FIRST)} more`;
  const more = button(label, onclick, { className: "link" });
  const words = [
    `Each pair is a first-layer neuron: the victim’s weights ${isStrip ? "above" : "on the left"}, and the closest recovered ones, scaled and signed alike. Dark is negative and light positive.`,
    stride > 1 ? `One input in ${count(stride)} is shown.` : "",
    neurons < width ? `${count(neurons)} of ${count(width)} neurons are shown.` : "",
  ];
  return [note(words.join(" ").trim()), pairs, ...(neurons > AT_FIRST ? [more] : [])];
}
