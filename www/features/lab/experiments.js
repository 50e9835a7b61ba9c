/** "Experiments": both attacks over a range of victims and seeds, plotted as they end. */
/** @import { Attack } from "./card.js" */
/** @import { CsvRow } from "./controls.js" */
/** @import { Group, Sample } from "./series.js" */
/** @import { Sweep } from "./sweeps.js" */
/** @import { Status } from "./types.js" */

import { box, details, make, note } from "../../lib/dom.js";
import { decimal, scientific } from "../../text/format.js";
import { count, sentences, textOf } from "../../text/say.js";
import { table } from "../../widgets/table.js";
import { ATTACKS } from "./card.js";
import { Controls, isRecovered } from "./controls.js";
import { markerKey, plot, tickText } from "./plot.js";
import { groupsOf, hasEnded, slopeOf } from "./series.js";
import STORED from "./stored.json";
import { SWEEPS, samplesOf, trialOf, USUAL_SEEDS } from "./sweeps.js";
import { say } from "./text.js";
import "./lab.css";
import "./plot.css";

const SEED_COUNTS = [1, 3, 10, 30];

const COLUMNS = [
  ["shape", "precision", "seed", "paper_conditions", "attack", "outcome", "queries"],
  ["max_parameter_error", "seconds", "reason"],
].flat();

/** @param {Status} status */
function reasonOf(status) {
  if (status.state === "error") return status.message;
  return status.state === "done" ? sentences(...status.measurement.reasons.map(textOf)) : undefined;
}

/** @param {Sweep} sweep @param {[Attack, Group[]][]} series */
function tableOf({ id, up, values, keepsMisses }, series) {
  /** @param {number} value */
  const figure = (value) => (up === "queries" ? count(Math.round(value)) : scientific(value));
  /** @param {Group} group */
  const cell = ({ median, runs, misses }) =>
    make(
      "td",
      {},
      median ? figure(median) : "–",
      make(
        "small",
        {},
        say(runs ? "lab.recovered-of-runs" : "lab.not-run", { recovered: runs - misses, runs }),
      ),
    );
  const heads = [
    say(`lab.across-${id}`),
    ...series.map(([attack]) => say(`page.attack-${attack}`)),
  ];
  const rows = values.map((value, index) => [
    tickText(value),
    ...series.map(([, groups]) => cell(groups[index])),
  ]);
  const caption = say(keepsMisses ? "lab.median-error" : "lab.median-questions");
  return table(heads, rows, {
    ariaLabel: say(`lab.title-${id}`),
    caption: make("caption", {}, caption),
  });
}

/** Each way of falling short once, with an instance. @param {Sample[]} samples */
function reasonsOf(samples) {
  /** @type {Map<string, { text: string, runs: number }>} */
  const kinds = new Map();
  for (const { attack, status } of samples.filter(hasEnded)) {
    if (isRecovered(status)) continue;
    const text = `${say(`page.attack-${attack}`)}: ${reasonOf(status)}`;
    const { outcome, stop } = status.state === "done" ? status.measurement : {};
    const key = [attack, outcome, stop].join();
    kinds.set(key, { text, runs: (kinds.get(key)?.runs ?? 0) + 1 });
  }
  return [...kinds.values()].map(({ text, runs }) =>
    make("li", {}, runs > 1 ? say("lab.runs-like-this", { count: runs, text }) : text),
  );
}

/** @param {Sweep} sweep @param {[Attack, Group[]][]} series */
function findingOf({ id }, series) {
  const slopes = series.flatMap(([attack, groups]) => {
    const slope = slopeOf(groups);
    return slope === undefined ? [] : [`${say(`page.attack-${attack}`)} ${decimal(slope)}`];
  });
  return slopes.length
    ? sentences(
        say("lab.slope-through-medians", { slopes: slopes.join(", ") }),
        say(`lab.slope-${id}`),
      )
    : "";
}

/** @param {Sweep} sweep @param {() => { seeds: number, conditions: boolean }} options */
function experiment(sweep, options) {
  let samples = /** @type {Record<string, Sample[]>} */ (STORED)[sweep.id];
  const origin = make(
    "p",
    { className: "stored" },
    say("lab.stored-results", { victims: USUAL_SEEDS }),
  );
  let conditions = true;
  /** @param {Sample} sample @returns {CsvRow} */
  const csvRow = ({ attack, value, seed, status }) => {
    const { shape, precision } = sweep.setUp(value);
    const { outcome, queries, audit, seconds } = status.state === "done" ? status.measurement : {};
    const ours = [outcome ?? status.state, queries, audit?.parameterError, seconds?.toFixed(4)];
    return [shape, precision, seed, String(conditions), attack, ...ours, reasonOf(status)];
  };
  const controls = new Controls(`${sweep.id}.csv`, () => [COLUMNS, ...samples.map(csvRow)]);
  const [chart, numbers] = [box("plot"), make("div")];
  const finding = make("p", { className: "finding" });

  const show = () => {
    /** @type {[Attack, Group[]][]} */
    const series = ATTACKS.map((attack) => [attack, groupsOf(sweep, samples, attack)]);
    if (chart.clientWidth) chart.replaceChildren(plot(sweep, series, chart.clientWidth));
    numbers.replaceChildren(tableOf(sweep, series), make("ul", {}, ...reasonsOf(samples)));
    finding.textContent = findingOf(sweep, series);
  };
  new ResizeObserver(show).observe(chart);

  const starter = controls.starter(say("lab.run"), () => {
    const { seeds } = options();
    ({ conditions } = options());
    samples = samplesOf(sweep, seeds);
    const trials = samples.map((sample) => trialOf(sweep, sample, conditions));
    origin.remove();
    show();
    controls.run(trials, (index, status) => {
      samples[index].status = status;
      if (hasEnded(samples[index])) show();
    });
  });
  Object.assign(starter, {
    className: "primary",
    ariaLabel: say("lab.run-named", { name: say(`lab.title-${sweep.id}`) }),
  });
  controls.element.prepend(starter);

  const keys = ATTACKS.map((attack) =>
    make("span", {}, markerKey(attack), say(`page.attack-${attack}`)),
  );
  return make(
    "div",
    { id: sweep.id, className: "lab-card experiment" },
    make("h3", {}, say(`lab.title-${sweep.id}`)),
    note(say(`lab.remark-${sweep.id}`)),
    controls.element,
    origin,
    chart,
    make("p", { className: "keys" }, ...keys, make("span", {}, say("lab.hollow-not-recovered"))),
    finding,
    details(say("lab.table-and-reasons"), numbers),
  );
}

/** The content of the section. @returns {HTMLElement[]} */
export function build() {
  const choices = SEED_COUNTS.map((n) => make("option", { selected: n === USUAL_SEEDS }, `${n}`));
  const seeds = make("select", {}, ...choices);
  const conditions = make("input", { type: "checkbox", checked: true });
  const options = () => ({ seeds: Number(seeds.value), conditions: conditions.checked });
  return [
    make("p", {}, say("lab.experiments-introduction")),
    make(
      "p",
      { className: "lab-options" },
      make("label", {}, say("lab.victims-for-each-point"), seeds),
      make("label", {}, conditions, say("lab.only-victims-within-paper")),
    ),
    box("lab-cards", ...SWEEPS.map((sweep) => experiment(sweep, options))),
  ];
}
