/** The core's faces on a canvas: cut once for a view, put in order for an eye, and shaded. */
/** @import { Network, Segment } from "../../types.js" */
/** @import { Surface } from "../surface.js" */
/** @import { Face, Tree } from "../../wasm/hardlabel.js" */
/** @import { Eye } from "./eye.js" */

import { clamp, distance, mix } from "../../lib/geometry.js";
import { messageOf } from "../../text/errors.js";
import { wrap } from "../../text/wrap.js";
import { solidOf } from "../../wasm/hardlabel.js";
import { labelTone, MOST_NAMED_NEURONS, neuronTone } from "../palette.js";
import { besideAny, NEAR_ENDS } from "../queries.js";

/** With more faces, creases are left to the shading: a line for each would make turning stutter. */
const MOST_CREASED = 260;
const SHADES = 24;

/** @typedef {{ tree?: Tree, faces: number, refusal?: string }} Solid */

/** @type {WeakMap<Network, Solid & { view: string }>} */
const cache = new WeakMap();

/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(tree: Tree) => Face[]} */
export const facesOf = ({ faces, sides }) => [...faces, ...sides.flatMap(facesOf)];

/** @param {Network} network @param {number[]} camera @param {number} [slice] Its height. @returns {Solid} */
export function cut(network, [x, y, half], slice) {
  const [view, last] = [[x, y, half, slice].join(), cache.get(network)];
  if (last?.view === view) return last;
  /** @type {Solid} */
  let solid;
  try {
    const tree = solidOf(network, x, y, half, slice);
    solid = { tree, faces: facesOf(tree).filter(({ part }) => part.kind !== "switch").length };
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) throw error;
    solid = { faces: 0, refusal: messageOf(error) };
  }
  cache.set(network, { ...solid, view });
  return solid;
}

/** Says why a network is not drawn. @param {Surface} surface @param {string} refusal */
export function excuse(surface, refusal) {
  const fits = (/** @type {string} */ line) =>
    surface.context.measureText(line).width < 0.8 * surface.width;
  for (const [line, text] of wrap(refusal, fits).entries()) {
    surface.text(text, [surface.width / 2, 44 + 16 * line], { tone: "muted", halo: true });
  }
}

/** The sides of a cut, the far one first. @param {Tree} tree @param {Eye} eye */
export const farToNear = ({ plane }, { front }) => (dot(plane, front) > 0 ? [0, 1] : [1, 0]);

/** @param {string} colour Like #rrggbb or #rgb. */
function channels(colour) {
  const digits = colour.trim().slice(1);
  const size = digits.length < 6 ? 1 : 2;
  const part = (/** @type {number} */ at) => digits.slice(at * size, (at + 1) * size);
  return [0, 1, 2].map((at) => Number.parseInt(part(at).padEnd(2, part(at)), 16));
}

/** Paints the faces of one network, in the order given. */
export class FacePainter {
  /** @type {Map<number, string>} */
  #fills = new Map();
  /** For each neuron, its long creases, the nearest last. @type {Map<number, Segment[]>} */
  #creases = new Map();
  #surface;
  #eye;
  #style;

  /**
   * @param {Surface} surface
   * @param {Eye} eye
   * @param {{ solid: Solid, numberOf: (neuron: number) => number, lit?: number }} style
   * `numberOf` gives 0 for a neuron that has no colour.
   */
  constructor(surface, eye, style) {
    this.#surface = surface;
    this.#eye = eye;
    this.#style = style;
  }

  /** @param {Face} face @param {number} label @param {number} opacity */
  lay({ corners, normal, creases }, label, opacity) {
    const [surface, { solid, numberOf, lit }] = [this.#surface, this.#style];
    const [{ context }, pixels] = [surface, corners.map((corner) => surface.toPixel(corner))];
    const [fill, isCreased] = [this.#fill(label, normal), solid.faces <= MOST_CREASED];
    surface.trace([pixels]);
    context.fillStyle = fill;
    context.globalAlpha = opacity;
    context.fill();
    for (const [corner, neuron] of creases) {
      if (neuron && !isCreased && neuron !== lit) continue;
      /** @type {Segment} */
      const edge = [pixels[corner], pixels[(corner + 1) % pixels.length]];
      const number = neuron && numberOf(neuron);
      const tone = number ? neuronTone(number) : neuron ? "muted" : "ink";
      const width = neuron === lit ? 5 : !neuron ? 2.8 : solid.faces > 60 ? 1.2 : 2.2;
      surface.trace([edge]).stroke({ tone, width: width * surface.markSize, opacity });
      if (number && opacity > 0.5 && distance(...edge) > 24) {
        this.#creases.set(number, [edge, ...(this.#creases.get(number) ?? [])]);
      }
    }
  }

  /** Numbers the neurons, since colour is never alone. */
  name = () => {
    if (this.#creases.size > MOST_NAMED_NEURONS || this.#surface.markSize < 1) return;
    for (const [number, edges] of this.#creases) {
      this.#surface.label(String(number), besideAny(edges, [0.5, ...NEAR_ENDS]), {
        tone: neuronTone(number),
        bold: true,
        halo: true,
      });
    }
  };

  /** From straight above, this is the map's own tint. @param {number} label @param {number[]} normal */
  #fill(label, normal) {
    const { front, light, rise } = this.#eye;
    const facing = dot(normal, light) * Math.sign(dot(normal, front));
    const shade = Math.round(SHADES * clamp((0.95 - facing) / 0.95, 0, 1));
    const key = label * (SHADES + 1) + shade;
    if (!this.#fills.has(key)) {
      const [panel, tone] = ["panel", labelTone(label)].map(this.#surface.colour).map(channels);
      const dark = (rise * shade) / SHADES;
      const tint = mix(0.2, 0.34, rise) + 0.26 * dark;
      const mixed = panel.map((own, at) =>
        Math.round(mix(own, tone[at], tint) * (1 - 0.17 * dark)),
      );
      this.#fills.set(key, `rgb(${mixed.join()})`);
    }
    return /** @type {string} */ (this.#fills.get(key));
  }
}
