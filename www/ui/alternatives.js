/** A panel in words, for those who cannot see its canvas. */
/** @import { Key } from "../text/say.js" */
/** @import { Mark } from "../story/scene.js" */

import { total } from "../lib/values.js";
import { say } from "../text/say.js";
import { hiddenWidths } from "../victim/network.js";

/** @param {Mark[]} marks */
export function inWords(marks) {
  /** @param {Mark["kind"]} kind @param {Key} key */
  const counted = (kind, key) => {
    const { length } = marks.filter((mark) => mark.kind === kind);
    return length ? say(key, { count: length }) : "";
  };
  const parts = [
    counted("query", "page.n-answered-questions"),
    counted("found", "page.n-boundary-points"),
    counted("line", "page.n-measured-lines"),
    ...marks.map(phrase),
  ];
  return [...new Set(parts)].filter(Boolean).join(", ") || say("page.nothing-drawn");
}

/** @param {Mark} mark */
function phrase(mark) {
  switch (mark.kind) {
    case "regions":
      return say("page.region-of-each-label");
    case "boundary":
      return say("page.the-boundary");
    case "neurons":
    case "bent": {
      const widths = hiddenWidths(mark.network).slice(mark.kind === "bent" ? 1 : 0);
      const neurons = total(widths);
      return neurons ? say("page.lines-of-neurons", { count: neurons }) : "";
    }
    case "patterns":
      return say("page.activation-pattern-region");
    case "callout":
      return `${mark.text} ${mark.formula}`;
    case "traced":
      return mark.edges.length ? say("page.n-traced-edges", { count: mark.edges.length }) : "";
    case "fan":
      return say(mark.planes.length > 1 ? "page.range-loose-line" : "page.pinned-lines");
    case "patch":
      return mark.text ?? say(mark.corners.length > 2 ? "page.flat-patches" : "page.ridges");
    case "segment":
      return say("page.lines-of-search");
    case "vacancy":
      return mark.text;
    case "painting":
      return say("page.your-painting");
    case "box":
      return say("page.clamp-box", { bound: String(mark.bound) });
    case "wedge":
      return say("page.wedge-possible-lines");
    case "gallery":
      return say("page.weights-neurons-pictures", { count: mark.gallery.neurons });
    case "disagreement":
      return say("page.hatching-wherever-differs-victim");
    case "bars":
      return mark.rows.map(({ text, count }) => `${text}: ${count}`).join(", ");
    case "landmarks":
      return say("page.three-handwritten-digits-place");
    default:
      return "title" in mark ? [mark.title, mark.foot].filter(Boolean).join(": ") : "";
  }
}
