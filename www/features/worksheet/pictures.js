/** The small pictures in the worksheet. */
/** @import { Piece } from "../../story/scene.js" */
/** @import { Box, Network, Point } from "../../types.js" */

import { make, tint } from "../../lib/dom.js";
import { along, between, clipLine, distance } from "../../lib/geometry.js";
import { svg, svgText } from "../../lib/svg.js";
import { inSquare, miniature } from "../../render/miniature.js";
import { beside } from "../../render/queries.js";
import { drawMiniature } from "../../widgets/thumbnail.js";
import { bound } from "./parts.js";

/** @typedef {{ from: Point, to: Point, tone: string, text: string, object?: string, isLine?: boolean }} Arrow */

/** Half a label's height, and half the width of one of its letters. */
const [HALF_LINE, HALF_LETTER] = [7, 3.4];

/** @param {Point[]} points @returns {Box} */
function boundsOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** Vectors along the first two inputs, at one scale. @param {Arrow[]} arrows @param {string} description @param {Point} room The most pixels for them. */
export function vectors(arrows, description, room) {
  const ends = arrows.flatMap(({ from, to }) => [from, to]);
  const [left, bottom, right, top] = boundsOf(ends);
  const unit = Math.min(room[0] / (right - left), room[1] / (top - bottom));
  // Neither of the two inputs may have a weight.
  if (!Number.isFinite(unit)) return "";
  /** @type {(point: Point) => Point} */
  const place = ([x, y]) => [unit * x, -unit * y];
  const centre = place(ends.reduce((sum, end) => along(sum, end, 1 / ends.length), [0, 0]));
  const picture = svg("svg", { class: "vectors", role: "img", "aria-label": description });
  /** @type {Box[]} */
  const labels = [];
  for (const { tone, text, object, isLine, ...arrow } of arrows) {
    const [from, to] = [place(arrow.from), place(arrow.to)];
    const [length, half] = [distance(from, to), HALF_LETTER * text.length];
    if (length < 2) continue;
    /** @type {Point} */
    const side = [(from[1] - to[1]) / length, (to[0] - from[0]) / length];
    const neck = between(to, from, 7 / length);
    const head = isLine ? "" : `M${along(neck, side, 3.5)} ${to} ${along(neck, side, -3.5)}`;
    const group = picture.appendChild(bound(tint(svg("g"), tone), object));
    group.append(svg("path", { d: `M${from} ${to}${head}`, class: isLine ? "thin" : "" }));

    const outward = beside([from, to], [0.5])(half, HALF_LINE).sort(
      (a, b) => distance(b, centre) - distance(a, centre),
    );
    const places = [
      ...(isLine ? [between(to, from, -9 / length)] : []),
      ...outward,
      ...beside([from, to], [0.9, 0.1])(half, HALF_LINE),
    ];
    const at = places.find(([x, y]) =>
      labels.every(
        ([l, t, r, b]) => x + half < l || x - half > r || y + HALF_LINE < t || y - HALF_LINE > b,
      ),
    );
    if (!at) continue;
    labels.push([at[0] - half, at[1] - HALF_LINE, at[0] + half, at[1] + HALF_LINE]);
    group.append(svgText(text, at));
  }
  const corners = labels.flatMap(
    ([l, t, r, b]) =>
      /** @type {Point[]} */ ([
        [l, t],
        [r, b],
      ]),
  );
  const [l, t, r, b] = boundsOf([...ends.map(place), ...corners]);
  picture.setAttribute("viewBox", `${l - 4} ${t - 4} ${r - l + 8} ${b - t + 8}`);
  picture.setAttribute("width", `${r - l + 8}`);
  return picture;
}

/**
 * A network under the measured pieces, of which the `offending` ones stand out.
 * @param {Network} network @param {Box} window @param {Piece[]} pieces @param {number[]} [offending]
 */
export function candidate(network, window, pieces, offending = []) {
  const picture = drawMiniature(miniature(network, window));
  for (const { id, plane } of pieces) {
    const ends = clipLine(plane, window);
    const kind = offending.includes(id) ? "offending" : "measured";
    if (ends) picture.append(svg("path", { d: inSquare(ends, window), class: kind }));
  }
  return picture;
}

/** @type {(picture: Node | string, caption: string) => HTMLElement | string} */
export const captioned = (picture, caption) =>
  picture && make("figure", {}, picture, make("figcaption", {}, caption));
