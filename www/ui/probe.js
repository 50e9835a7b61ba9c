/** The visitor's pointer on the plane: what is inside the victim there, and questions to it. */
/** @import { Own, State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Mark } from "../story/scene.js" */
/** @import { Network, Point } from "../types.js" */
/** @import { Surface } from "../render/surface.js" */

import { byId, make, setText } from "../lib/dom.js";
import { distance } from "../lib/geometry.js";
import { memoized } from "../lib/values.js";
import { eyeOf } from "../state/derive.js";
import { Replay } from "../story/search.js";
import { decimal, labelName } from "../text/format.js";
import { say } from "../text/say.js";
import { isSmooth } from "../victim/activations.js";
import { inside, question } from "../wasm/hardlabel.js";
import { core } from "../worker/core.js";

/** A pointer that has moved less than this has clicked. */
const CLICK_PIXELS = 8;
const MOST_DIGITS = 16;

export class Probe {
  /** Where the pointer is, and where a drag began. @type {{ at?: Point, from?: Point, isKeyed?: boolean }} */
  #pointer = {};
  /** The victim on the plane in view, if that is all that it takes to answer. @type {Network | undefined} */
  #network;
  #store;
  #redraw;

  /** @param {Surface[]} surfaces @param {Store} store @param {() => void} redraw */
  constructor(surfaces, store, redraw) {
    this.#store = store;
    this.#redraw = redraw;
    for (const surface of surfaces) this.#bind(surface);
    byId("forget").onclick = () => {
      store.act.forget();
      byId("attacker").focus();
    };
  }

  /** Whether a pointer is for asking. With Shift, or on a tilted view, it moves the view. @param {MouseEvent} event */
  asks = (event) =>
    !event.shiftKey && !this.#store.state.drawing.isOpen && !eyeOf(this.#store.state);

  /**
   * Writes the readouts, and gives what the panels should add.
   * @param {State} state
   * @param {Surface} surface
   * @param {Network | undefined} network
   * @returns {{ marks: Mark[], firing?: { on: boolean[] } | { levels: number[] } }}
   */
  show({ own, showing }, surface, network) {
    this.#network = core.hasStarted ? network : undefined;
    if (this.#pointer.isKeyed) this.#pointer.at = [surface.camera[0], surface.camera[1]];
    const { at, from, isKeyed } = this.#pointer;
    const classes = Math.max(2, network?.layers.at(-1)?.bias.length ?? 2);
    /** @param {number} label */
    const name = (label) => surface.names?.[label] ?? labelName(label, classes);
    const seen = at && this.#network && !showing.hidden ? inside(this.#network, ...at) : undefined;
    const hint = network && !showing.hidden ? linesOf(say("page.point-anywhere-look-inside")) : [];
    const isCurved = network !== undefined && isSmooth(network);
    write("inside", seen ? insideWords(seen, isCurved, name) : hint);
    write(
      "own",
      own.count ? ownWords(own, name) : network ? linesOf(say("page.click-to-ask")) : [],
    );
    byId("forget").hidden = !own.count;

    const marks = network ? [...ownMarks(own)] : [];
    if (at && from) marks.push({ kind: "segment", from, to: at, strong: true });
    if (at && (isKeyed || seen)) marks.push({ kind: "pointer", at });
    return { marks, firing: seen && (isCurved ? { levels: seen.outputs } : { on: seen.pattern }) };
  }

  /** @param {{ at?: Point, from?: Point, isKeyed?: boolean }} pointer */
  #move(pointer) {
    this.#pointer = pointer;
    this.#redraw();
  }

  /** @param {Point} from @param {Point} to */
  #ask([x, y], [u, v]) {
    const { state, act } = this.#store;
    const defences = state.job.settings.defences ?? {};
    if (this.#network) act.inquire(question(this.#network, defences, x, y, u - x, v - y));
  }

