/** What all cards are made of. */
/** @import { Box, Point } from "../../types.js" */
/** @import { Surface, Type } from "../surface.js" */
/** @import { Words } from "./cards.js" */

import { labelName } from "../../text/format.js";

/** A phone's small panel has no room for words. @param {Surface} surface */
export const isSmall = ({ width, height }) => width < 200 || height < 120;

/** Writes a line smaller if it would not fit. @param {Surface} surface @param {string} text @param {Point} at @param {number} room @param {Type} type */
export function fitted(surface, text, at, room, type) {
  const size = Math.min(type.size ?? 12, room / (text.length * (type.bold ? 0.56 : 0.52)));
  surface.text(text, at, { ...type, size });
}

/** Covers the panel and writes the card's words. @param {Surface} surface @param {Words} words @returns {Box} The room that is left. */
export function cover(surface, { title, foot }) {
  const { width, height } = surface;
  surface.rounded([0, 0, width + 1, height + 1], 0).fill("panel");
  if (isSmall(surface)) return [4, 4, width - 4, height - 4];
  fitted(surface, title, [width / 2, 12], width - 16, { tone: "ink", size: 13, bold: true });
  if (foot) fitted(surface, foot, [width / 2, height - 13], width - 16, { tone: "ink", size: 13 });
  return [14, 32, width - 14, height - 30];
}

/**
 * The largest equal cells that fit, row by row and centred.
 * @param {Box} box
 * @param {number} count
 * @param {{ aspect?: number, most?: number, columns?: number }} [cell] Its height by its width, and its greatest width.
 */
export function cells(
  [left, top, right, bottom],
  count,
  { aspect = 1, most = Infinity, columns } = {},
) {
  /** @param {number} across */
  const widthOf = (across) =>
    Math.min(most, (right - left) / across, (bottom - top) / Math.ceil(count / across) / aspect);
  let across = columns ?? 1;
  for (let tried = 2; !columns && tried <= Math.min(count, 400); tried++) {
    if (widthOf(tried) >= widthOf(across)) across = tried;
  }
  const [width, height] = [widthOf(across), widthOf(across) * aspect];
  const x = (left + right - across * width) / 2;
  const y = (top + bottom - Math.ceil(count / across) * height) / 2;
  /** @param {number} index @returns {Box} */
  const at = (index) => {
    const [u, v] = [x + (index % across) * width, y + Math.floor(index / across) * height];
    return [u, v, u + width, v + height];
  };
  return { width, height, at };
}

/** @type {(box: Box) => Point} */
export const middle = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];

/** @type {(box: Box, by: number) => Box} */
export const inset = ([left, top, right, bottom], by) => [
  left + by,
  top + by,
  right - by,
  bottom - by,
];

/** @type {(box: Box) => Point[]} */
export const outline = ([left, top, right, bottom]) => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];

/** @param {Surface} surface @param {number} label */
export const nameOf = ({ names, classes }, label) => names?.[label] ?? labelName(label, classes);
