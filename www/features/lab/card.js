/** @import { Published } from "./published.js" */
/** @import { Status } from "./types.js" */

import { box, inlineNote, make } from "../../lib/dom.js";
import { decimal, scientific } from "../../text/format.js";
import { count, sentences, textOf } from "../../text/say.js";
import { table } from "../../widgets/table.js";
import { isRecovered } from "./controls.js";
import { victimName } from "./published.js";
import { say } from "./text.js";

export const ATTACKS = /** @type {const} */ (["paper", "walk"]);

/** @typedef {(typeof ATTACKS)[number]} Attack */

/** @param {number} seconds */
const duration = (seconds) =>
  seconds < 1
    ? say("lab.milliseconds", { value: Math.max(1, Math.round(seconds * 1000)) })
    : say("lab.seconds", { seconds: decimal(seconds, 1) });

/** @param {number} ratio The published queries over ours. */
const saving = (ratio) =>
  ratio >= 1
    ? say("lab.fewer", { ratio: decimal(ratio, ratio < 10 ? 1 : 0) })
    : say("lab.more", { ratio: decimal(1 / ratio, 1) });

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
    const [{ log2Queries, log2Error }, name] = [published, victimName(published)];
    run.ariaLabel = say("lab.run-named", { name });
    const heads = [say("lab.attack"), say("lab.questions"), say("lab.error"), say("lab.time")];
    // The paper rounds its exponents, so three digits are all that it tells.
    const queries = count(Number((2 ** log2Queries).toPrecision(3)));
    const theirs = cellsOf([say("lab.published")], [queries], [scientific(2 ** log2Error)], ["–"]);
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
    this.#note.textContent = status
      ? say("lab.precision-seed", { precision: String(precision), seed: String(seed) })
      : say("lab.precision", { precision: String(precision) });
    let [word, problem] = [say(status ? `lab.state-${status.state}` : "lab.not-run"), ""];
    /** @type {(Node | string)[][]} */
    let cells = [[], [], []];
    if (status?.state === "running") cells[0] = [count(status.queries)];
    if (status?.state === "error") problem = status.message;
    if (status?.state === "done") {
      const { outcome, reasons, queries, audit, seconds } = status.measurement;
      word = say(`lab.outcome-${outcome}`);
      problem = isRecovered(status) ? "" : sentences(...reasons.map(textOf));
      // Stopping early saves queries too, so a failure gets no credit for it.
      cells = [
        stacked(count(queries), problem ? "" : saving(2 ** log2Queries / queries)),
        [audit?.parameterError == null ? "–" : scientific(audit.parameterError)],
        [duration(seconds)],
      ];
    }
    this.#rows[attack].className = problem ? "missed" : (status?.state ?? "");
    this.#rows[attack].replaceChildren(
      ...cellsOf(stacked(say(`page.attack-${attack}`), word), ...cells),
    );
    this.#problems[attack].textContent = problem && `${say(`page.attack-${attack}`)}: ${problem}`;
  }
}
