/**
 * A victim with a range is shown in that range's standard coordinates, in which it runs from −3 to 3.
 * Draw keeps the weights in the victim's own units, and converts for the panels.
 */
/** @import { Network, Picture, Plane } from "../types.js" */

/** @typedef {Picture["axes"]} Axes */

/** Half of what a range spans on the panels. */
const HALF_RANGE = 3;
/** Axes that went through a range and back differ by no more than this share of a unit. */
const ROUNDING = 1e-6;

/** @type {(line: Plane, axes: Axes) => Plane} */
function shownLine([a, b, c], axes) {
  if (!axes) return [a, b, c];
  const [[x, across], [y, up]] = axes;
  return [a * across, b * up, c + a * x + b * y];
}

/** The reverse. @type {(line: Plane, axes: Axes) => Plane} */
export const ownLine = (line, axes) =>
  shownLine(
    line,
    axes?.map(([origin, unit]) => [-origin / unit, 1 / unit]),
  );

/** @param {typeof shownLine} convert @returns {(network: Network, axes: Axes) => Network} */
const byLine = (convert) => (network, axes) => {
  if (!axes) return network;
  const [{ weight, bias, ...activation }, ...rest] = network.layers;
  const lines = weight.map(([a, b], row) => convert([a, b, bias[row]], axes));
  const first = { weight: lines.map(([a, b]) => [a, b]), bias: lines.map(([, , c]) => c) };
  return { layers: [{ ...first, ...activation }, ...rest] };
};

export const ownNetwork = byLine(ownLine);

/** A panel is redrawn when its network is another object. @type {WeakMap<Network, { axes: Axes, shown: Network }>} */
const known = new WeakMap();

/** @param {Network} network @param {Axes} axes */
export function shownNetwork(network, axes) {
  let entry = known.get(network);
  if (!entry || entry.axes !== axes) entry = { axes, shown: byLine(shownLine)(network, axes) };
  known.set(network, entry);
  return entry.shown;
}

/** @type {(axes: NonNullable<Axes>) => [number, number][]} */
export const rangeOf = (axes) =>
  axes.map(([origin, unit]) => [origin - HALF_RANGE * unit, origin + HALF_RANGE * unit]);

/** @type {(one: Axes, other: Axes) => boolean} */
export const isSameAxes = (one, other) =>
  one && other
    ? one.every(([origin, unit], axis) => {
        const [shift, growth] = [other[axis][0] - origin, other[axis][1] - unit];
        return Math.hypot(shift, growth) <= ROUNDING * unit;
      })
    : one === other;
