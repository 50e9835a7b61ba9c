/** "Experiments": both attacks over a range of victims and seeds, plotted as they end. */
/** @import { Attack } from "./card.js" */
/** @import { CsvRow } from "./controls.js" */
/** @import { Group, Sample } from "./series.js" */
/** @import { Sweep } from "./sweeps.js" */
/** @import { Status } from "./types.js" */

import { box, details, make, note } from "../../lib/dom.js";
import { decimal, plural, scientific } from "../../text/format.js";
import { count } from "../../text/say.js";
import { table } from "../../widgets/table.js";
import { ATTACKS } from "./card.js";
import { Controls, isRecovered } from "./controls.js";
import { markerKey, plot, tickText } from "./plot.js";
import { groupsOf, hasEnded, slopeOf } from "./series.js";
import STORED from "./stored.json";
import { SWEEPS, samplesOf, trialOf, USUAL_SEEDS } from "./sweeps.js";
import "./lab.css";
import "./plot.css";

const WORDS =
  "Every marker is one attack on a random victim. Both attacks get the same " +
  "victims, from seeds 1, 2, 3 and so on. Lines join the medians, and both axes are " +
  "logarithmic. A run that fails, is refused or ends only partial counts as not recovered.";

const STORED_WORDS = `Stored results, for ${USUAL_SEEDS} victims within the paper’s conditions at each point. Run repeats them here in your browser.`;

const SEED_COUNTS = [1, 3, 10, 30];

const COLUMNS = [
  ["shape", "precision", "seed", "paper_conditions", "attack", "outcome", "queries"],
  ["max_parameter_error", "seconds", "reason"],
].flat();

const attacks = /** @type {Attack[]} */ (Object.keys(ATTACKS));

/** @param {Status} status */
function reasonOf(status) {
  if (status.state === "error") return status.message;
  return status.state === "done" ? status.measurement.reason : undefined;
}

/** @param {Sweep} sweep @param {[Attack, Group[]][]} series */
function tableOf({ title, across, up, values, keepsMisses }, series) {
  /** @param {number} value */
  const figure = (value) => (up === "queries" ? count(Math.round(value)) : scientific(value));
  /** @param {Group} group */
  const cell = ({ median, runs, misses }) =>
    make(
      "td",
      {},
      median ? figure(median) : "–",
      make("small", {}, runs ? `${runs - misses} of ${runs} recovered` : "not run"),
    );
  const heads = [across, ...series.map(([attack]) => ATTACKS[attack])];
  const rows = values.map((value, index) => [
    tickText(value),
    ...series.map(([, groups]) => cell(groups[index])),
  ]);
  const caption = keepsMisses
    ? "Median error of the runs that gave a network"
    : "Median questions of the runs that recovered the victim";
  return table(heads, rows, { ariaLabel: title, caption: make("caption", {}, caption) });
}

/** Each way of falling short once, with an instance. @param {Sample[]} samples */
function reasonsOf(samples) {
  /** @type {Map<string, { text: string, runs: number }>} */
  const kinds = new Map();
  for (const { attack, status } of samples.filter(hasEnded)) {
    if (isRecovered(status)) continue;
    const text = `${ATTACKS[attack]}: ${reasonOf(status)}`;
    const { outcome, stop } = status.state === "done" ? status.measurement : {};
    const key = [attack, outcome, stop].join();
    kinds.set(key, { text, runs: (kinds.get(key)?.runs ?? 0) + 1 });
  }
  return [...kinds.values()].map(({ text, runs }) =>
    make("li", {}, runs > 1 ? `${text} (${plural(runs, "run")} like this)` : text),
  );
}

/** @param {Sweep} sweep @param {[Attack, Group[]][]} series */
function findingOf({ across, up }, series) {
  const slopes = series.flatMap(([attack, groups]) => {
    const slope = slopeOf(groups);
    return slope === undefined ? [] : [`${ATTACKS[attack]} ${decimal(slope)}`];
  });
  const meaning = `A slope of 1 means ${up.toLowerCase()} in proportion to ${across.toLowerCase()}.`;
  return slopes.length ? `Slope through the medians: ${slopes.join(", ")}. ${meaning}` : "";
}

/** @param {Sweep} sweep @param {() => { seeds: number, conditions: boolean }} options */
function experiment(sweep, options) {
  let samples = /** @type {Record<string, Sample[]>} */ (STORED)[sweep.id];
  const origin = make("p", { className: "stored" }, STORED_WORDS);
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
    const series = attacks.map((attack) => [attack, groupsOf(sweep, samples, attack)]);
    if (chart.clientWidth) chart.replaceChildren(plot(sweep, series, chart.clientWidth));
    numbers.replaceChildren(tableOf(sweep, series), make("ul", {}, ...reasonsOf(samples)));
    finding.textContent = findingOf(sweep, series);
  };
  new ResizeObserver(show).observe(chart);

  const starter = controls.starter("Run", () => {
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
  Object.assign(starter, { className: "primary", ariaLabel: `Run ${sweep.title}` });
  controls.element.prepend(starter);

  const keys = attacks.map((attack) => make("span", {}, markerKey(attack), ATTACKS[attack]));
  return make(
    "div",
    { id: sweep.id, className: "lab-card experiment" },
    make("h3", {}, sweep.title),
    note(sweep.remark),
    controls.element,
    origin,
    chart,
    make("p", { className: "keys" }, ...keys, make("span", {}, "Hollow: not recovered")),
    finding,
    details("Table, and why runs fell short", numbers),
  );
}

/** The content of the section. @returns {HTMLElement[]} */
export function build() {
  const choices = SEED_COUNTS.map((n) => make("option", { selected: n === USUAL_SEEDS }, `${n}`));
  const seeds = make("select", {}, ...choices);
  const conditions = make("input", { type: "checkbox", checked: true });
  const options = () => ({ seeds: Number(seeds.value), conditions: conditions.checked });
  return [
    make("p", {}, WORDS),
    make(
      "p",
      { className: "lab-options" },
      make("label", {}, "Victims for each point", seeds),
      make("label", {}, conditions, "Only victims within the paper’s conditions"),
    ),
    box("lab-cards", ...SWEEPS.map((sweep) => experiment(sweep, options))),
  ];
}
