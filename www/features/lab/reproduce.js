/** "Reproduce the paper": both attacks, live, beside the published figures. */
/** @import { Task } from "../../types.js" */
/** @import { Attack } from "./card.js" */
/** @import { CsvRow } from "./controls.js" */
/** @import { Published } from "./published.js" */

import { box, make, note } from "../../lib/dom.js";
import { sentences, textOf } from "../../text/say.js";
import { addressOf } from "../../victim/examples.js";
import { freshSeed } from "../../wasm/hardlabel.js";
import { ATTACKS, Card } from "./card.js";
import { Controls } from "./controls.js";
import { MNIST, RANDOM, victimName } from "./published.js";
import { say } from "./text.js";
import "./lab.css";

const introduction = () => [say("lab.reproduce-introduction"), say("lab.victims-are-ours")];

const COLUMNS = [
  ["victim", "shape", "precision", "seed", "attack", "outcome", "queries", "max_parameter_error"],
  ["seconds", "published_log2_queries", "published_log2_max_parameter_error", "reason"],
].flat();

/** @param {Published} published @param {Attack} attack @param {number} seed @returns {Task} */
function trialOf({ shape, example, precision }, attack, seed) {
  const source = example ? { example } : { random: { shape, seed, conditions: true } };
  return { source, settings: { attack, precision, seed }, address: addressOf(source) };
}

/** @param {Card} card @returns {CsvRow[]} */
function csvRows({ published, runs }) {
  const [{ shape, precision, log2Queries, log2Error }, name] = [published, victimName(published)];
  return Object.entries(runs).map(([attack, { seed, status }]) => {
    const {
      outcome,
      queries,
      audit,
      seconds,
      reasons = [],
    } = status.state === "done" ? status.measurement : {};
    const ours = [outcome ?? status.state, queries, audit?.parameterError, seconds?.toFixed(4)];
    const why = status.state === "error" ? status.message : sentences(...reasons.map(textOf));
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
    const jobs = chosen.flatMap((card) => ATTACKS.map((attack) => ({ card, attack })));
    controls.run(
      jobs.map(({ card, attack }) => trialOf(card.published, attack, seed)),
      (index, status) => jobs[index].card.show(jobs[index].attack, seed, status),
    );
  };

  /** @param {string} title @param {string} remark @param {Published[]} rows */
  const group = (title, remark, rows) => {
    const elements = rows.map((published) => {
      const starter = controls.starter(say("lab.run"), () => run([card]));
      /** @type {Card} */
      const card = new Card(published, starter);
      cards.push(card);
      return card.element;
    });
    return [make("h3", {}, title), note(remark), box("lab-cards", ...elements)];
  };

  const all = controls.starter(say("lab.run-all"), () => run(cards));
  all.className = "primary";
  controls.element.prepend(all);
  return [
    ...introduction().map((words) => make("p", {}, words)),
    controls.element,
    ...group(say("lab.random-victims"), say("lab.random-victims-remark"), RANDOM),
    ...group(say("lab.mnist-victims"), say("lab.mnist-victims-remark"), MNIST),
  ];
}
