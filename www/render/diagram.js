/** What the strip under a panel shows, where it covers nothing: a network's diagram, or a legend. */
/** @import { MarkOf } from "../story/scene.js" */
/** @import { Network, Point } from "../types.js" */
/** @import { Surface } from "./surface.js" */

import { diamond, mix } from "../lib/geometry.js";
import { inputName, labelName } from "../text/format.js";
import { count, say } from "../text/say.js";
import { hiddenWidths, neuronCount, neuronNumber, widthsOf } from "../victim/network.js";
import { labelTone, neuronTone } from "./palette.js";
import { drawAnswer } from "./queries.js";

const MOST_NODES = 16;
const MOST_COLUMNS = 5;
/** With a wider layer the diagram lies on its side, where its nodes have more room. */
const MOST_UPRIGHT = 3;
/** The pixels that a layer's bar needs for words of its own, and for a number. */
const [WORDED_BAR, NUMBERED_BAR] = [44, 24];
/** A strip this high has room for large nodes, and for a row of words under them. */
const [ROOMY, HEADINGS] = [90, 18];
const MOST_LEGEND_ENTRIES = 10;

/** A network on a plane has lost its first layer's weights, so its inputs are drawn as one. @type {(inputs: number, network: Network) => boolean} */
const isCut = (inputs, { layers }) => inputs > layers[0].weight[0].length;

/**
 * Where the nodes go, unless they are too many. Only hidden ones have a number.
 * @param {Surface} surface @param {Network} network
 */
export function layOut({ width, height, inputs }, network) {
  const widths = widthsOf(network).with(0, isCut(inputs, network) ? 1 : inputs);
  const [widest, depth] = [Math.max(...widths), widths.length];
  if (!width || widest > MOST_NODES || depth > MOST_COLUMNS) return undefined;
  const isRoomy = height >= ROOMY;
  const room = isRoomy ? height - HEADINGS : height;
  const upright = widest <= Math.max(MOST_UPRIGHT, room / 20);
  const [through, across] = upright
    ? [Math.min(width, Math.max(52, 0.62 * room) * depth), room]
    : [height, Math.min(width, (isRoomy ? 44 : 26) * widest)];
  const margin = isRoomy ? (width - (upright ? through : across)) / 2 : 0;
  return widths.map((nodes, column) =>
    Array.from({ length: nodes }, (_, row) => {
      const [deep, aside] = [(through * (column + 0.5)) / depth, (across * (row + 0.5)) / nodes];
      /** @type {Point} */
      const at = upright ? [margin + deep, aside] : [margin + aside, deep];
      const radius = Math.min(
        isRoomy ? 14 : 10,
        across / widest / 2 - 1,
        through / depth / 2 - 1.5,
      );
      const isHidden = column > 0 && column < depth - 1;
      return {
        at,
        radius,
        number: isHidden ? neuronNumber(hiddenWidths(network), column - 1, row) : 0,
      };
    }),
  );
}

