/** Binds words, rows and symbols to what the panels show: pointing at either lights both. */
/** @import { Panel } from "../../state/state.js" */
/** @import { Mark, Scene } from "../../story/scene.js" */
/** @import { Point } from "../../types.js" */
/** @import { Surface } from "../../render/surface.js" */
/** @import { View } from "./types.js" */

import { distance, distanceToSegment, foot } from "../../lib/geometry.js";
import { boundaryOn, patternAt } from "../../render/patterns.js";
import { neuronName } from "../../text/format.js";
import { digitsOf, numbersOn } from "./parts.js";
import { outputOn } from "./signature.js";
import { say } from "./text.js";

/** How many pixels a pointer may miss a piece by. */
const REACH = 9;

/** @typedef {Pick<View, "study" | "sheet" | "pieces" | "piece" | "isVeiled">} Seen */

/** What the victim is on a piece. @param {Seen} seen @param {number} id @returns {Mark[]} */
function victimOn({ study, sheet, pieces }, id) {
  const [{ victim }, { name }] = [sheet.signature[id], pieces[id]];
  if (!victim) return [];
  const [digits, on] = [digitsOf(victim.pattern), numbersOn(victim.pattern.flat())];
  const [pattern, { network }] = [digits.join(""), study.run.victim.picture];
  const some = on.length === 1 ? "one-neuron" : "pattern";
  const which = pattern.includes("0") ? some : "every-neuron";
  const values = { name, on, pattern: digits.join(" ") };
  const text = say(pattern ? `worksheet.on-piece-${which}` : "worksheet.the-output-is", values);
  /** @type {Mark} */
  const callout = {
    kind: "callout",
    text,
    formula: outputOn(sheet.signature[id], sheet.inputs),
  };
  return pattern ? [{ kind: "shade", network, pattern }, callout] : [callout];
}

export class Pointer {
  /** Like "piece:0", "neuron:1" or "pattern:10". @type {string | undefined} */
  #object;
  /** Set while the worksheet is open. @type {Seen | undefined} */
  #seen;
  #areas;
  #redraw;

  /** @param {HTMLElement[]} areas @param {Record<Panel, Surface>} surfaces @param {() => void} redraw */
  constructor(areas, { victim, recovered }, redraw) {
    this.#areas = areas;
    this.#redraw = redraw;
    /** A finger cannot hover, so what it touched stays. @param {PointerEvent} event */
    const leave = (event) => event.pointerType === "touch" || this.#point(undefined);
    /** @param {Event} event */
    const enter = ({ target }) =>
      this.#point(
        (target instanceof Element && target.closest("[data-of]")?.getAttribute("data-of")) ||
          undefined,
      );
    for (const area of areas) {
      for (const type of ["pointerover", "focusin"]) area.addEventListener(type, enter);
      area.addEventListener(
        "focusout",
        ({ relatedTarget }) => relatedTarget && this.#point(undefined),
      );
      area.addEventListener("pointerleave", leave);
    }
    for (const surface of [victim, recovered]) {
      /** @param {PointerEvent} event */
      const move = (event) =>
        this.#point(this.#objectAt(surface, surface.pixelOf(event), surface === victim));
      surface.canvas.addEventListener("pointerdown", move);
      surface.canvas.addEventListener("pointermove", move);
      surface.canvas.addEventListener("pointerleave", leave);
    }
  }

  /** The scene with the object lit, or else the piece that the sentence is about. @param {Scene} scene @param {Seen} seen @returns {Scene} */
  aim(scene, seen) {
    if (seen.study !== this.#seen?.study) this.#object = undefined;
    this.#seen = seen;
    const [{ network }, [kind, value]] = [
      seen.study.run.victim.picture,
      this.#object?.split(":") ?? [],
    ];
    const lit = this.#piece();
    /** @type {Mark[]} */
    const onVictim = (scene.onVictim ?? []).map((mark) =>
      mark.kind === "pieces" ? { ...mark, lit } : mark,
    );
    const recovered = [...scene.recovered];
    if (kind === "pattern") onVictim.unshift({ kind: "shade", network, pattern: value });
    if (lit !== undefined) {
      onVictim.unshift(
        ...victimOn(seen, lit).filter((mark) => kind !== "pattern" || mark.kind !== "shade"),
      );
      if (kind)
        recovered.push({
          kind: "line",
          plane: seen.pieces[lit].plane,
          tone: "accent",
          strong: true,
        });
    }
    if (kind === "neuron") {
      const [number, text] = [Number(value), neuronName(Number(value))];
      const own = recovered.find(
        (mark) => mark.kind === "neurons" || mark.kind === "regions",
      )?.network;
      onVictim.push({ kind: "spotlight", network, number, text });
      if (own) recovered.push({ kind: "spotlight", network: own, number, text });
    }
    return { ...scene, onVictim, recovered };
  }

  /** Marks the elements that stand for what is lit. @param {number} [neuron] One that a panel has lit. */
  mark(neuron) {
    const lit = neuron ? [`neuron:${neuron}`] : [this.#object, `piece:${this.#piece()}`];
    const pattern = neuron ? undefined : this.#pattern();
    for (const area of this.#areas) {
      for (const element of area.querySelectorAll("[data-of]")) {
        const object = element.getAttribute("data-of") ?? "";
        element.classList.toggle(
          "lit",
          lit.includes(object) || pattern?.startsWith(object) === true,
        );
      }
    }
  }

  rest() {
    this.#seen = this.#object = undefined;
    this.mark();
  }

  /** @param {string | undefined} object */
  #point(object) {
    if (object === this.#object || !this.#seen) return;
    this.#object = object;
    this.#redraw();
  }

  /** Like "pattern:10", unless the victim is hidden. @param {number} id */
  #patternOn(id) {
    const pattern = this.#seen?.isVeiled
      ? undefined
      : this.#seen?.sheet.signature[id].victim?.pattern;
    return pattern && `pattern:${digitsOf(pattern).join("")}`;
  }

  /** The piece that is pointed at, or that has the pattern that is. */
  #piece() {
    const [{ pieces = [], piece } = {}, object] = [this.#seen, this.#object ?? ""];
    return pieces.find(({ id }) =>
      object ? object === `piece:${id}` || this.#patternOn(id)?.startsWith(object) : id === piece,
    )?.id;
  }

  #pattern() {
    const piece = this.#piece();
    if (this.#object?.startsWith("pattern")) return this.#object;
    return piece === undefined ? undefined : this.#patternOn(piece);
  }

  /** @param {Surface} surface @param {Point} pixel @param {boolean} isVictim */
  #objectAt(surface, pixel, isVictim) {
    if (!this.#seen || (isVictim && this.#seen.isVeiled)) return undefined;
    const [{ pieces, study }, at] = [this.#seen, surface.toWorld(pixel)];
    const { network } = study.run.victim.picture;
    const gaps = pieces.map(({ plane }) =>
      isVictim
        ? Math.min(
            ...boundaryOn(surface, network, plane).map((part) => distanceToSegment(pixel, part)),
          )
        : distance(at, foot(plane, at)) * surface.scale,
    );
    const nearest = Math.min(...gaps);
    if (nearest < REACH) return `piece:${gaps.indexOf(nearest)}`;
    return isVictim ? `pattern:${patternAt(network, at)}` : undefined;
  }
}
