/** Numbers as people type them. Each reader throws a message that names the field. */

import { say } from "./say.js";

/** @param {string} text */
const tidy = (text) => text.trim().replace(/[−–]/g, "-");

/** @param {string} text */
const quoted = (text) => `“${text.trim().slice(0, 40)}”`;

/** Digits in threes, with the same sign between them. */
const GROUPED = /^[1-9]\d{0,2}([.,'’\s_])\d{3}(\1\d{3})*$/;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Takes a decimal comma, unless it may group thousands. @param {string} text @param {string} name */
export function readDecimal(text, name) {
  const plain = tidy(text);
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(plain)) {
    const [small, large] = [".", ""].map((sign) => plain.replace(",", sign));
    throw new Error(say("page.ambiguous-number", { name, typed: quoted(text), small, large }));
  }
  const pointed = plain.replace(",", ".");
  if (DECIMAL.test(pointed) && Number.isFinite(+pointed)) return +pointed;
  throw new Error(say("page.not-a-finite-number", { name, typed: quoted(text) }));
}

/** Takes 1,000, 1.000, 1 000 and 1e3 alike. @param {string} text @param {string} name @param {number} least @param {number} most */
export function readWhole(text, name, least, most) {
  const plain = tidy(text);
  const digits = GROUPED.test(plain) ? plain.replace(/\D/g, "") : plain;
  if (DECIMAL.test(digits) && Number.isInteger(+digits) && +digits >= least && +digits <= most) {
    return +digits;
  }
  throw new Error(
    say("page.not-a-whole-number", {
      name,
      least: String(least),
      most: String(most),
      typed: quoted(text),
    }),
  );
}
