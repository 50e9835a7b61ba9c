/** A panel with three inputs: a cube, with the facets of a boundary and what was asked among them. */
/** @import { Mark, MarkOf } from "../../story/scene.js" */
/** @import { Point } from "../../types.js" */
/** @import { Surface } from "../surface.js" */
/** @import { Face, Tree } from "../../wasm/hardlabel.js" */
/** @import { Eye } from "./eye.js" */

import { between } from "../../lib/geometry.js";
import { decimal, labelName } from "../../text/format.js";
import { say } from "../../text/say.js";
import { planeWithin } from "../../wasm/hardlabel.js";
import { labelTone, neuronTone } from "../palette.js";
import { cut, dot, excuse, FacePainter, facesOf, farToNear } from "./faces.js";

/** What lies behind a facet shows through a little. */
const OPACITY = 0.88;
const ABOVE_A_SLICE = 0.16;

/** @type {(plane: number[], point: number[]) => number} */
const value = (plane, point) => dot(plane, point) + plane[3];

/** The part of a point or a segment on the side of a plane that has this sign. @template {Mark} Kind @param {Kind} mark @param {number[]} plane @param {number} sign @returns {Kind[]} */
function beyond(mark, plane, sign) {
  if (mark.kind !== "segment")
    return "at" in mark && sign * value(plane, mark.at) < 0 ? [] : [mark];
  const [here, there] = [mark.from, mark.to].map((end) => sign * value(plane, end));
  if (here < 0 === there < 0) return here < 0 ? [] : [mark];
  const crossing = between(mark.from, mark.to, here / (here - there));
  return [here < 0 ? { ...mark, from: crossing } : { ...mark, to: crossing }];
}

/** @param {Mark[]} marks @param {Surface} surface */
function inCube(marks, { camera: [x, y, half] }) {
  const walls = [x, y, 0].flatMap((centre, axis) =>
    [1, -1].map((sign) =>
      [0, 1, 2].map((own) => sign * +(own === axis)).concat(half - sign * centre),
    ),
  );
  return walls.reduce((kept, wall) => kept.flatMap((mark) => beyond(mark, wall, 1)), marks);
}

/** The name of an axis, with its ends in the victim's own units, if those differ from the cube's. @param {string} name @param {number[]} ends @param {[number, number]} [units] */
function axisName(name, ends, units) {
  if (!units) return name;
  const [origin, unit] = units;
  const digits = Math.max(0, Math.min(20, 1 - Math.floor(Math.log10(unit * (ends[1] - ends[0])))));
  const [low, high] = ends.map((end) => decimal(origin + unit * end, digits));
  return say("page.axis-with-ends", { name, low, high });
}

/** Its far edges, or its near ones. Gives back what names the axes. @param {Surface} surface @param {Eye} eye @param {boolean} isNear */
function drawCube(surface, { front }, isNear) {
  const [x, y, half] = surface.camera;
  /** @param {number[]} signs */
  const place = (signs) => [x, y, 0].map((centre, axis) => centre + half * signs[axis]);
  const edges = [0, 1, 2].flatMap((axis) =>
    [0, 1, 2, 3].map((corner) => {
      const signs = [corner % 2 ? 1 : -1, corner >> 1 ? 1 : -1];
      signs.splice(axis, 0, 0);
      const ends = [-1, 1].map((end) => place(signs.map((sign) => sign || end)));
      const faces = signs.filter((sign, at) => sign * front[at] > 0).length;
      return { axis, signs, ends, faces };
    }),
  );
  const drawn = edges.filter(({ faces }) => (faces === 2) === isNear);
  surface.traceWorld(drawn.map(({ ends }) => ends));
  surface.stroke({ tone: "ink", opacity: isNear ? 0.08 : 0.2 });
  return () => {
    if (surface.markSize < 1) return;
    for (const axis of [0, 1, 2]) {
      const rim = edges.filter((edge) => edge.axis === axis && edge.faces === 1);
      const places = rim.map(({ signs }) =>
        surface.toPixel(place(signs.map((sign) => 1.12 * sign))),
      );
      places.sort((a, b) => (axis === 2 ? a[0] - b[0] : b[1] - a[1]));
      const ends = [-1, 1].map((end) => place([end, end, end])[axis]);
      const text = axisName(surface.axes[axis], ends, surface.units?.[axis]);
      /** A long name must still fit beside an edge at the panel's side. @type {(half: number) => Point[]} */
      const fitted = (half) =>
        places.map(([x, y]) => [Math.max(half + 3, Math.min(surface.width - half - 3, x)), y]);
      surface.label(text, fitted, { tone: "muted" });
    }
  };
}