/** @param {Surface} surface @param {MarkOf<"diagram">} mark */
export function drawDiagram(surface, mark) {
  const { network, known, lit, on, levels, found, grown } = mark;
  const columns = found ? undefined : layOut(surface, network);
  if (!columns) return drawLayers(surface, mark);
  const isBundled = isCut(surface.inputs, network);
  /** @param {number} number */
  const isOff = (number) => on?.[number - 1] === false;
  for (const [column, { weight }] of network.layers.entries()) {
    const [sources, targets] = [columns[column], columns[column + 1]];
    const largest = Math.max(...weight.flat().map(Math.abs)) || 1;
    const thickest = Math.min(2.4, 20 / Math.max(sources.length, targets.length) ** 1.3);
    const usual = Math.min(1, 5 / Math.sqrt(sources.length * targets.length));
    for (const [row, target] of targets.entries()) {
      for (const [from, source] of sources.entries()) {
        const value = weight[row][from];
        const own = lit === source.number || lit === target.number;
        const isDim = lit ? !own : isOff(source.number) || isOff(target.number);
        const pen = {
          tone: value > 0 ? "label-1" : "label-0",
          width: 0.4 + ((own ? 2.4 : thickest) * Math.abs(value)) / largest,
          dash: value > 0 ? [] : [3, 4],
          opacity: own ? 1 : usual * (isDim ? 0.12 : 1),
        };
        surface.trace([[source.at, target.at]]);
        surface.stroke(
          known && (column || !isBundled) ? pen : { tone: "muted", opacity: 0.25 * usual },
        );
      }
    }
  }
  for (const [column, nodes] of columns.entries()) {
    for (const [row, { at, radius, number }] of nodes.entries()) {
      if (isBundled && !column) {
        drawInputs(surface, at, at[0] < columns[1][0].at[0] && at[1] >= columns[1][0].at[1]);
        continue;
      }
      if (number && grown !== undefined) {
        if (grown) surface.circle(at, radius).fill("accent-soft").stroke({ tone: "accent" });
        else drawUnknown(surface, at, radius);
        continue;
      }
      if (number && levels) {
        drawLevel(surface, { at, radius, number }, levels[number - 1], number === lit);
        continue;
      }
      const coloured = number > 0 && known && !isOff(number);
      const outer = column ? (nodes.length > 1 ? String(row) : "±") : inputName(row);
      const text = number ? (known ? String(number) : "?") : outer;
      surface.circle(at, radius).fill(coloured ? neuronTone(number) : "panel");
      if (!coloured) surface.stroke({ tone: "muted", opacity: isOff(number) ? 0.4 : 1 });
      if (number === lit) surface.circle(at, radius + 1).stroke({ tone: "ink", width: 2 });
      const type = { tone: coloured ? "panel" : "muted", size: Math.min(12, radius * 1.4) };
      if (radius >= 6) surface.text(text, at, type);
    }
  }
  nameColumns(surface, columns, grown ?? neuronCount(network));
}

/** Stands for all the hidden layers, of which nothing is known. @param {Surface} surface @param {Point} at @param {number} radius */
function drawUnknown(surface, [x, y], radius) {
  surface.rounded([x - 1.4 * radius, y - radius, x + 1.4 * radius, y + radius], 6).fill("panel");
  surface.stroke({ tone: "muted", dash: [3, 3] });
  surface.text("? ?", [x, y], { tone: "muted", size: Math.min(12, radius * 1.4) });
}

/** A smooth neuron, which is the fuller the more it passes on. @param {Surface} surface @param {{ at: Point, radius: number, number: number }} node @param {number} level @param {boolean} isLit */
function drawLevel(surface, { at, radius, number }, level, isLit) {
  const tone = neuronTone(number);
  surface
    .circle(at, radius)
    .fill("panel")
    .fill(tone, 0.6 * Math.min(1, Math.abs(level)));
  surface.stroke(isLit ? { tone: "ink", width: 2 } : { tone });
  if (radius >= 6)
    surface.text(String(number), at, { tone: "ink", size: Math.min(12, radius * 1.4) });
}

/** @param {Surface} surface @param {{ at: Point }[][]} columns @param {number} neurons */
function nameColumns(surface, columns, neurons) {
  const [first, last] = [columns[0][0].at, columns[columns.length - 1][0].at];
  const isUpright = columns.every((nodes) => nodes.every(({ at }) => at[0] === nodes[0].at[0]));
  if (surface.height < ROOMY || !isUpright) return;
  /** @type {(text: string, x: number) => void} */
  const write = (text, x) => surface.text(text, [x, surface.height - 9], { tone: "muted" });
  write(say("page.inputs", { count: surface.inputs }), first[0]);
  if (columns.length > 2) write(say("page.neurons", { count: neurons }), (first[0] + last[0]) / 2);
  write(say("page.column-answer"), last[0]);
}

