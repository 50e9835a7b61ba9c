/** @import { Point } from "../types.js" */
/** @import { Surface } from "./surface.js" */

import { scientific } from "../text/format.js";

/** Grid lines at round numbers. Returns what writes those numbers and the axes' names. @param {Surface} surface */
export function drawGrid(surface) {
  const { width, height, window } = surface;
  const ticks = [0, 1].flatMap((axis) => {
    const [origin, unit] = surface.units?.[axis] ?? [0, 1];
    const least = (42 * unit) / surface.scale;
    const power = 10 ** Math.floor(Math.log10(least));
    const spacing = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const [low, high] = [axis, axis + 2].map((side) => (origin + unit * window[side]) / spacing);
    return Array.from({ length: Math.floor(high) - Math.ceil(low) + 1 }, (_, index) => {
      const value = (Math.ceil(low) + index) * spacing;
      const at = (value - origin) / unit;
      return { axis, value, spacing, place: Math.round(surface.toPixel([at, at])[axis]) + 0.5 };
    });
  });
  /** @type {(tick: (typeof ticks)[number]) => Point[]} */
  const rule = ({ axis, place }) =>
    [0, axis ? width : height].map((along) => (axis ? [along, place] : [place, along]));
  surface.trace(ticks.map(rule)).stroke({ tone: "ink", opacity: 0.05 });
  surface
    .trace(ticks.filter(({ value }) => !value).map(rule))
    .stroke({ tone: "ink", opacity: 0.1 });

  return () => {
    if (surface.height < 120) return;
    const type = { tone: "muted", size: 11 };
    surface.label(surface.axes[0], (half) => [[width - half - 3, height - 11]], type);
    surface.label(surface.axes[1], (half) => [[half + 4, surface.covered + 11]], type);
    for (const { axis, value, spacing, place } of ticks) {
      // With one input, height means nothing.
      if (!surface.axes[axis]) continue;
      const text = written(value, spacing);
      surface.label(text, (half) => [axis ? [half + 2, place] : [place, height - 11]], type);
    }
  };
}

/** With as many digits as tell it from its neighbours. @param {number} value @param {number} spacing */
function written(value, spacing) {
  if (spacing >= 1e5 && Math.abs(value) < 100 * spacing) return scientific(value);
  return value
    .toFixed(Math.max(0, Math.min(20, Math.ceil(-Math.log10(spacing) - 1e-9))))
    .replace("-", "−");
}
