/** A panel with two inputs, tilted: a network is its score as hills, and all else lies at sea level. */
/** @import { Mark, MarkOf } from "../../story/scene.js" */
/** @import { Network } from "../../types.js" */
/** @import { Surface } from "../surface.js" */
/** @import { Face, Tree } from "../../wasm/hardlabel.js" */
/** @import { Eye } from "./eye.js" */

import { mix } from "../../lib/geometry.js";
import { total } from "../../lib/values.js";
import { say } from "../../text/say.js";
import { isSmooth } from "../../victim/activations.js";
import { hiddenWidths } from "../../victim/network.js";
import { twinOf } from "../neuron.js";
import { regionsOf } from "../regions.js";
import { cut, excuse, FacePainter, farToNear } from "./faces.js";

const RULES = 6;

/**
 * How many of a network's first neurons are a clamp's. None if it has more neurons than the victim
 * and flat pieces: the heights of a stand-in mean nothing.
 * @param {Network} network @param {number[]} shape
 */
function prefixOf(network, shape) {
  const [own, wanted] = [hiddenWidths(network), shape.slice(1, -1)];
  if (own.join() === wanted.join()) return 0;
  if (own[0] === 2 * shape[0] && own.slice(1).join() === wanted.join()) return own[0];
  return isSmooth(network) || total(own) <= total(wanted) ? 0 : undefined;
}

/** @param {Surface} surface @param {number[]} shares Of the way across the square, on either axis. */
function spot({ window: [left, bottom, right, top] }, [across, up]) {
  return [mix(left, right, across), mix(bottom, top, up)];
}

/** Traces the square at sea level. @param {Surface} surface */
function square(surface) {
  const corners = [0, 1, 3, 2, 0].map((corner) => spot(surface, [corner % 2, corner >> 1]));
  return surface.traceWorld([corners]);
}

/** @param {Surface} surface */
function drawFloor(surface) {
  const shares = Array.from({ length: RULES - 1 }, (_, index) => (index + 1) / RULES);
  const rules = shares.flatMap((share) => [
    [0, 1].map((end) => spot(surface, [share, end])),
    [0, 1].map((end) => spot(surface, [end, share])),
  ]);
  surface.traceWorld(rules).stroke({ tone: "ink", opacity: 0.07 });
  square(surface).fill("ink", 0.02).stroke({ tone: "ink", opacity: 0.2 });
}

/** @param {Surface} surface @param {Mark[]} marks @param {(mark: Mark) => unknown} draw */
function drawFlat(surface, marks, draw) {
  surface.context.save();
  square(surface).context.clip();
  const labels = marks.map(draw);
  surface.context.restore();
  return labels;
}

/** @type {(tree: Tree, eye: Eye) => Face[]} */
const inOrder = (tree, eye) =>
  tree.sides.length
    ? farToNear(tree, eye).flatMap((side) => inOrder(tree.sides[side], eye))
    : tree.faces;

/** @param {Surface} surface @param {Eye} eye @param {[string, string][]} lines A text and its tone, for the top and the bottom. */
function annotate(surface, { rise }, lines) {
  if (rise < 1 || surface.cramped) return;
  for (const [index, [text, tone]] of lines.entries()) {
    const y = index ? surface.height - 16 : surface.covered + 14;
    surface.reserve([0, y - 9, 260, y + 9]);
    const type = { tone, size: 13, bold: tone !== "muted", halo: true };
    surface.text(text, [14, y], { ...type, align: "left" });
  }
}

/** @param {Surface} surface @param {MarkOf<"spotlight"> | undefined} light @param {Network} network */
const litIn = (surface, light, network) =>
  light && (light.network === network ? light.number : twinOf(surface, light, network));

/** @param {Surface} surface @param {Eye} eye @param {Mark[]} all @param {(mark: Mark) => unknown} draw */
export function paintLandscape(surface, eye, all, draw) {
  const marks = all.filter(({ kind }) => kind !== "pointer");
  const network = marks.find((mark) => mark.kind === "regions")?.network;
  const prefix = network && prefixOf(network, eye.look.shape);
  const solid = network && prefix !== undefined ? cut(network, surface.camera) : undefined;
  const hasSea = eye.look.shape.at(-1) === 1;
  if (!network || prefix === undefined || !solid?.tree) {
    drawFloor(surface);
    const labels = drawFlat(surface, marks, draw);
    const seen = say(hasSea ? "page.no-heights-land-or-sea" : "page.no-heights-whose-hill");
    const why = network ? say("page.copy-has-no-heights") : seen;
    if (solid?.refusal) excuse(surface, solid.refusal);
    else if (network || marks.some(({ kind }) => kind === "query"))
      annotate(surface, eye, [[why, "muted"]]);
    return labels;
  }

  const light = marks.find((mark) => mark.kind === "spotlight");
  /** @param {number} neuron */
  const numberOf = (neuron) => Math.max(0, neuron - prefix);
  const painter = new FacePainter(surface, eye, {
    solid,
    numberOf,
    lit: litIn(surface, light, network),
  });
  const faces = inOrder(solid.tree, eye);
  /** @param {boolean} isSea */
  const lay = (isSea) => {
    for (const face of faces) {
      const label = face.part.kind === "ground" ? face.part.label : 0;
      if (isSea === (hasSea && !label)) painter.lay(face, label, 1);
    }
  };
  // The hills show these themselves.
  const flat = marks.filter(
    (mark) => !("network" in mark) || (mark.kind === "boundary" && mark.network !== network),
  );
  /** @param {Mark} mark */
  const isUnder = (mark) => (mark.kind === "traced" && mark.wide) || mark.kind === "boundary";
  lay(true);
  square(surface);
  if (hasSea) surface.fill("panel", 0.3 * eye.rise).fill("label-0", 0.16 * eye.rise);
  surface.stroke({ tone: hasSea ? "label-0" : "ink", opacity: 0.5 });
  drawFlat(surface, flat.filter(isUnder), draw);
  lay(false);
  // The coast is the point, so it shows through the hills that hide it.
  surface.traceWorld(regionsOf(surface, network).boundary);
  surface.stroke({ tone: "ink", width: 1.4, dash: [3, 4], opacity: 0.5 });
  const over = flat.filter((mark) => !isUnder(mark) && mark.kind !== "fan");
  const labels = drawFlat(surface, over, draw);
  /** @type {[string, string][]} */
  const key = hasSea
    ? [
        [say("page.land-score-above-yes"), "label-1-text"],
        [say("page.sea-score-below-no"), "label-0-text"],
      ]
    : [[say("page.height-is-lead"), "muted"]];
  annotate(surface, eye, key);
  return [...labels, painter.name];
}