/** @param {Surface} surface @param {Point} at @param {boolean} isUpright */
function drawInputs(surface, [x, y], isUpright) {
  const words = [count(surface.inputs), say("page.inputs", { count: surface.inputs })];
  const [lines, across, down] = isUpright
    ? [words, 22, 16]
    : [[say("page.n-inputs", { count: surface.inputs })], 38, 7];
  surface.rounded([x - across, y - down, x + across, y + down], 6).fill("panel");
  surface.stroke({ tone: "muted" });
  for (const [index, line] of lines.entries()) {
    surface.text(line, [x, y + 12 * index - 6 * (lines.length - 1)], { tone: "muted", size: 11 });
  }
}

/** A network too wide for nodes: each hidden layer is a bar, which fills. @param {Surface} surface @param {MarkOf<"diagram">} mark */
function drawLayers(surface, { network, known, found, on, grown }) {
  const widths = widthsOf(network).with(0, surface.inputs);
  const [size, middle] = [Math.min(96, surface.width / widths.length), surface.height / 2];
  const [isNarrow, small] = [size < WORDED_BAR, { tone: "muted", size: 11 }];
  let before = 0;
  for (const [column, width] of widths.entries()) {
    const [left, right] = [column * size + 3, (column + 1) * size - 3];
    let [text, noun] = [
      count(width),
      say(column ? "page.outputs" : "page.inputs", { count: width }),
    ];
    if (isNarrow) noun = say(column ? "page.outputs-short" : "page.inputs-short");
    if (column > 0 && column < widths.length - 1) {
      const lit = on?.slice(before, before + width).filter(Boolean).length;
      const have = lit ?? (known || grown ? width : Math.min(width, found?.[column - 1] ?? 0));
      /** @param {number} share */
      const bar = (share) =>
        surface.rounded([left, middle - 20, mix(left, right, share), middle], 4);
      bar(1).fill("track");
      if (have) bar(have / width).fill("accent-soft");
      if (grown === 0) text = "?";
      else if (on || !(known || grown))
        text = isNarrow
          ? `${have}/${text}`
          : say("page.part-of-whole", { part: have, whole: text });
      [noun, before] = [
        isNarrow ? "" : say(on ? "page.are-on" : "page.neurons", { count: width }),
        before + width,
      ];
    }
    if (size < NUMBERED_BAR) continue;
    surface.text(text, [(left + right) / 2, middle - 10], {
      tone: "ink",
      size: size < 64 ? 10 : 12,
    });
    if (noun) surface.text(noun, [(left + right) / 2, middle + 10], small);
  }
  if (!isNarrow) return;
  const layers =
    size < NUMBERED_BAR
      ? say("page.n-hidden-layers", { count: widths.length - 2 })
      : say("page.neurons", { count: widths.length });
  surface.text(
    on ? say("page.neurons-that-are-on") : layers,
    [(size * widths.length) / 2, middle + 10],
    small,
  );
}

/** @param {Surface} surface @param {MarkOf<"legend">} mark */
export function drawLegend(surface, { classes }) {
  const entries = Math.min(classes, MOST_LEGEND_ENTRIES);
  const size = classes === 2 ? 56 : 30;
  const perRow = Math.max(1, Math.min(entries, Math.floor(surface.width / size)));
  const top = surface.height / 2 - 9 * (Math.ceil(entries / perRow) - 1);
  for (let label = 0; label < entries; label++) {
    const [x, y] = [10 + size * (label % perRow), top + 18 * Math.floor(label / perRow)];
    const name =
      surface.names?.[label] ?? (classes === 2 ? labelName(label, classes) : String(label));
    drawAnswer(surface, [x, y], label, 4);
    surface.text(name, [x + 9, y], { tone: `${labelTone(label)}-text`, size: 13, align: "left" });
  }
  if (classes > 2 || surface.width < 2 * size + 80) return;
  surface.trace([diamond([10 + 2 * size, top], 4.5)]).fill("ink");
  surface.text(say("page.legend-boundary"), [19 + 2 * size, top], {
    tone: "muted",
    size: 13,
    align: "left",
  });
}
