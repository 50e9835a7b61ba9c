/** A panel in words, for those who cannot see its canvas. */
/** @import { Mark } from "../story/scene.js" */

import { total } from "../lib/values.js";
import { plural } from "../text/format.js";
import { hiddenWidths } from "../victim/network.js";

/** @param {Mark[]} marks */
export function inWords(marks) {
  /** @param {Mark["kind"]} kind @param {string} noun */
  const counted = (kind, noun) => {
    const { length } = marks.filter((mark) => mark.kind === kind);
    return length ? plural(length, noun) : "";
  };
  const parts = [
    counted("query", "answered question"),
    counted("found", "boundary point"),
    counted("line", "measured line"),
    ...marks.map(phrase),
  ];
  return [...new Set(parts)].filter(Boolean).join(", ") || "nothing drawn";
}

/** @param {Mark} mark */
function phrase(mark) {
  switch (mark.kind) {
    case "regions":
      return "the region of each label";
    case "boundary":
      return "the boundary";
    case "neurons":
    case "bent": {
      const widths = hiddenWidths(mark.network).slice(mark.kind === "bent" ? 1 : 0);
      const neurons = total(widths);
      return neurons ? `the lines of ${plural(neurons, "neuron")}` : "";
    }
    case "patterns":
      return "the activation pattern of each region";
    case "callout":
      return `${mark.text} ${mark.formula}`;
    case "traced":
      return mark.edges.length ? plural(mark.edges.length, "traced edge") : "";
    case "fan":
      return mark.planes.length > 1 ? "the range of each loose line" : "pinned lines";
    case "patch":
      return mark.text ?? (mark.corners.length > 2 ? "flat patches" : "ridges");
    case "painting":
      return "your painting";
    case "box":
      return `the clamp’s box of ±${mark.bound}`;
    case "wedge":
      return "a wedge of possible lines";
    case "gallery":
      return `the weights of ${plural(mark.gallery.neurons, "neuron")} as pictures`;
    case "disagreement":
      return "hatching wherever it differs from the victim";
    case "bars":
      return mark.rows.map(({ text, count }) => `${text}: ${count}`).join(", ");
    case "landmarks":
      return "three handwritten digits, each at its place";
    default:
      return "title" in mark ? [mark.title, mark.foot].filter(Boolean).join(": ") : "";
  }
}
