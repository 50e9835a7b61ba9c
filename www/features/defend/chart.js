/** The plot's panel, with its buttons and its runs as a table. */
/** @import { Scored } from "../../wasm/hardlabel.js" */
/** @import { Level } from "./levels.js" */
/** @import { Curve, Runs } from "./runs.js" */

import { box, button, copy, details, download, make } from "../../lib/dom.js";
import { readPalette } from "../../render/palette.js";
import { lostOf } from "../../story/trade-off.js";
import { percent, scientific } from "../../text/format.js";
import { count } from "../../text/say.js";
import { table } from "../../widgets/table.js";
import { kindsIn, settingOf } from "./kinds.js";
import { plot, svgFile } from "./plot.js";
import { say } from "./text.js";

/** @param {Curve[]} curves */
function tableOf(curves) {
  const rows = curves
    .flatMap(({ points }) => points)
    .map(({ defences, scored }) => [
      kindsIn(defences)
        .map((kind) => settingOf(defences, kind))
        .join(" + "),
      percent(lostOf(scored)),
      percent(scored.gain.agreement),
      scored.gain.parameterError == null ? "–" : scientific(scored.gain.parameterError),
      count(scored.gain.queries),
    ]);
  return table(columns(), rows);
}

export const columns = () => [
  say("defend.your-defences"),
  say("defend.honest-users-lose"),
  say("defend.the-copy-agrees"),
  say("defend.weights-off-by"),
  say("defend.questions"),
];

export class Chart {
  #plot = box("plot");
  #status = make("span", { className: "note", role: "status" });
  #numbers = make("div");
  table = details(say("defend.runs-as-table"), this.#numbers);
  /** @type {Parameters<typeof plot>[0]} */
  #content = { curves: [] };
  #sweep;

  /** @param {{ sweep: () => void, clear: () => void }} actions */
  constructor({ sweep, clear }) {
    this.#sweep = button("", sweep, { className: "primary" });
    const buttons = box(
      "buttons",
      this.#sweep,
      button(say("defend.clear"), clear),
      button(say("defend.save-as-svg"), () => this.#save()),
      button(say("defend.copy-link"), () => this.#copyLink()),
    );
    const header = make("header", {}, make("h3", {}, say("defend.the-trade-off")), this.#status);
    this.element = box("chart", header, this.#plot, buttons);
    new ResizeObserver(() => this.#draw()).observe(this.#plot);
  }

  /** @param {Runs} runs @param {{ current?: Scored, level?: Level, hasDial: boolean }} state */
  show(runs, { current, level, hasDial }) {
    const left = runs.waiting.length;
    this.#content = { curves: runs.curves, bare: runs.known({}), current, level };
    this.#sweep.textContent = say(left ? "defend.stop" : "defend.sweep");
    this.#sweep.disabled = !left && !hasDial;
    this.#status.textContent = left ? say("defend.runs-to-go", { count: left }) : "";
    this.#numbers.replaceChildren(tableOf(this.#content.curves));
    this.#draw();
  }

  #draw() {
    // A plot that outgrows its room must not be what measures that room.
    this.#plot.replaceChildren();
    const { clientWidth, clientHeight } = this.#plot;
    if (clientWidth) this.#plot.append(plot(this.#content, clientWidth, clientHeight));
  }

  /** At one size, whatever the screen's. */
  #save() {
    const drawn = this.#plot.appendChild(plot(this.#content, 560, 420));
    download("trade-off.svg", svgFile(drawn, readPalette(this.#plot)("panel")));
    drawn.remove();
  }

  async #copyLink() {
    const isCopied = await copy(Promise.resolve(location.href)).then(
      () => true,
      () => false,
    );
    this.#status.textContent = say(isCopied ? "defend.link-copied" : "defend.copy-the-address");
  }
}
