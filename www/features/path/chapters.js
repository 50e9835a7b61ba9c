/** The path. A chapter's words are `path.ID-title`, `-text`, `-task` and `-picture` in the catalogue. */
/** @import { Term } from "../../widgets/terms.js" */
/** @import { Stage } from "./stage.js" */

import { bends } from "./bends.js";
import { budget } from "./budget.js";
import { defend } from "./defend.js";
import { digits } from "./digits.js";
import { fiveSteps } from "./five-steps.js";
import { folds } from "./folds.js";
import { halving } from "./halving.js";
import { loan } from "./loan.js";
import { neuron } from "./neuron.js";
import { parallel } from "./parallel.js";
import { twins } from "./twins.js";

/**
 * @typedef {object} Chapter
 * @property {string} id `?read=` names it, so it never changes.
 * @property {Term[]} terms Those that it introduces. No earlier chapter may use them.
 * @property {(stage: Stage) => unknown} show Fills the stage with a picture and something to do.
 * @property {string[]} [formerly] Other names that released links have for it.
 */

/** @type {Chapter[]} */
export const CHAPTERS = [
  { id: "why", terms: ["weight", "question", "label", "copy", "victim"], show: loan },
  { id: "neuron", terms: ["network", "neuron", "bias", "activation"], show: neuron },
  { id: "landscape", terms: ["score", "boundary"], show: folds },
  { id: "halving", terms: ["bisection"], show: halving, formerly: ["labels"] },
  { id: "bends", terms: ["piece", "bend", "walk"], show: bends, formerly: ["walk"] },
  { id: "pieces", terms: [], show: parallel, formerly: ["patterns"] },
  { id: "five-steps", terms: [], show: fiveSteps, formerly: ["limits"] },
  {
    id: "many-inputs",
    terms: ["slice", "layer"],
    show: digits,
    formerly: ["three-inputs", "layers", "classes"],
  },
  { id: "open", terms: [], show: twins },
  { id: "cost", terms: [], show: budget, formerly: ["papers"] },
  { id: "defences", terms: [], show: defend },
];

/** An unknown name opens the first. @param {string} [name] */
export const chapterNamed = (name = "") =>
  CHAPTERS.find(({ id, formerly }) => id === name || formerly?.includes(name)) ?? CHAPTERS[0];
