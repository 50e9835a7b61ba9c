/** @import { Mark, MarkOf } from "../story/scene.js" */
/** @import { Surface } from "./surface.js" */

import { core } from "../worker/core.js";
import { cuts } from "../worker/cuts.js";
import { drawAnswers, drawAnswersLens } from "./answers.js";
import { drawBackdrop, isSame } from "./backdrop.js";
import { drawBars } from "./bars.js";
import { drawBent, drawBox } from "./clamp.js";
import { drawDiagram, drawLegend } from "./diagram.js";
import { drawGallery } from "./gallery.js";
import { drawGlow } from "./glow.js";
import { drawGrid } from "./grid.js";
import { drawCompass, drawMagnifier } from "./magnifier.js";
import { drawSpotlight } from "./neuron.js";
import { drawBrush, drawPainting } from "./painting.js";
import { readPalette } from "./palette.js";
import { drawCallout, drawPatterns, drawPieces, drawShade } from "./patterns.js";
import {
  drawFan,
  drawFound,
  drawLine,
  drawPointer,
  drawQuery,
  drawRing,
  drawSegment,
  drawWedge,
} from "./queries.js";
import { drawBoundary, drawDisagreement, drawNeurons, drawRegions } from "./regions.js";
import { drawName, drawPrompt, drawReveal, drawSketch, drawVacancy } from "./sketch.js";
import { drawCloseup, drawFlanks, drawTraced } from "./walker.js";
import { cards, drawCard, isCard } from "./wide/index.js";

/**
 * A painter may return functions that write its labels, once every line is down.
 * @type {{ [Kind in Exclude<Mark["kind"], keyof import("./wide/cards.js").Cards>]: (surface: Surface, mark: MarkOf<Kind>, draw: (mark: Mark) => unknown) => unknown }}
 */
const PAINTERS = {
  fade: (surface) => surface.rounded([0, 0, surface.width, surface.height], 0).fill("panel", 0.62),
  raster: drawAnswers,
  rasterLens: drawAnswersLens,
  query: drawQuery,
  found: (surface, mark) => drawFound(surface, mark),
  ring: drawRing,
  pointer: drawPointer,
  segment: drawSegment,
  line: drawLine,
  wedge: drawWedge,
  regions: drawRegions,
  boundary: drawBoundary,
  neurons: drawNeurons,
  patterns: drawPatterns,
  shade: drawShade,
  pieces: drawPieces,
  callout: drawCallout,
  bent: drawBent,
  box: drawBox,
  disagreement: drawDisagreement,
  magnifier: drawMagnifier,
  compass: drawCompass,
  diagram: drawDiagram,
  gallery: drawGallery,
  bars: drawBars,
  legend: drawLegend,
  traced: drawTraced,
  flanks: drawFlanks,
  closeup: drawCloseup,
  spotlight: drawSpotlight,
  painting: drawPainting,
  fan: drawFan,
  // Only an eye draws these.
  patch: () => {},
  brush: drawBrush,
  path: (surface, { runs, pen }) => surface.traceWorld(runs).stroke(pen),
  name: drawName,
  sketch: drawSketch,
  reveal: drawReveal,
  prompt: drawPrompt,
  vacancy: drawVacancy,
  glow: drawGlow,
};

/** These lie over everything else. */
const INSETS = new Set([
  "box",
  "magnifier",
  "rasterLens",
  "compass",
  "closeup",
  "diagram",
  "gallery",
  "bars",
  "legend",
  "vacancy",
]);

/** @type {WeakMap<Surface, { view: string, marks: Mark[] }>} */
const painted = new WeakMap();

/** All that decides how given marks look. @param {Surface} surface */
function viewOf(surface) {
  const { canvas, camera, density, covered, inputs, units, names } = surface;
  const { stage } = surface;
  const size = stage
    ? ["stage", stage.id, stage.covered]
    : [canvas.clientWidth, canvas.clientHeight];
  const theme = readPalette(canvas)("panel");
  return [
    size,
    density,
    camera,
    surface.eye?.key,
    cuts.count,
    cards.hasArrived,
    core.hasStarted,
    stage ? 0 : covered,
    inputs,
    units,
    names,
    theme,
    document.documentElement.dataset.typeface,
  ].join();
}

/** Draws a panel, unless it already shows these marks. @param {Surface} surface @param {Mark[]} marks */
export function update(surface, marks) {
  const [view, last] = [viewOf(surface), painted.get(surface)];
  const isAsLong = view === last?.view && marks.length === last.marks.length;
  if (isAsLong && marks.every((mark, at) => isSame(mark, last.marks[at]))) return;
  paint(surface, marks);
  painted.set(surface, { view, marks });
}

/** Draws a panel from nothing. @param {Surface} surface @param {Mark[]} marks */
export function paint(surface, marks) {
  painted.delete(surface);
  surface.begin();
  if (!surface.width || !surface.height) return;
  /** @type {(mark: Mark) => unknown} */
  const draw = (mark) =>
    isCard(mark)
      ? drawCard(surface, mark)
      : PAINTERS[mark.kind](surface, /** @type {never} */ (mark), draw);
  const insets = marks.filter((mark) => INSETS.has(mark.kind) || isCard(mark));
  const plain = marks.filter((mark) => !insets.includes(mark));
  const writeAxes = surface.isPlane && !surface.eye && drawGrid(surface);
  const labels =
    surface.eye?.look.painter?.(surface, surface.eye, plain, draw) ??
    drawBackdrop(surface, plain, viewOf(surface), draw).map(draw);
  for (const write of [...labels.flat(), writeAxes]) if (typeof write === "function") write();
  insets.forEach(draw);
}
