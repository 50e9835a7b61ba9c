/** The sheet that covers the middle panel at the result. */
/** @import { State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Result, Run } from "../types.js" */
/** @import { Pad } from "../features/pad/pad.js" */

import { byId } from "../lib/dom.js";
import { resultOf } from "../state/derive.js";
import { say } from "../text/say.js";
import { exampleOf } from "../victim/examples.js";
import { buildReport, reportTitle } from "./report.js";

/** The pad asks the bare weights, which a defended victim would not answer like. @param {Run} run */
function readerOf({ source, settings: { defences }, victim: { bytes, picture }, result }) {
  const [names, json] = [exampleOf(source)?.labels, result?.found?.json];
  if (!names || !bytes || !json || defences?.float32 || defences?.clamp) return undefined;
  return {
    files: [bytes, new TextEncoder().encode(json)],
    names,
    sample: picture.landmarks?.[0].pixels,
  };
}

export class Sheet {
  /** The pad lasts as long as its result, wherever the story is. @type {{ result?: Result, pad?: Pad }} */
  #kept = {};
  /** What the sheet was built from. @type {unknown[]} */
  #built = [];
  #store;
  #redraw;

  /** @param {Store} store @param {() => void} redraw */
  constructor(store, redraw) {
    this.#redraw = redraw;
    this.#store = store;
  }

  /** @param {State} state @param {Run} run @returns {string | undefined} Its title, if it shows. */
  show(state, run) {
    const result = resultOf(state);
    const isShown = result !== undefined && state.showing.details;
    if (run.result !== this.#kept.result) {
      this.#kept.pad?.close();
      this.#kept = { result: run.result };
      this.#fetchPad(run);
    }
    const [{ pad }, sheet] = [this.#kept, byId("report")];
    const sources = [
      isShown && result,
      pad,
      state.rival,
      run.credits,
      document.documentElement.dataset.theme,
    ];
    if (sources.some((source, index) => source !== this.#built[index])) {
      this.#built = sources;
      // A button of the report that starts a new run must not take the focus away with it.
      if (sheet.contains(document.activeElement)) byId("demo").focus({ preventScroll: true });
      const report = isShown ? buildReport(run, result, state.rival, this.#store.act.adjust) : [];
      sheet.replaceChildren(...(pad && isShown ? [pad.element] : []), ...report);
      pad?.repaint();
    }
    sheet.hidden = !isShown;
    if (isShown) pad?.follow(state.showing.digit);
    return isShown ? (pad ? say("page.both-read-your-digit") : reportTitle(run)) : undefined;
  }

  /** @param {Run} run */
  #fetchPad(run) {
    const [reader, kept, { show, complain }] = [readerOf(run), this.#kept, this.#store.act];
    if (!reader) return;
    import("../features/pad/pad.js").then(({ Pad }) => {
      kept.pad = new Pad(reader, (digit) => show({ digit }));
      this.#redraw();
    }, complain);
  }
}