  /** @param {Surface} surface */
  #bind(surface) {
    const { canvas } = surface;
    canvas.addEventListener("pointerdown", (event) => {
      const at = surface.pointOf(event);
      // A second finger makes it a pinch.
      if (!event.isPrimary) this.#move({});
      else if (event.button === 0 && this.asks(event)) this.#move({ at, from: at });
    });
    canvas.addEventListener("pointermove", (event) => {
      if (event.isPrimary) this.#move({ from: this.#pointer.from, at: surface.pointOf(event) });
    });
    canvas.addEventListener("pointerup", (event) => {
      const [{ from }, at] = [this.#pointer, surface.pointOf(event)];
      if (!from) return;
      this.#ask(from, distance(from, at) * surface.scale < CLICK_PIXELS ? from : at);
      this.#move({ at });
    });
    canvas.addEventListener("pointercancel", () => this.#move({}));
    // A finger cannot hover, so what it touched stays.
    canvas.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "touch" || this.#move({}),
    );
    canvas.addEventListener(
      "focus",
      () => canvas.matches(":focus-visible") && this.#move({ isKeyed: true }),
    );
    canvas.addEventListener("blur", () => this.#pointer.isKeyed && this.#move({}));
    canvas.addEventListener("keydown", (event) => {
      const { own, drawing } = this.#store.state;
      if (event.key !== "Enter" || drawing.isOpen) return;
      /** @type {Point} */
      const middle = [surface.camera[0], surface.camera[1]];
      this.#ask((event.shiftKey && own.searches.at(-1)?.start) || middle, middle);
      this.#move({ isKeyed: true });
    });
  }
}

/** The catalogue says where a readout breaks. @param {string} text */
const linesOf = (text) => text.split("\n");

/** @param {string} id @param {string[]} lines */
function write(id, lines) {
  const readout = byId(id);
  if (readout.children.length !== lines.length)
    readout.replaceChildren(...lines.map(() => make("span")));
  for (const [index, line] of lines.entries()) setText(readout.children[index], `${line} `);
}

/** @param {import("../wasm/hardlabel.js").Inside} seen @param {boolean} isCurved Whether its neurons are never just on or off. @param {(label: number) => string} name */
function insideWords({ pattern, scores, label }, isCurved, name) {
  const on =
    pattern.length > MOST_DIGITS
      ? say("page.neurons-on", { on: pattern.filter(Boolean).length, all: pattern.length })
      : say("page.pattern", { pattern: pattern.map(Number).join("") });
  const score =
    scores.length > 1
      ? say("page.top-score", { score: decimal(scores[label]) })
      : say("page.secret-score", { score: decimal(scores[0]) });
  const states = pattern.length && !isCurved ? [on] : [];
  return [...states, score, say("page.answer", { label: name(label) })];
}

/** @param {Own} own @param {(label: number) => string} name */
function ownWords({ searches, count }, name) {
  const { probes } = searches[searches.length - 1];
  const first = name(probes[0][1]);
  const outcomes = [
    say("page.the-answer-was", { label: first }),
    say("page.both-ends-say", { label: first }),
  ];
  const last =
    outcomes[probes.length - 1] ??
    say("page.halvings-found-boundary", { count: probes.length - 2 });
  return [say("page.you-asked-questions", { count }), last];
}

const ownMarks = memoized((/** @type {Own} */ own) =>
  own.searches.flatMap((search, index) => {
    const [replay, isLatest] = [new Replay(search), index === own.searches.length - 1];
    const shown = isLatest ? own.shown : replay.length;
    const marks = replay.length > 1 ? replay.marks(shown, isLatest) : [];
    for (const [t, label] of search.probes.slice(0, 2))
      marks.push({ kind: "query", at: replay.point(t), label, strong: true, own: true });
    const bracket = replay.bracket(shown);
    if (bracket && shown === replay.length)
      marks.push({ kind: "found", at: replay.point(bracket[0]) });
    else if (isLatest) marks.push(...replay.magnifier(shown));
    return marks;
  }),
);
