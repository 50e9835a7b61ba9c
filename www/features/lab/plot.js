/** Plots on logarithmic axes. */
/** @import { Attack } from "./card.js" */
/** @import { Lap, Runner } from "./laps.js" */
/** @import { Group } from "./series.js" */
/** @import { Sweep } from "./sweeps.js" */

import { mix } from "../../lib/geometry.js";
import { svg } from "../../lib/svg.js";
import { scientific } from "../../text/format.js";
import { count } from "../../text/say.js";
import { axes, text } from "../../widgets/plot.js";
import { say } from "./text.js";

const HEIGHT = 330;
const MARGIN = { left: 62, right: 6, top: 66, bottom: 44 };
const MOST_TICKS = 7;

/** Attacks differ by shape as well as colour. @type {(attack: Attack | Runner, x: number, y: number, hollow?: boolean) => SVGElement} */
export function marker(attack, x, y, hollow) {
  const common = { class: `marker ${attack}${hollow ? " hollow" : ""}` };
  return attack !== "walk"
    ? svg("circle", { ...common, cx: x, cy: y, r: 3.6 })
    : svg("path", { ...common, d: `M${x} ${y - 4.6}l4.2 7.6h-8.4z` });
}

/** A marker on its own, for a legend. @param {Attack | Runner} attack */
export const markerKey = (attack) =>
  svg("svg", { width: 12, height: 12, "aria-hidden": "true" }, marker(attack, 6, 7));

/** @param {number} value */
export const tickText = (value) =>
  value >= 0.01 && value < 1e4 ? count(value) : scientific(value).replace("1.0×", "");

/** The powers of ten at which the vertical axis has a line. @param {number[]} heights */
function powersOf(heights) {
  const low = Math.floor(Math.log10(Math.min(...heights)));
  const span = Math.max(1, Math.ceil(Math.log10(Math.max(...heights))) - low);
  const stride = Math.ceil(span / (MOST_TICKS - 1));
  return Array.from({ length: Math.ceil(span / stride) + 1 }, (_, index) => low + index * stride);
}

/** @type {(width: number, what: string, parts: SVGElement[]) => SVGElement} */
function sheet(width, what, parts) {
  const name = say("lab.table-below-figures", { what });
  const box = { viewBox: `0 0 ${width} ${HEIGHT}`, height: HEIGHT, width: "100%" };
  return svg("svg", { ...box, role: "img", "aria-label": name }, ...parts);
}

/** Different answers against questions. A copy with none stands on a row of its own. @param {Lap[]} laps @param {number} width */
export function racePlot(laps, width) {
  const [left, top, right, bottom] = [MARGIN.left + 8, 10, width - 16, HEIGHT - MARGIN.bottom];
  const most = Math.ceil(Math.log10(Math.max(1e4, ...laps.map(({ queries }) => queries))));
  const finest = Math.ceil(Math.log10(Math.max(1e3, ...laps.map(({ tested }) => tested))));
  /** @param {number} queries */
  const xOf = (queries) => mix(left, right, (Math.log10(Math.max(10, queries)) - 1) / (most - 1));
  /** @param {number} share */
  const yOf = (share) => (share ? mix(top, bottom - 40, -Math.log10(share) / finest) : bottom - 12);
  const shares = Array.from({ length: finest + 1 }, (_, power) => Number(`1e-${power}`));
  const counts = Array.from({ length: most }, (_, power) => 10 ** (power + 1));
  const frame = axes([left, top, right, bottom], {
    across: say("lab.questions"),
    up: say("lab.different-answers"),
    columns: counts.map((queries) => [tickText(queries), xOf(queries)]),
    rows: [...shares, 0].map((share) => [
      share ? `${Number((100 * share).toPrecision(1))}%` : say("lab.none"),
      yOf(share),
    ]),
  });
  if (!laps.length)
    frame.push(text(say("lab.no-race-yet"), (left + right) / 2, (top + bottom) / 2));
  const marks = [...new Set(laps.map(({ runner }) => runner))].flatMap((runner) => {
    const own = laps.filter((lap) => lap.runner === runner);
    // Training may give up sooner on a larger budget.
    own.sort((a, b) => a.queries - b.queries);
    const points = own.map(({ queries, wrong, tested }) => [xOf(queries), yOf(wrong / tested)]);
    const line = svg("polyline", { class: `median ${runner}`, points: points.join(" ") });
    return [line, ...points.map(([x, y]) => marker(runner, x, y))];
  });
  return sheet(width, say("lab.different-answers-against-questions"), [...frame, ...marks]);
}

/** With a count of the failures above each column. @param {Sweep} sweep @param {[Attack, Group[]][]} series @param {number} width */
export function plot({ id, values, up }, series, width) {
  const [left, right] = [MARGIN.left, width - MARGIN.right];
  const [top, bottom] = [MARGIN.top, HEIGHT - MARGIN.bottom];
  const heights = series.flatMap(([, groups]) => groups.flatMap(({ points }) => points));
  const powers = heights.length ? powersOf(heights.map(({ height }) => height)) : [];
  const [first, last] = [values[0], values[values.length - 1]];
  /** @param {number} value */
  const xOf = (value) =>
    mix(left + 20, right - 20, Math.log(value / first) / Math.log(last / first));
  /** @param {number} height */
  const yOf = (height) =>
    mix(bottom, top, (Math.log10(height) - powers[0]) / (powers[powers.length - 1] - powers[0]));

  const frame = [
    ...axes([left, top, right, bottom], {
      across: say(`lab.across-${id}`),
      up: say(`lab.up-${up}`),
      columns: values.map((value) => [tickText(value), xOf(value)]),
      rows: powers.map((power) => [tickText(Number(`1e${power}`)), yOf(10 ** power)]),
    }),
    text(say("lab.runs-not-recovered"), (left + right) / 2, 12, "middle", "title"),
  ];
  if (!heights.length)
    frame.push(text(say("lab.no-runs-yet"), (left + right) / 2, (top + bottom) / 2));

  const marks = series.flatMap(([attack, groups], row) => {
    // The attacks stand a little apart, so that neither hides the other.
    const [shift, level] = [row ? 4 : -4, 30 + 17 * row];
    const medians = groups.flatMap(({ value, median }) =>
      median ? [`${xOf(value) + shift},${yOf(median)}`] : [],
    );
    return [
      svg("polyline", { class: `median ${attack}`, points: medians.join(" ") }),
      svg("g", { class: "key" }, marker(attack, left - 12, level - 4, true)),
      ...groups.flatMap(({ value, runs, misses, points }) => [
        text(runs ? `${misses}/${runs}` : "–", xOf(value), level, "middle", misses ? "misses" : ""),
        ...points.map(({ height, recovered }) =>
          marker(attack, xOf(value) + shift, yOf(height), !recovered),
        ),
      ]),
    ];
  });
  return sheet(width, say(`lab.plot-${id}`), [...frame, ...marks]);
}