/** @param {Surface} surface @param {Omit<MarkOf<"patch">, "kind">} patch */
function drawPatch(surface, { corners, tone, opacity = 1, text }) {
  if (corners.length < 2) return undefined;
  const pixels = corners.map((corner) => surface.toPixel(corner));
  surface.trace([[...pixels, pixels[0]]]);
  if (corners.length === 2) surface.stroke({ tone, width: 3 * surface.markSize, opacity });
  else surface.fill(tone, 0.2 * opacity).stroke({ tone, opacity });
  if (!text) return undefined;
  const fromTop = [...pixels].sort((a, b) => a[1] - b[1]);
  /** @type {(dx: number) => Point[]} */
  const places = (dx) =>
    fromTop.flatMap(([x, y]) =>
      [-12, 12].map(
        (dy) => /** @type {Point} */ ([Math.max(dx, Math.min(surface.width - dx, x)), y + dy]),
      ),
    );
  return () => surface.label(text, places, { tone, size: 13, bold: true, halo: true });
}

/** Where one neuron switches. @param {Surface} surface @param {MarkOf<"spotlight">} mark */
function drawSwitch(surface, { network, number, text }) {
  const [[x, y, half], [{ weight, bias }]] = [surface.camera, network.layers];
  const tone = neuronTone(number);
  if (weight[0].length !== 3) return undefined;
  if (number <= bias.length) {
    const plane = Float64Array.of(...weight[number - 1], bias[number - 1]);
    const corners = planeWithin(plane, Float64Array.of(x, y, 0), half);
    return drawPatch(surface, { corners, tone, text });
  }
  const { tree } = cut(network, surface.camera, heightOf(surface));
  for (const { part, corners } of tree ? facesOf(tree) : []) {
    if (part.kind === "switch" && part.neuron === number) drawPatch(surface, { corners, tone });
  }
  return undefined;
}

/** @param {Surface} surface */
const heightOf = ({ eye, camera }) =>
  eye?.look.slice === undefined ? undefined : eye.look.slice * camera[2];

/** The slice as a flat picture, in a corner. @param {Surface} surface @param {Face[]} faces */
function drawSlice(surface, faces) {
  const [[x, y, half], size] = [surface.camera, Math.min(92, surface.height / 3.4)];
  const [left, top] = [surface.width - size - 8, surface.height - size - 8];
  /** @type {(corner: number[]) => Point} */
  const flat = ([u, v]) => [
    left + (size * (u - x + half)) / (2 * half),
    top + (size * (y - v + half)) / (2 * half),
  ];
  surface
    .rounded([left, top, left + size, top + size], 0)
    .fill("panel")
    .stroke({ tone: "muted" });
  const grounds = faces.flatMap(({ part, corners, creases }) =>
    part.kind === "ground" ? [{ label: part.label, pixels: corners.map(flat), creases }] : [],
  );
  for (const label of new Set(grounds.map(({ label }) => label))) {
    const own = grounds.filter((ground) => ground.label === label);
    surface.trace(own.map(({ pixels }) => pixels)).fill(labelTone(label), 0.3);
  }
  const boundary = grounds.flatMap(({ pixels, creases }) =>
    creases.flatMap(([at, neuron]) =>
      neuron ? [] : [[pixels[at], pixels[(at + 1) % pixels.length]]],
    ),
  );
  surface.trace(boundary).stroke({ tone: "ink", width: 1.6 });
  surface.reserve([left, top - 18, left + size, top + size]);
  surface.text(say("page.the-slice"), [left + size / 2, top - 9], { tone: "muted", halo: true });
}

