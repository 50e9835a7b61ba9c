/** @import { Published } from "./published.js" */
/** @import { Status } from "./types.js" */

import { box, inlineNote, make } from "../../lib/dom.js";
import { decimal, inPageWords, scientific } from "../../text/format.js";
import { count } from "../../text/say.js";
import { table } from "../../widgets/table.js";
import { isRecovered } from "./controls.js";

export const ATTACKS = { paper: "Paper’s attack", walk: "Boundary walk" };
const OUTCOMES = {
  equivalent: "equivalent",
  "same-labels": "same labels",
  partial: "only partial",
  failed: "failed",
};

/** @typedef {keyof typeof ATTACKS} Attack */

/** @param {number} seconds */
const duration = (seconds) =>
  seconds < 1 ? `${Math.max(1, Math.round(seconds * 1000))} ms` : `${decimal(seconds, 1)} s`;

/** @param {number} ratio The published queries over ours. */
const saving = (ratio) =>
  ratio >= 1 ? `${decimal(ratio, ratio < 10 ? 1 : 0)}× fewer` : `${decimal(1 / ratio, 1)}× more`;

/** @param {string} text @param {string} remark */
const stacked = (text, remark) => [text, make("small", {}, remark)];

/** @param {(Node | string)[]} head @param {(Node | string)[][]} cells */
const cellsOf = (head, ...cells) => [
  make("th", { scope: "row" }, ...head),
  ...cells.map((content) => make("td", {}, ...content)),
];

/** One victim: the published figures, and a row for each attack. */
export class Card {
  /** The last run of each attack. @type {Partial<Record<Attack, { seed: number, status: Status }>>} */
  runs = {};
  /** @type {Card["runs"]} */
  #ended = {};
  #rows = { paper: make("tr"), walk: make("tr") };
  #note = inlineNote();
  #problems = { paper: make("p"), walk: make("p") };

  /** @param {Published} published @param {HTMLButtonElement} run */
  constructor(published, run) {
    this.published = published;
    const { name, log2Queries, log2Error } = published;
    run.ariaLabel = `Run ${name}`;
    const heads = ["Attack", "Questions", "Error", "Time"];
    // The paper rounds its exponents, so three digits are all that it tells.
    const queries = count(Number((2 ** log2Queries).toPrecision(3)));
    const theirs = cellsOf(["Published"], [queries], [scientific(2 ** log2Error)], ["–"]);
    const rows = [make("tr", {}, ...theirs), ...Object.values(this.#rows)];
    const header = make("header", {}, make("h4", {}, name), this.#note, run);
    const problems = Object.values(this.#problems);
    this.element = box("lab-card", header, table(heads, rows, { ariaLabel: name }), ...problems);
    this.#draw("paper");
    this.#draw("walk");
  }

  /** @param {Attack} attack @param {number} seed @param {Status} status */
  show(attack, seed, status) {
    if (status.state === "done" || status.state === "error") this.#ended[attack] = { seed, status };
    // A run that is cancelled leaves the last result standing.
    this.runs[attack] = (status.state === "cancelled" && this.#ended[attack]) || { seed, status };
    this.#draw(attack);
  }

  /** @param {Attack} attack */
  #draw(attack) {
    const { seed, status } = this.runs[attack] ?? {};
    const { precision, log2Queries } = this.published;
    this.#note.textContent = `precision ${precision}${status ? `, seed ${seed}` : ""}`;
    let [word, problem] = [status?.state ?? "not run", ""];
    /** @type {(Node | string)[][]} */
    let cells = [[], [], []];
    if (status?.state === "running") cells[0] = [count(status.queries)];
    if (status?.state === "error") problem = status.message;
    if (status?.state === "done") {
      const { outcome, reason, queries, audit, seconds } = status.measurement;
      word = OUTCOMES[outcome];
      problem = isRecovered(status) ? "" : inPageWords(reason);
      // Stopping early saves queries too, so a failure gets no credit for it.
      cells = [
        stacked(count(queries), problem ? "" : saving(2 ** log2Queries / queries)),
        [audit?.parameterError == null ? "–" : scientific(audit.parameterError)],
        [duration(seconds)],
      ];
    }
    this.#rows[attack].className = problem ? "missed" : (status?.state ?? "");
    this.#rows[attack].replaceChildren(...cellsOf(stacked(ATTACKS[attack], word), ...cells));
    this.#problems[attack].textContent = problem && `${ATTACKS[attack]}: ${problem}`;
  }
}
