/** "Reproduce the paper": both attacks, live, beside the published figures. */
/** @import { Task } from "../../types.js" */
/** @import { Attack } from "./card.js" */
/** @import { CsvRow } from "./controls.js" */
/** @import { Published } from "./published.js" */

import { box, make, note } from "../../lib/dom.js";
import { addressOf } from "../../victim/examples.js";
import { freshSeed } from "../../wasm/hardlabel.js";
import { ATTACKS, Card } from "./card.js";
import { Controls } from "./controls.js";
import { MNIST, RANDOM } from "./published.js";
import "./lab.css";

const WORDS = [
  "Both attacks run here, in your browser, beside the figures that Chen et al. published in " +
    "“Hard-Label Cryptanalytic Extraction of Neural Network Models” (ASIACRYPT 2024). The paper " +
    "gives no time for each victim, only that every attack ends within several hours on one core.",
  "These victims are ours, not the authors’. They have the same shapes and meet the paper’s " +
    "conditions, and each is attacked at the finest precision that the paper reports for it. " +
    "Error is the largest difference in any weight or bias, in the paper’s scaling. Our question " +
    "counts include verification.",
];

const COLUMNS = [
  ["victim", "shape", "precision", "seed", "attack", "outcome", "queries", "max_parameter_error"],
  ["seconds", "published_log2_queries", "published_log2_max_parameter_error", "reason"],
].flat();

const attacks = /** @type {Attack[]} */ (Object.keys(ATTACKS));

/** @param {Published} published @param {Attack} attack @param {number} seed @returns {Task} */
function trialOf({ shape, example, precision }, attack, seed) {
  const source = example ? { example } : { random: { shape, seed, conditions: true } };
  return { source, settings: { attack, precision, seed }, address: addressOf(source) };
}

/** @param {Card} card @returns {CsvRow[]} */
function csvRows({ published: { name, shape, precision, log2Queries, log2Error }, runs }) {
  return Object.entries(runs).map(([attack, { seed, status }]) => {
    const { outcome, queries, audit, seconds, reason } =
      status.state === "done" ? status.measurement : {};
    const ours = [outcome ?? status.state, queries, audit?.parameterError, seconds?.toFixed(4)];
    const why = status.state === "error" ? status.message : reason;
    return [name, shape, precision, seed, attack, ...ours, log2Queries, log2Error, why];
  });
}

/** The content of the section. @returns {HTMLElement[]} */
export function build() {
  /** @type {Card[]} */
  const cards = [];
  const csv = () => [COLUMNS, ...cards.flatMap(csvRows)];
  const controls = new Controls("reproduce-the-paper.csv", csv);

  /** @param {Card[]} chosen */
  const run = (chosen) => {
    const seed = freshSeed();
    const jobs = chosen.flatMap((card) => attacks.map((attack) => ({ card, attack })));
    controls.run(
      jobs.map(({ card, attack }) => trialOf(card.published, attack, seed)),
      (index, status) => jobs[index].card.show(jobs[index].attack, seed, status),
    );
  };

  /** @param {string} title @param {string} remark @param {Published[]} rows */
  const group = (title, remark, rows) => {
    const elements = rows.map((published) => {
      const starter = controls.starter("Run", () => run([card]));
      /** @type {Card} */
      const card = new Card(published, starter);
      cards.push(card);
      return card.element;
    });
    return [make("h3", {}, title), note(remark), box("lab-cards", ...elements)];
  };

  const all = controls.starter("Run all", () => run(cards));
  all.className = "primary";
  controls.element.prepend(all);
  return [
    ...WORDS.map((words) => make("p", {}, words)),
    controls.element,
    ...group("Random victims", "The shapes of Table 1. Every run draws fresh weights.", RANDOM),
    ...group(
      "MNIST victims, 784-2-1",
      "The digit pairs of Table 2, trained by this project on images by LeCun, Cortes and Burges.",
      MNIST,
    ),
  ];
}
