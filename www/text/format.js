/** Numbers and names as the page writes them. */

import { say } from "./say.js";

/** A longer name would cover the numbers of its axis. */
const LONGEST_NAME = 24;

/** @param {string} text */
const minus = (text) => text.replaceAll("-", "−");

/** @type {(value: number, digits?: number) => string} */
export function decimal(value, digits = 2) {
  if (Math.abs(value) >= 1e6) return scientific(value);
  return minus(value.toFixed(digits).replace(/^-(?=[0.]*$)/, ""));
}

/** @param {number} value */
export const subscript = (value) => String(value).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[+digit]);

/** The data's name for an input, if it has one. @type {(input: number, names?: string[]) => string} */
export const inputName = (input, names) =>
  names?.[input]?.slice(0, LONGEST_NAME) || `x${subscript(input + 1)}`;

/** Like 3.1×10⁻¹⁴. @param {number} value @param {number} [decimals] */
export function scientific(value, decimals = 1) {
  if (value === 0) return "0";
  if (Math.abs(value) >= 0.01 && Math.abs(value) < 99) return minus(value.toPrecision(2));
  const [digits, power] = value.toExponential(decimals).split("e");
  const raised = String(+power).replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[+sign] ?? "⁻");
  return `${minus(digits)}×10${raised}`;
}

/** Rounds down, so that only a perfect score reads 100%. @param {number} share */
export const percent = (share) => `${Math.floor(share * 1e4 + 1e-9) / 100}%`;

/** @type {(label: number, classes: number) => string} */
export const labelName = (label, classes) =>
  say(classes === 2 ? (label ? "page.yes" : "page.no") : "page.class", { label });

/** @param {number} number Counts from 1. */
export const neuronName = (number) => say("page.neuron", { number });

/** As it is typed. @param {[number, number][]} range */
export const rangeText = (range) => range.map((ends) => ends.join(":")).join(", ");
