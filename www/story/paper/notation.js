/** Pieces, numbers and equations as the story and the worksheet write them. */

import { decimal, inputName, scientific } from "../../text/format.js";

/** Less than this is the measurement's noise on a zero. */
const ZERO = 1e-9;

/** @param {number} id */
export const pieceName = (id) => (id < 26 ? String.fromCharCode(65 + id) : String(id + 1));

/** With so many decimals near 1, and as many digits elsewhere. @type {(value: number, decimals?: number) => string} */
export function figure(value, decimals = 3) {
  const size = Math.abs(value);
  if (size < ZERO) return "0";
  if (size < 1e-4 || size >= 1e6) return scientific(value, decimals);
  const power = Math.floor(Math.log10(size));
  const text = decimal(value, Math.max(0, decimals - (power < 0 ? power + 1 : power)));
  return text.includes(".") ? text.replace(/\.?0+$/, "") : text;
}

/** Like "(1, −0.167, …)", if the whole has more than `most`. @type {(values: number[], most: number, whole?: number, decimals?: number) => string} */
export function tuple(values, most, whole = values.length, decimals = 3) {
  const shown = values.slice(0, most).map((value) => figure(value, decimals));
  return `(${shown.join(", ")}${whole > shown.length ? ", …" : ""})`;
}

/** Like "x₁ − 0.167 x₂ + 2". A term without a symbol is a constant. @param {[number, string][]} terms @param {(value: number) => string} [write] */
export function sum(terms, write = figure) {
  const written = terms.flatMap(([factor, symbol]) => {
    const size = write(Math.abs(factor));
    const term = size === "1" && symbol ? symbol : `${size} ${symbol}`.trim();
    return size === "0" ? [] : [`${factor < 0 ? "−" : "+"} ${term}`];
  });
  return written.join(" ").replace(/^\+ /, "").replace(/^− /, "−") || "0";
}

/** Γ·x + B, with its first two inputs. @type {(gamma: number[], b: number, inputs: number, write?: (value: number) => string) => string} */
export function affine(gamma, b, inputs, write) {
  /** @type {[number, string][]} */
  const terms = gamma.slice(0, 2).map((slope, axis) => [slope, inputName(axis)]);
  return sum([...terms, [Number(inputs > 2), "…"], [b, ""]], write);
}
