/**
 * A block and a guess, as the short name that the state and its link hold, such as `guess-5-3-0`.
 * Each needed pattern has one number in base 36. From the highest bit down, that has the piece's
 * index, 1 for a negative sign, and a 1 for each neuron of a later layer that is off.
 */
/** @import { Role, Worksheet } from "../../types.js" */

const BASE = 36;

/** The states that a guess is free to choose. @param {Pick<Role, "only" | "pattern">} role */
export const laterStates = ({ only, pattern }) => (only ? pattern.slice(only[0] + 1).flat() : []);

/** @param {Role} role */
function codeOf(role) {
  const bits = [role.sign < 0, ...laterStates(role).map((on) => !on)];
  return bits.reduce((code, bit) => 2 * code + Number(bit), role.piece).toString(BASE);
}

/** @type {(block: string, roles?: Role[]) => string} */
export const bookmark = (block, roles = []) => [block, ...roles.map(codeOf)].join("-");

/** @type {(a?: Role[], b?: Role[]) => boolean} */
export const isSameGuess = (a, b) => bookmark("", a) === bookmark("", b);

/** The pattern in which a 1 among the bits of `off` turns a neuron of a later layer off. @param {Pick<Role, "only" | "pattern">} role @param {number} off */
export function withLaterOff(role, off) {
  const own = role.only?.[0] ?? Infinity;
  let left = laterStates(role).length;
  return role.pattern.map((states, layer) =>
    layer > own ? states.map(() => ((off >> --left) & 1) === 0) : states,
  );
}

/** A layer that is all off leaves no slope to measure. @param {boolean[][]} pattern */
export const hasSlope = (pattern) => pattern.every((states) => states.includes(true));

/** A guess that this run cannot make is left out. @param {string} name @param {Worksheet} sheet @returns {{ block: string, roles?: Role[] }} */
export function readBookmark(name, { needed, search }) {
  const [block, ...codes] = name.split("-");
  if (!search || codes.length !== needed.length) return { block };
  const roles = needed.map((role, index) => {
    const [code, ways] = [Number.parseInt(codes[index], BASE), 2 ** laterStates(role).length];
    const [signed, pattern] = [Math.floor(code / ways), withLaterOff(role, code % ways)];
    const sign = role.only && signed % 2 ? -1 : 1;
    return { piece: Math.floor(signed / 2), only: role.only, sign, pattern };
  });
  const good = roles.filter(({ piece, pattern }) => piece < search.pieces && hasSlope(pattern));
  return new Set(good.map(({ piece }) => piece)).size === roles.length
    ? { block, roles }
    : { block };
}
