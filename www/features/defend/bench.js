/** The mode's screen. Each turn of a dial ends the run before it, and starts the next. */
/** @import { Job, Picture } from "../../types.js" */
/** @import { Defences, Scored } from "../../wasm/hardlabel.js" */
/** @import { Kind } from "./kinds.js" */
/** @import { Level } from "./levels.js" */
/** @import { Point } from "./runs.js" */

import { box, make, note, tint } from "../../lib/dom.js";
import { messageOf } from "../../text/errors.js";
import { sentences, textOf } from "../../text/say.js";
import { exampleOf } from "../../victim/examples.js";
import { planeOf } from "../../worker/defending.js";
import { addressOf, storyOf } from "./address.js";
import { Chart } from "./chart.js";
import { dials } from "./dials.js";
import { kindsIn, NAMES, nameOf, sweepOf, toneOf, turned, written } from "./kinds.js";
import { panels } from "./panels.js";
import { Runs } from "./runs.js";
import { say } from "./text.js";
import { attackOf, findingOf, weightsOf } from "./words.js";

/** The idea of a defence, and whose it is. @param {Kind} kind */
const cardOf = (kind) => [
  make(
    "p",
    {},
    tint(make("strong", {}, nameOf(kind)), toneOf(kind)),
    " ",
    textOf({ key: `defend.${kind}-idea` }),
  ),
  note(textOf({ key: `defend.${kind}-source` })),
];

