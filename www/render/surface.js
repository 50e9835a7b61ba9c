/** @import { Eye } from "./solid/eye.js" */
/** @import { Camera } from "../state/state.js" */
/** @import { Box, Point, Segment } from "../types.js" */

import { contextOf, pointerIn } from "../lib/dom.js";
import { readPalette } from "./palette.js";
import { stages } from "./stage.js";

/**
 * @typedef {{ tone: string, width?: number, dash?: number[], opacity?: number }} Pen
 * @typedef {{ tone: string, size?: number, bold?: boolean, halo?: boolean, align?: CanvasTextAlign }} Type
 */

/** A canvas seen through the camera. Its drawing methods take CSS pixels. */
export class Surface {
  /** @type {Camera} */
  camera = [0, 0, 3];
  /** Set while the view is tilted. @type {Eye | undefined} */
  eye;
  width = 0;
  height = 0;
  /** What the axes are called. Only a cube has the third. */
  axes = ["x₁", "x₂", "x₃"];
  /** With a range: the origin and the unit of each axis's numbers. @type {[number, number][] | undefined} */
  units;
  /** How many inputs the victim has. */
  inputs = 2;
  /** How many labels it has. */
  classes = 2;
  /** What the labels are called, if not no and yes or their numbers. @type {string[] | undefined} */
  names;
  /** Whether it shows the plane, and is no strip for a diagram. */
  isPlane = true;
  /** How many pixels at the top a note covers. */
  covered = 0;
  /** Rectangles that labels keep out of. @type {Box[]} */
  #taken = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = contextOf(canvas);
    this.colour = readPalette(canvas);
  }

  /** Pixels per unit. */
  get scale() {
    return (Math.min(this.width, this.height) * (this.eye?.zoom ?? 1)) / (2 * this.camera[2]);
  }

  /** Too small for insets and small print. */
  get cramped() {
    return this.width < 260;
  }

  /** Marks shrink in a thumbnail of a panel, where they would hide the shape. */
  get markSize() {
    return this.height < 120 ? 0.5 : 1;
  }

  /** The part of the plane in view. @returns {Box} */
  get window() {
    const [x, y, radius] = this.camera;
    if (this.eye) return [x - radius, y - radius, x + radius, y + radius];
    return [...this.toWorld([0, this.height]), ...this.toWorld([this.width, 0])];
  }

  /** @param {number[]} point With an eye, it may have a height. @returns {Point} */
  toPixel(point) {
    const [{ camera, eye, scale }, x, y] = [this, point[0], point[1]];
    const [right, up] = eye?.project(x - camera[0], y - camera[1], point[2] ?? 0) ?? [
      x - camera[0],
      y - camera[1],
    ];
    return [this.width / 2 + right * scale, this.height / 2 - up * scale];
  }

  /** Where a direction points on the canvas, with length 1. @param {number[]} direction @returns {Point} */
  toward([x, y, z = 0]) {
    const [right, up] = this.eye?.project(x, y, z) ?? [x, y];
    const length = Math.hypot(right, up) || 1;
    return [right / length, -up / length];
  }

  /** @param {Point} pixel @returns {Point} */
  toWorld([x, y]) {
    const centre = this.camera;
    return [
      centre[0] + (x - this.width / 2) / this.scale,
      centre[1] - (y - this.height / 2) / this.scale,
    ];
  }

  /** @param {MouseEvent} event @returns {Point} */
  pixelOf(event) {
    return pointerIn(this.canvas, event);
  }

  /** The point of the plane under a pointer. @param {MouseEvent} event */
  pointOf(event) {
    return this.toWorld(this.pixelOf(event));
  }

  /** @param {Segment[]} segments @returns {Segment[]} */
  inPixels(segments) {
    return segments.map(([from, to]) => [this.toPixel(from), this.toPixel(to)]);
  }

  /** Where it is drawn, if not on the page. */
  get stage() {
    return stages.get(this.canvas);
  }

  /** The screen's pixels to one of ours. A full screen magnifies the demo. */
  get density() {
    const { canvas, stage } = this;
    if (stage) return stage.density;
    const zoom = canvas.getBoundingClientRect().width / canvas.offsetWidth || 1;
    // A width of a fraction of a pixel is no magnification.
    return devicePixelRatio * (zoom < 1.01 ? 1 : zoom);
  }

  /** @param {Point} pixel @param {number} [margin] */
  shows([x, y], margin = 0) {
    return x >= -margin && y >= -margin && x <= this.width + margin && y <= this.height + margin;
  }

  /** Clears the canvas, at the size and pixel ratio that it has now. */
  begin() {
    const { canvas, stage, density } = this;
    const context = stage?.context ?? contextOf(canvas);
    this.context = context;
    this.width = stage?.width ?? canvas.clientWidth;
    this.height = stage?.height ?? canvas.clientHeight;
    this.covered = stage?.covered ?? this.covered;
    const [width, height] = [this.width, this.height].map((side) => Math.round(side * density));
    if (context.canvas.width !== width || context.canvas.height !== height)
      Object.assign(context.canvas, { width, height });
    context.setTransform(density, 0, 0, density, 0, 0);
    context.clearRect(0, 0, this.width + 1, this.height + 1);
    context.lineCap = context.lineJoin = "round";
    this.colour = readPalette(canvas);
    this.#taken = this.covered ? [[0, 0, this.width, this.covered]] : [];
  }

  /** Starts a path of several runs of points. @param {Point[][]} runs */
  trace(runs) {
    this.context.beginPath();
    for (const run of runs) {
      for (const [index, [x, y]] of run.entries()) this.context[index ? "lineTo" : "moveTo"](x, y);
    }
    return this;
  }

  /** Like `trace`, for points of the plane or of space. @param {number[][][]} runs */
  traceWorld(runs) {
    return this.trace(runs.map((run) => run.map((point) => this.toPixel(point))));
  }

  /** @param {Point} centre @param {number} radius */
  circle([x, y], radius) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    return this;
  }

  /** @param {Box} box @param {number} radius */
  rounded([left, top, right, bottom], radius) {
    this.context.beginPath();
    this.context.roundRect(left, top, right - left, bottom - top, radius);
    return this;
  }

  /** @param {Pen} pen */
  stroke({ tone, width = 1, dash = [], opacity = 1 }) {
    Object.assign(this.context, {
      strokeStyle: this.colour(tone),
      lineWidth: width,
      globalAlpha: opacity,
    });
    this.context.setLineDash(dash);
    this.context.stroke();
    return this;
  }

  /** @param {string} tone @param {number} [opacity] */
  fill(tone, opacity = 1) {
    Object.assign(this.context, { fillStyle: this.colour(tone), globalAlpha: opacity });
    this.context.fill();
    return this;
  }

  /** @param {string} text @param {Point} at @param {Type} type */
  text(text, [x, y], type) {
    const { context } = this;
    this.#setType(type);
    if (type.halo) {
      Object.assign(context, {
        strokeStyle: this.colour("panel"),
        lineWidth: 3,
        globalAlpha: 0.75,
      });
      context.setLineDash([]);
      context.strokeText(text, x, y);
    }
    Object.assign(context, { fillStyle: this.colour(type.tone), globalAlpha: 1 });
    context.fillText(text, x, y);
  }

  /** Keeps later labels out of a rectangle. @param {Box} box */
  reserve(box) {
    this.#taken.push(box);
  }

  /**
   * Writes a label at the first place where it is in view and covers no other, if there is one.
   * @param {string} text
   * @param {(halfWidth: number, halfHeight: number) => Point[]} places
   * @param {Type} type
   */
  label(text, places, type) {
    this.#setType(type);
    const [dx, dy] = [this.context.measureText(text).width / 2 + 3, 9];
    for (const [x, y] of places(dx, dy)) {
      const inView = this.shows([x - dx, y - dy], -2) && this.shows([x + dx, y + dy], -2);
      const covers = this.#taken.some(
        ([l, t, r, b]) => x + dx > l && x - dx < r && y + dy > t && y - dy < b,
      );
      if (!inView || covers) continue;
      this.reserve([x - dx, y - dy, x + dx, y + dy]);
      this.text(text, [x, y], type);
      return;
    }
  }

  /** @param {Type} type */
  #setType({ size = 12, bold = false, align = "center" }) {
    const font = `${bold ? 700 : 400} ${size}px ${this.colour(this.stage?.font ?? "font")}`;
    Object.assign(this.context, { font, textAlign: align, textBaseline: "middle" });
  }
}
