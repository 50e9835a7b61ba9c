/** A stand-in for a canvas, which writes what is drawn on it as SVG. */

import { contextOf, make } from "../../lib/dom.js";
import { svg } from "../../lib/svg.js";

const ANCHORS = { left: "start", start: "start", center: "middle", right: "end", end: "end" };
/** What `save` keeps. */
const SETTINGS = /** @type {const} */ ([
  ...["fillStyle", "strokeStyle", "globalAlpha", "lineWidth", "lineCap", "lineJoin", "dash"],
  ...["font", "textAlign", "textBaseline", "imageSmoothingEnabled", "matrix", "group"],
]);

/** Measures text, and reads colours. */
const real = contextOf(make("canvas"), { willReadFrequently: true });
/** Takes a font apart. */
const type = document.createElement("span").style;
let clips = 0;

/** @param {number} value */
const short = (value) => Math.round(value * 100) / 100;

/** With its numbers shortened. @param {string} tag @param {Parameters<typeof svg>[1]} [attributes] */
function element(tag, attributes = {}) {
  const entries = Object.entries(attributes).map(([name, value]) => [
    name,
    typeof value === "number" ? short(value) : value,
  ]);
  return svg(tag, Object.fromEntries(entries));
}

/** @type {Map<string, [string, number]>} */
const colours = new Map();

