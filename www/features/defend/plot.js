/** The trade-off: the copy's agreement against what honest users lose. */
/** @import { Scored } from "../../wasm/hardlabel.js" */
/** @import { Kind } from "./kinds.js" */
/** @import { Level } from "./levels.js" */
/** @import { Curve } from "./runs.js" */

import { tint } from "../../lib/dom.js";
import { clamp, mix } from "../../lib/geometry.js";
import { svg } from "../../lib/svg.js";
import { lostOf } from "../../story/trade-off.js";
import { percent } from "../../text/format.js";
import { count } from "../../text/say.js";
import { axes, text } from "../../widgets/plot.js";
import { kindsIn, NAMES, nameOf, settingOf, toneOf } from "./kinds.js";
import { say } from "./text.js";

/** Both axes count mistakes by powers of ten, and have a step of their own for none. */
const SHARES = [0, 1e-4, 1e-3, 0.01, 0.1, 1];
const MARGIN = { left: 70, right: 18, top: 14, bottom: 46 };
const LEGEND_ROW = 17;

/** From 0 to 1. @param {number} share */
const placeOf = (share) => (share ? clamp(1 + Math.log10(share) / 5, 0.1, 1) : 0);

/** Defences differ by shape as well as colour. @type {(kind: Kind, x: number, y: number) => SVGElement} */
function marker(kind, x, y) {
  const index = NAMES.indexOf(kind);
  const sides = [3, 4, 5, 12][index % 4];
  const corners = Array.from({ length: sides }, (_, corner) => {
    const [turn, reach] = [(Math.PI * (2 * corner + (index >> 2))) / sides, 3.4 + 6 / sides];
    return [x + reach * Math.sin(turn), y - reach * Math.cos(turn)];
  });
  return svg("polygon", { class: "marker", points: corners.join(" ") });
}

/** @param {Curve} curve */
function legendOf({ dial, others, points }) {
  const values = points.map(({ defences }) => count(Number(defences[dial])));
  const own =
    points.length > 1
      ? say("defend.from-to", { name: nameOf(dial), low: values[0], high: values.at(-1) })
      : settingOf(points[0].defences, dial);
  return [own, ...kindsIn(others).map((kind) => settingOf(others, kind))].join(" + ");
}

/**
 * @param {{ curves: Curve[], bare?: Scored, current?: Scored, level?: Level }} content
 * @param {number} width
 * @param {number} least Its height, unless the legend needs more.
 */
export function plot({ curves, bare, current, level }, width, least) {
  const legend = LEGEND_ROW * curves.length;
  const height = Math.max(least, 220 + legend);
  const [left, top, right] = [MARGIN.left, MARGIN.top, width - MARGIN.right];
  const bottom = height - MARGIN.bottom - legend;
  /** @param {number} lost */
  const xOf = (lost) => mix(left + 12, right, placeOf(lost));
  /** @param {number} agreement */
  const yOf = (agreement) => mix(top, bottom, placeOf(1 - agreement));
  /** @param {Scored} scored */
  const at = (scored) => /** @type {const} */ ([xOf(lostOf(scored)), yOf(scored.gain.agreement)]);

  const parts = axes([left, top, right, bottom], {
    across: say("defend.honest-users-lose"),
    up: say("defend.the-copy-agrees"),
    columns: SHARES.map((share) => [percent(share), xOf(share)]),
    rows: SHARES.map((share) => [percent(1 - share), yOf(1 - share)]),
  });
  if (level?.agreement) {
    const [x, y] = [xOf(level.lost), yOf(level.agreement)];
    const area = svg("path", { class: "goal", d: `M${left} ${y}H${x}V${bottom}H${left}z` });
    parts.push(area, text(say("defend.goal"), x - 5, bottom - 4, "end", "title"));
  }
  if (bare) {
    const [y, [bareX, bareY]] = [yOf(bare.constant), at(bare)];
    parts.push(
      svg("path", { class: "constant", d: `M${left} ${y}H${right}` }),
      text(say("defend.commonest-answer"), left + 6, y + 12, "start"),
      svg("circle", { class: "bare", cx: bareX, cy: bareY, r: 3.5 }),
      text(say("defend.no-defence"), bareX + 2, bareY + 21, "start"),
    );
  }
  for (const [row, curve] of curves.entries()) {
    const places = curve.points.map(({ scored }) => at(scored));
    const y = bottom + MARGIN.bottom + LEGEND_ROW * (row + 0.5);
    const line = svg("polyline", { class: "curve", points: places.join(" ") });
    line.classList.toggle("mixed", kindsIn(curve.others).length > 0);
    const markers = [...places, [12, y]].map(([x, y]) => marker(curve.dial, x, y));
    const key = text(legendOf(curve), 24, y + 4, "start", "title");
    parts.push(tint(svg("g", {}, line, ...markers, key), toneOf(curve.dial)));
  }
  if (current) {
    const [cx, cy] = at(current);
    parts.push(svg("circle", { class: "current", cx, cy, r: 9 }));
  }
  const size = { viewBox: `0 0 ${width} ${height}`, width, height };
  return svg("svg", { ...size, role: "img", "aria-label": say("defend.plot") }, ...parts);
}

const INLINED = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "font-size"];

/** A plot that is on the page, as a file that needs no style sheet. @param {Element} drawn @param {string} background */
export function svgFile(drawn, background) {
  const copy = /** @type {Element} */ (drawn.cloneNode(true));
  const originals = drawn.querySelectorAll("*");
  for (const [index, part] of copy.querySelectorAll("*").entries()) {
    const style = getComputedStyle(originals[index]);
    for (const name of INLINED) part.setAttribute(name, style.getPropertyValue(name));
    part.removeAttribute("style");
  }
  copy.setAttribute("font-family", "sans-serif");
  copy.prepend(svg("rect", { width: "100%", height: "100%", fill: background }));
  return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
}
