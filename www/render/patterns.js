/** Marks that tie a network's regions and boundary to the worksheet: patterns and pieces. */
/** @import { MarkOf } from "../story/scene.js" */
/** @import { Network, Plane, Point, Regions, Segment } from "../types.js" */
/** @import { Surface } from "./surface.js" */

import { distance, distanceToSegment, foot, measure } from "../lib/geometry.js";
import { memoized } from "../lib/values.js";
import { hiddenWidths } from "../victim/network.js";
import { inside } from "../wasm/hardlabel.js";
import { neuronTone } from "./palette.js";
import { besideAny } from "./queries.js";
import { regionsOf } from "./regions.js";

/** Points that are this many pixels from a line lie on it. */
const ON_LINE = 0.5;

/** A digit for each neuron: 1 where it is on. @type {(network: Network, at: Point) => string} */
export const patternAt = (network, at) =>
  inside(network, ...at)
    .pattern.map(Number)
    .join("");

/** The largest first. */
const cellsIn = memoized((/** @type {Regions} */ { cells }) =>
  cells
    .map(({ polygon }) => ({ polygon, pattern: "", ...measure(polygon) }))
    .filter(({ area }) => area > 0)
    .sort((a, b) => b.area - a.area),
);

/** @param {Surface} surface @param {Network} network */
function cellsOf(surface, network) {
  const cells = cellsIn(regionsOf(surface, network));
  for (const cell of cells) cell.pattern ||= patternAt(network, cell.centre);
  return cells;
}

/** @param {Surface} surface @param {MarkOf<"patterns">} mark */
export function drawPatterns(surface, { network }) {
  const hidden = hiddenWidths(network);
  if (surface.markSize < 1 && hidden.join() !== "2") return;
  const radius = (hidden.length > 1 || hidden[0] > 3 ? 4.5 : 6) * Math.max(0.6, surface.markSize);
  // A gap parts the layers.
  const places = hidden.flatMap((width, layer) => Array(width).fill(layer / 2));
  const offsets = places.map((gap, index) => (index + gap) * radius * 2.6);
  const [half, done] = [(offsets.at(-1) ?? 0) / 2, new Set()];
  for (const { polygon, centre, pattern } of cellsOf(surface, network)) {
    const [[x, y], corners] = [surface.toPixel(centre), polygon.map((at) => surface.toPixel(at))];
    const isRoomy = corners.every((from, index) =>
      offsets.every(
        (dx) =>
          distanceToSegment([x + dx - half, y], [corners.at(index - 1) ?? from, from]) > radius,
      ),
    );
    if (done.has(pattern) || !isRoomy) continue;
    done.add(pattern);
    surface.reserve([x - half - radius, y - radius, x + half + radius, y + radius]);
    for (const [index, dx] of offsets.entries()) {
      const tone = neuronTone(index + 1);
      surface.circle([x + dx - half, y], radius).fill(pattern[index] === "1" ? tone : "panel");
      surface.stroke({ tone, width: radius / 3.5 });
    }
  }
}

/** @param {Surface} surface @param {MarkOf<"shade">} mark */
export function drawShade(surface, { network, pattern, tone = "accent" }) {
  const cells = cellsOf(surface, network).filter((cell) => cell.pattern.startsWith(pattern));
  surface.traceWorld(cells.map(({ polygon }) => polygon)).fill(tone, 0.16);
}

/** The parts of a boundary that lie on a line, in pixels. @type {(surface: Surface, network: Network, plane: Plane) => Segment[]} */
export const boundaryOn = (surface, network, plane) =>
  surface.inPixels(
    regionsOf(surface, network).boundary.filter((ends) =>
      ends.every((end) => distance(end, foot(plane, end)) * surface.scale < ON_LINE),
    ),
  );

/** @param {Surface} surface @param {MarkOf<"pieces">} mark */
export function drawPieces(surface, { network, pieces, lit }) {
  const found = pieces.map((piece) => ({
    ...piece,
    parts: boundaryOn(surface, network, piece.plane),
  }));
  const own = found.find(({ id }) => id === lit)?.parts ?? [];
  surface.trace(own).stroke({ tone: "accent", width: 5 * surface.markSize });
  return () => {
    for (const { id, name, parts } of found) {
      const tone = id === lit ? "accent" : "ink";
      surface.label(name, besideAny(parts, [0.5, 0.3, 0.7]), {
        tone,
        size: 14,
        bold: true,
        halo: true,
      });
    }
  };
}

/** @param {Surface} surface @param {MarkOf<"callout">} mark */
export function drawCallout(surface, { text, formula }) {
  const { context, width, covered } = surface;
  if (surface.cramped) return undefined;
  const font = `italic 14px ${surface.colour("math-font")}`;
  context.font = font;
  const long = Math.max(...[text, formula].map((line) => context.measureText(line).width));
  const [left, top] = [width - long - 30, covered + 6];
  surface.reserve([left, top, width - 8, top + 48]);
  return () => {
    surface.rounded([left, top, width - 8, top + 48], 8).fill("panel");
    surface.stroke({ tone: "line" });
    surface.text(text, [left + 11, top + 15], { tone: "muted", align: "left" });
    Object.assign(context, { font, fillStyle: surface.colour("ink") });
    context.fillText(formula, left + 11, top + 34);
  };
}
