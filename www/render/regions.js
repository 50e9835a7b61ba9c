/** Marks for a whole network: its exact regions, boundary and neuron lines. */
/** @import { MarkOf } from "../story/scene.js" */
/** @import { Box, Network, Point, Regions, Segment } from "../types.js" */
/** @import { Cut } from "../worker/cuts.js" */
/** @import { Surface } from "./surface.js" */

import { along, distance, measure, widened } from "../lib/geometry.js";
import { labelName, neuronName } from "../text/format.js";
import { say } from "../text/say.js";
import { hiddenWidths, labelCount, neuronCount, neuronNumber } from "../victim/network.js";
import { disagreement, regions } from "../wasm/hardlabel.js";
import { core } from "../worker/core.js";
import { covers, cutOf, equals } from "../worker/cuts.js";
import { labelTone, MOST_NAMED_NEURONS, neuronTone } from "./palette.js";
import { besideAny, reserveSegment } from "./queries.js";

const ON_SIDE_PIXELS = 7;
/** Beyond this many, lines are drawn thin and pale, so that the boundary still stands out. */
const MANY_NEURONS = 16;
/** Beyond this many, a view is cut with a margin, so that moving it does not cut it anew. */
const HEAVY_NEURONS = 48;

/** @typedef {Regions & { areas?: { label: number, outlines: Point[][] }[] }} Drawable `areas` are all cells, merged, where `cells` has only the largest. */
/** @typedef {{ window: Box, inputs?: number }} View */

/** @param {Network} network */
const isHeavy = (network) => neuronCount(network) > HEAVY_NEURONS;

/** A network with two inputs may change with every frame, and cannot wait for a worker. @type {(view: View, network: Network) => boolean} */
const needsWorker = ({ inputs = 2 }, network) => inputs > 2 && isHeavy(network);

/** @type {WeakMap<Network, { window: Box, regions: Regions, isDense?: boolean }>} */
const cache = new WeakMap();

/** Stands for a network with more regions in view than the core will cut, or has cut yet. @type {Regions} */
const TOO_MANY = { cells: [], boundary: [], neurons: [] };

/** @template Shapes @param {() => Shapes} cut @param {Shapes} otherwise */
function unlessTooMany(cut, otherwise) {
  try {
    return cut();
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) throw error;
    return otherwise;
  }
}

/** @param {View} view @param {Network} network @returns {Drawable} */
export function regionsOf(view, network) {
  const { window } = view;
  if (!core.hasStarted) return core.precut.get(JSON.stringify(network)) ?? TOO_MANY;
  if (needsWorker(view, network)) return cutOf(network, window)?.shapes ?? TOO_MANY;
  const heavy = isHeavy(network);
  let entry = cache.get(network);
  const isCut = heavy && entry?.regions !== TOO_MANY ? covers : equals;
  if (!entry || !isCut(entry.window, window)) {
    const cut = (/** @type {Box} */ window) => ({ window, regions: regions(network, window) });
    entry =
      heavy && !entry?.isDense ? unlessTooMany(() => cut(widened(window)), undefined) : undefined;
    entry ??= { isDense: true, ...unlessTooMany(() => cut(window), { window, regions: TOO_MANY }) };
    cache.set(network, entry);
  }
  return entry.regions;
}

/** Why a picture is missing. @param {{ failure?: string } | undefined} cut @param {"draw" | "compare"} verb */
function excuse(cut, verb) {
  return say(
    `page.regions-${!cut ? "about-to" : cut.failure ? "could-not" : "too-many-to"}-${verb}`,
  );
}

/** @param {Surface} surface @param {MarkOf<"regions">} mark */
export function drawRegions(surface, { network, opacity = 1, named }) {
  const { cells, areas: merged } = regionsOf(surface, network);
  if (!cells.length) {
    const type = { tone: "muted", halo: true };
    const here = core.hasStarted ? {} : undefined;
    const cut = needsWorker(surface, network) ? cutOf(network, surface.window) : here;
    return () => surface.text(excuse(cut, "draw"), [surface.width / 2, 30], type);
  }
  const classes = labelCount(network);
  const areas = [...new Set(cells.map((cell) => cell.label))].map((label) => {
    const own = cells.filter((cell) => cell.label === label);
    const polygons = own.map((cell) => cell.polygon.map((point) => surface.toPixel(point)));
    // One path per label, so that no seam shows between its cells.
    const outlines = merged?.find((area) => area.label === label)?.outlines;
    (outlines ? surface.traceWorld(outlines) : surface.trace(polygons)).fill(
      labelTone(label),
      0.2 * opacity,
    );
    return { label, polygons };
  });
  if (!named) return undefined;
  return () => {
    for (const { label, polygons } of areas) {
      const roomy = polygons.map(measure).filter(({ area }) => area > 900);
      const places = roomy.sort((a, b) => b.area - a.area).map(({ centre }) => centre);
      const type = { tone: `${labelTone(label)}-text`, size: 15, bold: true };
      surface.label(surface.names?.[label] ?? labelName(label, classes), () => places, type);
    }
  };
}

