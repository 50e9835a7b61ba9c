/** Cards that lay answers and numbers out in rows. */
/** @import { MarkOf } from "../../story/scene.js" */
/** @import { Surface } from "../surface.js" */

import { diamond } from "../../lib/geometry.js";
import { decimal, labelName } from "../../text/format.js";
import { count } from "../../text/say.js";
import { labelTone } from "../palette.js";
import { drawAnswer } from "../queries.js";
import { cells, cover, fitted, inset, isSmall, middle } from "./layout.js";

/** @param {Surface} surface @param {MarkOf<"answers">} mark */
export function drawAnswers(surface, mark) {
  const { answers, shown } = mark;
  const isRays = answers.some(({ length }) => length !== 1);
  const shape = isRays ? { aspect: 0.4, most: 120 } : { most: 30 };
  const { at, width, height } = cells(cover(surface, mark), answers.length, shape);
  const radius = Math.min(5, height / 3.6);
  for (const [index, labels] of answers.slice(0, shown).entries()) {
    const [[x, y], arm] = [middle(at(index)), isRays ? 0.32 * width : 0];
    if (isRays) {
      surface
        .rounded([x - arm, y - 0.7, x + arm, y + 0.7], 0)
        .fill(labels.length ? "accent" : "line");
      if (labels.length) surface.trace([diamond([x, y], radius)]).fill("ink");
    }
    for (const [end, label] of labels.entries()) {
      drawAnswer(surface, [x + (end ? arm : -arm), y], label, radius);
    }
  }
}

/** Each pair once, below the diagonal, in the colours of both. @param {Surface} surface @param {MarkOf<"pairs">} mark */
export function drawPairs(surface, mark) {
  const { classes, pairs } = mark;
  const grid = cells(cover(surface, mark), classes * classes, { columns: classes, most: 90 });
  /** The first column and the last row hold the names. @type {(row: number, column: number) => import("../../types.js").Box} */
  const cell = (row, column) => inset(grid.at(row * classes + column), grid.width > 12 ? 1.5 : 0.3);
  const hasWords = !isSmall(surface) && grid.width >= 16;
  const counts = new Map(pairs.map(([low, high, times]) => [low * classes + high, times]));
  for (let high = 1; high < classes; high++) {
    for (let low = 0; low < high; low++) {
      const [box, times] = [cell(high - 1, low + 1), counts.get(low * classes + high)];
      const [left, top, right, bottom] = box;
      if (!times) surface.rounded(box, 0).stroke({ tone: "muted", dash: [2, 3], opacity: 0.5 });
      for (const [label, x, y] of times
        ? [
            [high, left, top],
            [low, right, bottom],
          ]
        : []) {
        surface
          .trace([
            [
              [x, y],
              [right, top],
              [left, bottom],
            ],
          ])
          .fill(labelTone(label), 0.35);
      }
      const type = { tone: "ink", size: grid.width > 44 ? 18 : 12 };
      if (times && hasWords) fitted(surface, count(times), middle(box), grid.width - 3, type);
    }
  }
  for (let label = 0; hasWords && label < classes; label++) {
    const name =
      surface.names?.[label] ?? (grid.width > 56 ? labelName(label, classes) : String(label));
    const type = { tone: `${labelTone(label)}-text`, size: 15, bold: true };
    const lift = Math.max(0, grid.width / 2 - 16);
    if (label) surface.text(name, middle(cell(label - 1, 0)), type);
    if (label + 1 === classes) continue;
    const [x, y] = middle(cell(classes - 1, label + 1));
    surface.text(name, [x, y - lift], type);
  }
}

/** @param {Surface} surface @param {MarkOf<"vectors">} mark */
export function drawVectors(surface, mark) {
  const { names, rows } = mark;
  const [left, top, right, bottom] = cover(surface, mark);
  const label = isSmall(surface) ? 0 : 18;
  const tall = Math.min(220, (bottom - top - label) / rows.length);
  const wide = Math.min(70, (right - left) / names.length);
  const [x, y] = [
    (left + right - wide * names.length) / 2,
    (top + bottom + label - tall * rows.length) / 2,
  ];
  for (const [column, name] of label ? names.entries() : []) {
    fitted(surface, name, [x + (column + 0.5) * wide, y - 9], wide, { tone: "ink", size: 13 });
  }
  for (const [row, { name, values }] of rows.entries()) {
    const head = label && name && tall > 40 ? 12 : 0;
    const axis = y + (row + 0.5) * tall + head / 2;
    const hasNumbers = label > 0 && rows.length === 1;
    const reach = (tall - head) / 2 - (hasNumbers ? 20 : 4);
    const largest = Math.max(...values.map((value = 0) => Math.abs(value)));
    surface.rounded([x, axis - 0.5, x + wide * names.length, axis + 0.5], 0).fill("muted", 0.6);
    if (head) surface.text(name, [x, y + row * tall + 8], { tone: "muted", align: "left" });
    for (const [column, value] of values.entries()) {
      const centre = x + (column + 0.5) * wide;
      if (value === undefined) {
        if (label) surface.text("?", [centre, axis - 10], { tone: "muted", size: 13 });
        continue;
      }
      const end = axis - (reach * value) / largest;
      const [from, to] = [Math.min(axis, end), Math.max(axis, end)];
      surface.rounded([centre - 0.3 * wide, from, centre + 0.3 * wide, to], 0).fill("accent", 0.8);
      const place = end + (value < 0 ? 10 : -10);
      if (hasNumbers) fitted(surface, decimal(value), [centre, place], wide, { tone: "ink" });
    }
  }
}