/** Any colour of CSS, as the hex and opacity that every reader of SVG knows. @param {string} colour */
function plain(colour) {
  let known = colours.get(colour);
  if (!known) {
    real.clearRect(0, 0, 1, 1);
    Object.assign(real, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = real.getImageData(0, 0, 1, 1).data;
    const digits = ((red << 16) | (green << 8) | blue).toString(16);
    known = [`#${digits.padStart(6, "0")}`, alpha / 255];
    colours.set(colour, known);
  }
  return known;
}

/** It is its own context, with those methods that the views use. */
export class SvgCanvas {
  width = 0;
  height = 0;
  canvas = this;
  fillStyle = "#000";
  strokeStyle = "#000";
  globalAlpha = 1;
  lineWidth = 1;
  lineCap = "butt";
  lineJoin = "miter";
  /** @type {number[]} */
  dash = [];
  font = "10px sans-serif";
  /** @type {CanvasTextAlign} */
  textAlign = "start";
  /** @type {CanvasTextBaseline} */
  textBaseline = "alphabetic";
  imageSmoothingEnabled = true;
  matrix = new DOMMatrix();
  root = element("g");
  /** Where shapes go: inside every clip so far. */
  group = this.root;
  /** @type {object[]} */
  #saved = [];
  #path = "";

  getContext() {
    return this;
  }

  /** The whole file. @param {string} title */
  toFile(title) {
    const { width, height } = this;
    const file = element("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
    file.appendChild(element("title")).append(title);
    file.append(this.root);
    return new Blob([new XMLSerializer().serializeToString(file)], { type: "image/svg+xml" });
  }

  save() {
    this.#saved.push(Object.fromEntries(SETTINGS.map((name) => [name, this[name]])));
  }

  restore() {
    Object.assign(this, this.#saved.pop());
  }

  /** @param {number[]} entries */
  setTransform(...entries) {
    this.matrix = new DOMMatrix(entries);
  }

  getTransform() {
    return this.matrix;
  }

  /** @param {number} x @param {number} y */
  translate(x, y) {
    this.matrix = this.matrix.translate(x, y);
  }

  /** @param {number} angle */
  rotate(angle) {
    this.matrix = this.matrix.rotate((180 * angle) / Math.PI);
  }

  /** @param {number[]} dash */
  setLineDash(dash) {
    this.dash = dash;
  }

  /** The views clear all or nothing. */
  clearRect() {
    this.root.replaceChildren();
  }

  beginPath() {
    this.#path = "";
  }

  closePath() {
    if (this.#path) this.#path += "Z";
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    this.#add("M", x, y);
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    this.#add(this.#path ? "L" : "M", x, y);
  }

  /** Clockwise, and in parts, since one arc of SVG cannot close. @param {number} x @param {number} y @param {number} radius @param {number} from @param {number} to */
  arc(x, y, radius, from, to) {
    const sweep = to < from ? to - from + 2 * Math.PI : Math.min(to - from, 2 * Math.PI);
    const size = short(radius * this.#scale);
    this.lineTo(x + radius * Math.cos(from), y + radius * Math.sin(from));
    for (const share of [0.25, 0.5, 0.75, 1].slice(sweep > 2 ? 0 : 3)) {
      const angle = from + share * sweep;
      const end = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
      this.#add(`A${size} ${size} 0 0 1 `, end[0], end[1]);
    }
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  rect(x, y, width, height) {
    this.moveTo(x, y);
    this.lineTo(x + width, y);
    this.lineTo(x + width, y + height);
    this.lineTo(x, y + height);
    this.closePath();
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height @param {number} most */
  roundRect(x, y, width, height, most) {
    const radius = Math.min(most, width / 2, height / 2);
    if (radius <= 0) return this.rect(x, y, width, height);
    const [left, top] = [x + radius, y + radius];
    const [right, bottom] = [x + width - radius, y + height - radius];
    this.moveTo(x + width, bottom);
    for (const [turn, u] of [right, left, left, right].entries()) {
      this.arc(
        u,
        turn < 2 ? bottom : top,
        radius,
        (turn * Math.PI) / 2,
        ((turn + 1) * Math.PI) / 2,
      );
    }
    this.closePath();
  }

  /** @param {CanvasFillRule} [rule] */
  fill(rule) {
    if (this.#path) this.#put("path", { d: this.#path, "fill-rule": rule, ...this.#ink("fill") });
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  fillRect(x, y, width, height) {
    this.#put("rect", { x, y, width, height, transform: this.#transform, ...this.#ink("fill") });
  }

  stroke() {
    if (this.#path) this.#put("path", { d: this.#path, ...this.#pen(this.#scale) });
  }

  /** @param {CanvasFillRule} [rule] */
  clip(rule) {
    const id = `clip-${++clips}`;
    this.#put("clipPath", { id }).append(element("path", { d: this.#path, "clip-rule": rule }));
    this.group = this.#put("g", { "clip-path": `url(#${id})` });
  }

  /** @param {string} text */
  measureText(text) {
    const { font, textBaseline } = this;
    return Object.assign(real, { font, textBaseline }).measureText(text);
  }

  /** @param {string} text @param {number} x @param {number} y */
  fillText(text, x, y) {
    this.#write(text, x, y, this.#ink("fill"));
  }

  /** @param {string} text @param {number} x @param {number} y */
  strokeText(text, x, y) {
    this.#write(text, x, y, this.#pen(1));
  }

  /** @param {SvgCanvas | HTMLCanvasElement} source @param {number[]} numbers As a canvas takes them. */
  drawImage(source, ...numbers) {
    const whole = [0, 0, source.width, source.height];
    const [left, top, across, down] = numbers.length === 8 ? numbers.splice(0, 4) : whole;
    const [x, y, width = across, height = down] = numbers;
    const group = this.#put("g", {
      transform: this.#transform,
      opacity: this.globalAlpha < 1 && this.globalAlpha,
    });
    const box = { x, y, width, height, preserveAspectRatio: "none" };
    if (source instanceof SvgCanvas) {
      const viewBox = [left, top, across, down].join(" ");
      return group.appendChild(element("svg", { ...box, viewBox })).append(source.root);
    }
    // Readers differ in how they are told to keep pixels square, so these are enlarged beforehand.
    const factor = this.imageSmoothingEnabled ? 1 : Math.ceil((3 * width) / across);
    const part = document.createElement("canvas");
    Object.assign(part, { width: factor * across, height: Math.min(factor * down, 2048) });
    const context = contextOf(part);
    context.imageSmoothingEnabled = false;
    context.drawImage(source, left, top, across, down, 0, 0, part.width, part.height);
    const image = group.appendChild(element("image", box));
    image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", part.toDataURL());
  }

  get #scale() {
    return Math.hypot(this.matrix.a, this.matrix.b);
  }

  get #transform() {
    return !this.matrix.isIdentity && String(this.matrix);
  }

  /** A canvas too passes over a point that is not finite. @param {string} command @param {number} x @param {number} y */
  #add(command, x, y) {
    const { a, b, c, d, e, f } = this.matrix;
    if (!Number.isFinite(x + y)) return;
    this.#path += `${command}${short(a * x + c * y + e)} ${short(b * x + d * y + f)}`;
  }

  /** @type {typeof element} */
  #put(tag, attributes) {
    return this.group.appendChild(element(tag, attributes));
  }

  /** @param {"fill" | "stroke"} kind */
  #ink(kind) {
    const [colour, alpha] = plain(this[`${kind}Style`]);
    const opacity = alpha * this.globalAlpha;
    return { [kind]: colour, [`${kind}-opacity`]: opacity < 1 && opacity };
  }

  /** @param {number} scale */
  #pen(scale) {
    return {
      fill: "none",
      ...this.#ink("stroke"),
      "stroke-width": this.lineWidth * scale,
      "stroke-linecap": this.lineCap,
      "stroke-linejoin": this.lineJoin,
      "stroke-dasharray": this.dash.map((length) => length * scale).join(" ") || undefined,
    };
  }

  /** On the alphabetic baseline, the only one that all readers know. @param {string} text @param {number} x @param {number} y @param {object} paint */
  #write(text, x, y, paint) {
    type.font = this.font;
    this.#put("text", {
      x,
      y: y - this.measureText(text).alphabeticBaseline,
      transform: this.#transform,
      "font-family": type.fontFamily,
      "font-size": parseFloat(type.fontSize),
      "font-weight": type.fontWeight,
      "font-style": type.fontStyle !== "normal" && type.fontStyle,
      "text-anchor": ANCHORS[this.textAlign],
      ...paint,
    }).append(text);
  }
}