/** @param {Surface} surface @param {MarkOf<"boundary">} mark */
export function drawBoundary(surface, { network, tone, style }) {
  const pen = { tone, width: style === "wide" ? 9 : 2.4, dash: style === "dashed" ? [7, 6] : [] };
  const { boundary } = regionsOf(surface, network);
  surface.traceWorld(boundary).stroke(pen);
  for (const segment of surface.inPixels(boundary)) reserveSegment(surface, segment);
}

/** A pale band on the side where a neuron is on, which is its segments' left. @param {Surface} surface @param {Segment[]} segments @param {string} tone */
function drawOnSide(surface, segments, tone) {
  const bands = segments.map(([from, to]) => {
    const reach = ON_SIDE_PIXELS / surface.scale / distance(from, to);
    /** @type {Point} */
    const left = [from[1] - to[1], to[0] - from[0]];
    return [from, to, along(to, left, reach), along(from, left, reach)];
  });
  surface.traceWorld(bands).fill(tone, 0.16);
}

/** @param {Surface} surface @param {MarkOf<"neurons">} mark */
export function drawNeurons(surface, { network, ghost, numbers }) {
  const { neurons } = regionsOf(surface, network);
  if (ghost) {
    const opacity = neurons.length > MANY_NEURONS ? 0.2 : 0.5;
    surface.traceWorld(neurons.flatMap(({ segments }) => segments));
    surface.stroke({ tone: "muted", opacity });
    return undefined;
  }
  const hidden = hiddenWidths(network);
  const few = neurons.length <= MOST_NAMED_NEURONS;
  const own = neurons.filter(({ layer }) => !numbers || layer < numbers.length);
  const drawn = own.map(({ layer, index, segments }) => {
    const number = numbers ? (numbers[layer][index] ?? 0) : neuronNumber(hidden, layer, index);
    const pen = {
      tone: neuronTone(number),
      width: neurons.length > MANY_NEURONS ? 1 : 1.4,
      dash: neurons.length > HEAVY_NEURONS ? [] : layer ? [1, 4] : [5, 5],
      opacity: few ? 1 : neurons.length > MANY_NEURONS ? Math.min(0.45, 22 / neurons.length) : 0.7,
    };
    surface.traceWorld(segments).stroke(pen);
    if (neurons.length <= MANY_NEURONS && !numbers) drawOnSide(surface, segments, pen.tone);
    return { number, segments };
  });
  return few ? () => nameNeurons(surface, drawn) : undefined;
}

/** @param {Surface} surface @param {{ number: number, segments: Segment[] }[]} lines */
export function nameNeurons(surface, lines) {
  for (const { number, segments } of lines.filter(({ number }) => number)) {
    const pixels = surface.inPixels(segments).sort((a, b) => distance(...b) - distance(...a));
    const text = surface.cramped ? String(number) : neuronName(number);
    surface.label(text, besideAny(pixels), { tone: neuronTone(number) });
  }
}

/** @type {WeakMap<Network[], Cut<Point[][]>>} */
const differences = new WeakMap();

/** @param {View} view @param {[Network, Network]} networks @returns {Cut<Point[][]> | undefined} */
function differenceOf(view, networks) {
  const { window } = view;
  if (networks.some((network) => needsWorker(view, network))) return cutOf(networks, window);
  let cut = differences.get(networks);
  if (!cut || !equals(cut.window, window)) {
    cut = { window, shapes: unlessTooMany(() => disagreement(...networks, window), undefined) };
    differences.set(networks, cut);
  }
  return cut;
}

/** @param {Surface} surface @param {MarkOf<"disagreement">} mark */
export function drawDisagreement(surface, { networks, within }) {
  if (!core.hasStarted) return;
  const cut = differenceOf(surface, networks);
  if (!cut?.shapes) {
    const type = { tone: cut ? "danger" : "muted", halo: true };
    surface.text(excuse(cut, "compare"), [surface.width / 2, 48], type);
    return;
  }
  const { context, width, height } = surface;
  context.save();
  if (within) surface.traceWorld([within]).context.clip();
  surface.traceWorld(cut.shapes).fill("danger", 0.12);
  context.clip();
  /** @type {Segment[]} */
  const hatches = [];
  for (let x = -height; x < width; x += 7)
    hatches.push([
      [x, height],
      [x + height, 0],
    ]);
  surface.trace(hatches).stroke({ tone: "danger" });
  context.restore();
}
