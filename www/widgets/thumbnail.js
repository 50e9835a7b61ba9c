/** An example as a small picture, from paths that the build has cut. */
/** @import { Example } from "../victim/examples.js" */

import { make, tint } from "../lib/dom.js";
import { svg } from "../lib/svg.js";
import { labelTone } from "../render/palette.js";
import cut from "../wasm/thumbnails.json";

const THUMBNAILS = /** @type {Record<string, { areas: (string | null)[], boundary: string }>} */ (
  cut
);

/** Characters in place of a picture. @param {string} text @param {string} kind */
export const glyph = (text, kind) =>
  make("span", { className: `thumbnail ${kind}`, ariaHidden: "true" }, text);

/** @param {Example} example */
export function thumbnail({ id, labels }) {
  if (id.includes("parity")) return glyph("7", "digits");
  if (labels) return glyph(labels.length > 2 ? "0–9" : labels.join("/"), "digits");
  return drawMiniature(THUMBNAILS[id]);
}

/** @param {(typeof THUMBNAILS)[string]} paths */
export function drawMiniature({ areas, boundary }) {
  const picture = svg("svg", { viewBox: "0 0 100 100", class: "thumbnail", "aria-hidden": "true" });
  for (const [index, area] of areas.entries()) {
    picture.append(tint(svg("path", { d: area ?? "", class: "area" }), labelTone(index + 1)));
  }
  picture.append(svg("path", { d: boundary }));
  return picture;
}