export class Bench {
  /** @type {Defences} */
  defences = {};
  /** The defence that was last touched. @type {Kind | undefined} */
  #dial;
  /** @type {{ runs: Runs, plane: Promise<Picture>, bare: Promise<Scored> }} */
  #victim = /** @type {never} */ (undefined);
  #stops = {
    victim: new AbortController(),
    run: new AbortController(),
    plot: new AbortController(),
  };
  #panels = panels((error) => this.complain(error));
  #chart = new Chart({ sweep: () => this.#sweep(), clear: () => this.#clear() });
  #caption = make("p", { id: "caption", ariaLive: "polite" });
  #alert = make("p", { role: "alert" });
  #attack = make("p");
  #plane = make("span");
  #card = box("idea");
  #story = make("a", { hidden: true }, say("defend.watch-the-walk"));
  #dials;
  #level;
  #judge;

  /**
   * @param {HTMLElement} chooser Stands above the dials.
   * @param {Level} [level]
   * @param {(scored?: Scored) => void} [judge] Hears of the scores on screen, or that there are none.
   */
  constructor(chooser, level, judge) {
    this.#level = level;
    this.#judge = judge;
    this.#dials = dials(level?.kinds ?? NAMES, (kind, value) => this.#turn(kind, value));
    const warning = make(
      "p",
      {},
      make("strong", {}, say("defend.no-proof")),
      " ",
      say("defend.two-attacks"),
    );
    this.element = box(
      "bench",
      this.#panels.element,
      box("options", chooser, this.#dials.element),
      box("finding", this.#alert, this.#caption, this.#attack, this.#story),
      this.#card,
      this.#chart.element,
      box("caveats", warning, note(say("defend.how-to-read"), " ", this.#plane), this.#chart.table),
    );
  }

  /** Turns to a victim, with its job's defences on. @param {Job} job @param {Point[]} [points] */
  open(job, points = []) {
    const signal = this.#renew("victim");
    const runs = new Runs(job);
    this.defences = job.settings.defences ?? {};
    const own = points.find(({ defences }) => written(defences) === written(this.defences));
    const on = kindsIn(this.defences);
    this.#dial = on.find((kind) => kind === (own?.dial ?? this.#dial)) ?? on.at(-1);
    this.#panels.pictures.clear();
    this.#panels.show();
    const plane = planeOf(job, signal).then(({ picture }) => {
      this.#panels.pictures.open(picture, job.frame, exampleOf(job.source)?.labels);
      this.#plane.textContent = picture.kind === "whole" ? "" : textOf(picture.description);
      return picture;
    });
    this.#victim = { runs, plane, bare: runs.score({}, signal) };
    runs.add(points);
    this.#run();
    this.#fill();
  }

  /** @param {unknown} error */
  complain(error) {
    this.#alert.textContent = say("page.did-not-work", { cause: messageOf(error) });
  }

  /** @param {"victim" | "run" | "plot"} work */
  #renew(work) {
    this.#stops[work].abort();
    this.#stops[work] = new AbortController();
    return this.#stops[work].signal;
  }

  /** @param {Kind} kind @param {number | boolean} value */
  #turn(kind, value) {
    this.defences = turned(this.defences, kind, value);
    this.#dial = value ? kind : kindsIn(this.defences).at(-1);
    this.#run();
  }

  async #run() {
    const [signal, { defences }, dial] = [this.#renew("run"), this, this.#dial];
    const { runs, plane, bare } = this.#victim;
    const [job, { pictures }] = [runs.jobWith(defences), this.#panels];
    this.#dials.show(defences, dial);
    this.#card.replaceChildren(...(dial ? cardOf(dial) : [note(say("defend.switch-one-on"))]));
    this.#tell(true, say("defend.attacking"));
    this.#alert.textContent = "";
    try {
      const drawn = plane.then((picture) =>
        signal.aborted ? undefined : pictures.showAnswers(job, picture, signal),
      );
      const scoring = dial ? runs.score(defences, signal) : bare;
      const all = Promise.all([scoring, bare, plane, drawn]);
      this.#refresh();
      const [scored, undefended, picture] = await all;
      if (signal.aborted) return;
      pictures.showCopy(scored, picture);
      this.#panels.show(scored, undefended);
      this.#tell(false, findingOf(defences, scored), scored);
      if (scored.gain.network)
        this.#attack.textContent = sentences(attackOf(scored), weightsOf(scored, undefended));
      const story = storyOf(job);
      Object.assign(this.#story, { hidden: !story, href: story ?? "" });
      if (dial) runs.add([{ dial, defences }]);
      this.#refresh();
    } catch (error) {
      if (signal.aborted) return;
      pictures.clear();
      this.#panels.show();
      this.#tell(false, "");
      this.complain(error);
    }
  }

  /** @param {boolean} isBusy @param {string} sentence @param {Scored} [scored] */
  #tell(isBusy, sentence, scored) {
    this.#panels.element.ariaBusy = String(isBusy);
    this.#caption.textContent = sentence;
    this.#attack.textContent = "";
    this.#story.hidden = true;
    this.#judge?.(scored);
  }

  /** Brings the plot and the address up to date. */
  #refresh() {
    const [{ runs }, level, dial] = [this.#victim, this.#level, this.#dial];
    const hasDial = dial !== undefined && sweepOf(dial).length > 0;
    this.#chart.show(runs, { current: runs.known(this.defences), level, hasDial });
    const address = addressOf(level?.id ?? "", runs.jobWith(this.defences), runs.points);
    try {
      history.replaceState(null, "", address);
    } catch {
      // Safari throws when it has had too many of these. The next change tries again.
    }
  }

  /** Scores the plot's points that are waiting. */
  async #fill() {
    const [signal, { runs }] = [this.#renew("plot"), this.#victim];
    try {
      await runs.fill(signal, () => signal.aborted || this.#refresh());
    } catch (error) {
      if (signal.aborted) return;
      this.#stopPlot();
      this.complain(error);
    }
  }

  #stopPlot() {
    this.#renew("plot");
    this.#victim.runs.dropWaiting();
    this.#refresh();
  }

  #sweep() {
    const [{ runs }, dial] = [this.#victim, this.#dial];
    if (runs.waiting.length || !dial) return this.#stopPlot();
    runs.add(
      sweepOf(dial).map((value) => ({ dial, defences: turned(this.defences, dial, value) })),
    );
    this.#refresh();
    this.#fill();
  }

  #clear() {
    this.#victim.runs.points = [];
    this.#stopPlot();
  }
}
