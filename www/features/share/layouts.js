/** Where the parts of a clip or a figure lie, in CSS pixels. All are even, so that 1.5× is whole. */
/** @import { Panel } from "../../state/state.js" */

import { PANELS } from "../../render/stage.js";

/** @typedef {[x: number, y: number, width: number, height: number]} Rect */

/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {Rect} title
 * @property {Rect} brand
 * @property {Partial<Record<Panel, Rect>>} panels
 * @property {number} strip The height of a panel's diagram, or 0.
 * @property {Rect} words The caption and the formulas.
 */

const [MARGIN, GAP, TOP, BRAND] = [14, 10, 46, 100];

/** @param {number} width @param {number} height */
const sheet = (width, height) => ({
  width,
  height,
  title: /** @type {Rect} */ ([MARGIN + 2, 2, width - 2 * MARGIN - BRAND, TOP - 2]),
  brand: /** @type {Rect} */ ([width - MARGIN - BRAND, 2, BRAND - 2, TOP - 2]),
});

/** Panels side by side, over the words. @param {Panel[]} panels @param {number} across @param {number} down @param {number} words @returns {Layout} */
function inARow(panels, across, down, words) {
  const width = 2 * MARGIN + panels.length * (across + GAP) - GAP;
  const places = panels.map((panel, at) => [
    panel,
    [MARGIN + at * (across + GAP), TOP, across, down],
  ]);
  return {
    ...sheet(width, TOP + down + GAP + words + 6),
    panels: Object.fromEntries(places),
    strip: 62,
    words: [MARGIN + 2, TOP + down + GAP, width - 2 * MARGIN - 4, words],
  };
}

/** @type {Record<"wide" | "square", Layout>} */
export const CLIPS = {
  wide: inARow(PANELS, 304, 402, 76),
  // The copy lies under the victim, and the words take the fourth place.
  square: {
    ...sheet(720, 720),
    panels: {
      victim: [14, 46, 340, 324],
      attacker: [366, 46, 340, 324],
      recovered: [14, 382, 340, 324],
    },
    strip: 0,
    words: [372, 392, 332, 310],
  },
};

/** @type {Record<Panel | "all", Layout>} */
export const FIGURES = {
  all: inARow(PANELS, 384, 460, 76),
  victim: inARow(["victim"], 572, 540, 104),
  attacker: inARow(["attacker"], 572, 540, 104),
  recovered: inARow(["recovered"], 572, 540, 104),
};