/** @param {Surface} surface @param {Eye} eye @param {MarkOf<"regions">} mark @param {Mark[]} among @param {(mark: Mark) => unknown} draw */
function drawFacets(surface, eye, { network, numbers }, among, draw) {
  const [height, { front, look }] = [heightOf(surface), eye];
  const solid = cut(network, surface.camera, height);
  if (!solid.tree) return () => excuse(surface, solid.refusal ?? "");
  /** @param {number} neuron */
  const numberOf = (neuron) => numbers?.[neuron - 1] ?? neuron;
  const painter = new FacePainter(surface, eye, { solid, numberOf });
  /** @param {Face} face */
  const lay = (face) => {
    const { part, corners, normal } = face;
    if (part.kind === "ground") return painter.lay(face, part.label, 0.72);
    if (part.kind === "facet") {
      const isAbove = height !== undefined && corners.some(([, , z]) => z > height + 1e-9);
      const label = part.labels[dot(normal, front) > 0 ? 0 : 1];
      return painter.lay(face, label, isAbove ? ABOVE_A_SLICE : OPACITY);
    }
    const number = look.planes && numberOf(part.neuron);
    if (number) surface.traceWorld([corners]).fill(neuronTone(number), 0.13);
  };
  /** @param {Tree} tree @param {Mark[]} within */
  const walk = (tree, within) => {
    const { plane, faces, sides } = tree;
    if (!sides.length) {
      // A cell's faces are its walls, and their normals point inwards.
      faces.filter(({ normal }) => dot(normal, front) > 0).forEach(lay);
      within.forEach(draw);
      return faces.filter(({ normal }) => dot(normal, front) <= 0).forEach(lay);
    }
    for (const [index, side] of farToNear(tree, eye).entries()) {
      if (index) faces.forEach(lay);
      walk(
        sides[side],
        within.flatMap((mark) => beyond(mark, plane, 2 * side - 1)),
      );
    }
  };
  walk(solid.tree, among);
  if (height !== undefined && !surface.cramped) drawSlice(surface, facesOf(solid.tree));
  return () => {
    if (!solid.faces) excuse(surface, say("page.no-boundary-cube-zoom"));
    const classes = Math.max(2, look.shape[look.shape.length - 1]);
    for (const [line, label] of (classes === 2 && !surface.cramped ? [1, 0] : []).entries()) {
      const type = { tone: `${labelTone(label)}-text`, size: 13, bold: true, halo: true };
      surface.label(
        say("page.side", { label: labelName(label, 2) }),
        (dx) => [[11 + dx, 12 + 18 * line]],
        type,
      );
    }
    painter.name();
  };
}

/** @param {Surface} surface @param {Eye} eye @param {Mark[]} marks @param {(mark: Mark) => unknown} draw */
export function paintSpace(surface, eye, marks, draw) {
  const network = marks.find((mark) => mark.kind === "regions");
  const isSolid = network?.network.layers[0].weight[0].length === 3;
  /** @param {Mark["kind"][]} kinds */
  const only = (kinds) =>
    inCube(
      marks.filter(({ kind }) => kinds.includes(kind)),
      surface,
    );
  const labels = [
    drawCube(surface, eye, false),
    network && isSolid && drawFacets(surface, eye, network, only(["query", "segment"]), draw),
    // Points of the boundary lie in its facets, and would flicker between front and back.
    ...only(
      isSolid
        ? ["found", "ring", "patch", "spotlight"]
        : ["found", "ring", "patch", "spotlight", "query", "segment", "fade"],
    ).map((mark) => {
      if (mark.kind === "patch") return drawPatch(surface, mark);
      return mark.kind === "spotlight" ? drawSwitch(surface, mark) : draw(mark);
    }),
  ];
  drawCube(surface, eye, true);
  return labels.reverse();
}
