/** Thousands of old answers lie still under whatever moves, so they are drawn once and copied. */
/** @import { Mark } from "../story/scene.js" */
/** @import { Surface } from "./surface.js" */

/** Fewer marks than this are quicker to draw than to copy. */
const LEAST = 100;

/** @type {WeakMap<Surface, { view: string, marks: Mark[], context: CanvasRenderingContext2D }>} */
const kept = new WeakMap();

/** @type {(a: Mark, b: Mark | undefined) => boolean} */
export function isSame(a, b) {
  if (a === b) return true;
  const [now, before] = [a, b ?? {}].map(Object.values);
  return now.length === before.length && now.every((value, at) => value === before[at]);
}

/** @param {Mark} mark */
const isQuiet = (mark) =>
  mark.kind === "found" ||
  (mark.kind === "query" && !mark.strong) ||
  (mark.kind === "segment" && !mark.strong && !mark.text);

/**
 * Draws the quiet marks that `all` starts with, and returns the others.
 * @param {Surface} surface
 * @param {Mark[]} all
 * @param {string} view Changes whenever the same marks would look different.
 * @param {(mark: Mark) => unknown} draw
 */
export function drawBackdrop(surface, all, view, draw) {
  const end = all.findIndex((mark) => !isQuiet(mark));
  const marks = end < 0 ? all : all.slice(0, end);
  // An SVG keeps every mark as a shape.
  if (marks.length < LEAST || !(surface.context instanceof CanvasRenderingContext2D)) return all;
  const [own, last] = [surface.context, kept.get(surface)];
  const context = last?.context ?? document.createElement("canvas").getContext("2d");
  if (!context) return all;
  const goesOn = last?.view === view && last.marks.every((mark, at) => isSame(mark, marks[at]));
  if (!goesOn) {
    // Setting the size also clears it.
    Object.assign(context.canvas, { width: own.canvas.width, height: own.canvas.height });
    context.setTransform(own.getTransform());
    context.lineCap = context.lineJoin = "round";
  }
  surface.context = context;
  marks.slice(goesOn ? last.marks.length : 0).forEach(draw);
  surface.context = own;
  kept.set(surface, { view, marks, context });
  own.save();
  own.resetTransform();
  own.globalAlpha = 1;
  own.drawImage(context.canvas, 0, 0);
  own.restore();
  return all.slice(marks.length);
}
