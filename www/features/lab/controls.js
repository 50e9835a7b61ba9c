/** @import { Task } from "../../types.js" */
/** @import { Status } from "./types.js" */

import { box, download, make } from "../../lib/dom.js";
import { succeeded } from "../../story/verdict.js";
import { runTrials } from "./queue.js";
import { say } from "./text.js";

/** @typedef {(string | number | null | undefined)[]} CsvRow */

/** @param {CsvRow[number]} value */
function csvCell(value) {
  const text = String(value ?? "");
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {string} fileName @param {CsvRow[]} rows */
export function downloadCsv(fileName, rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\n`);
  download(fileName, new Blob(lines, { type: "text/csv" }));
}

/** @param {Status} status */
export const isRecovered = (status) => status.state === "done" && succeeded(status.measurement);

/** Progress, Cancel and Export CSV for one experiment, which runs one list of trials at a time. */
export class Controls {
  element = box("lab-controls");
  /** @type {HTMLButtonElement[]} */
  #starters = [];
  #cancel = make("button", { type: "button", hidden: true }, say("lab.cancel"));
  #export = make("button", { type: "button", disabled: true }, say("lab.export-csv"));
  #progress = make("progress", { value: 0, ariaLabel: say("lab.runs-finished") });
  #summary = make("span", { className: "note", role: "status" });

  /** @param {string} fileName @param {() => CsvRow[]} table What to export, the header first. */
  constructor(fileName, table) {
    this.#export.onclick = () => downloadCsv(fileName, table());
    this.element.append(this.#cancel, this.#export, this.#progress, this.#summary);
  }

  /** A button that is disabled while trials run. @param {string} text @param {() => void} onclick */
  starter(text, onclick) {
    const button = make("button", { type: "button", onclick }, text);
    this.#starters.push(button);
    return button;
  }

  /** @param {Task[]} trials @param {(index: number, status: Status) => void} report */
  async run(trials, report) {
    const [stop, starter] = [new AbortController(), document.activeElement];
    const tally = { ended: 0, recovered: 0 };
    const summarise = () => {
      const { ended, recovered } = tally;
      this.#progress.value = ended / trials.length;
      this.#summary.textContent = say(stop.signal.aborted ? "lab.tally-cancelled" : "lab.tally", {
        count: trials.length,
        ended,
        recovered,
        missed: ended - recovered,
      });
    };
    /** @type {typeof report} */
    const count = (index, status) => {
      report(index, status);
      if (status.state !== "done" && status.state !== "error") return;
      tally.ended += 1;
      tally.recovered += Number(isRecovered(status));
      summarise();
    };
    this.#cancel.onclick = () => stop.abort();
    this.#export.disabled = false;
    this.#setBusy(true);
    // A disabled button would drop the keyboard's place.
    this.#cancel.focus({ preventScroll: true });
    summarise();
    await runTrials(trials, count, stop.signal);
    summarise();
    const onCancel = document.activeElement === this.#cancel;
    this.#setBusy(false);
    if (onCancel && starter instanceof HTMLElement) starter.focus({ preventScroll: true });
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    this.#cancel.hidden = !busy;
    for (const button of this.#starters) button.disabled = busy;
  }
}
