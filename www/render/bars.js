/** @import { MarkOf } from "../story/scene.js" */
/** @import { Surface } from "./surface.js" */

import { mix } from "../lib/geometry.js";
import { count } from "../text/say.js";

/** @param {Surface} surface @param {MarkOf<"bars">} mark */
export function drawBars(surface, { rows }) {
  const half = Math.min(150, surface.width / 2 - 12);
  const [left, right] = [surface.width / 2 - half, surface.width / 2 + half];
  const top = surface.height / 2 - 100;
  const card = surface.rounded([left, top, right, top + 18 + 45 * rows.length], 8);
  card.fill("panel", 0.94).stroke({ tone: "line" });
  for (const [index, row] of rows.entries()) {
    const y = top + 22 + 45 * index;
    surface.text(row.text, [left + 16, y], { tone: "ink", size: 13, align: "left" });
    surface.text(count(row.count), [right - 16, y], {
      tone: "accent",
      size: 15,
      bold: true,
      align: "right",
    });
    surface.rounded([left + 16, y + 13, right - 16, y + 21], 4).fill("track");
    if (row.count)
      surface
        .rounded([left + 16, y + 13, mix(left + 20, right - 16, row.share), y + 21], 4)
        .fill("accent");
  }
}
