/** @import { Whereabouts } from "../state/state.js" */
/** @import { Beat, Moment } from "./scene.js" */
/** @import { Box, Place } from "../types.js" */

import { clamp, ease, isDrawn, mix, widen } from "../lib/geometry.js";

/** How long the view takes to move to a beat's focus. */
const GLIDE_SECONDS = 0.7;
/** Sums of seconds may be this far off. */
const SLACK_SECONDS = 1e-6;

/** @type {(step: string) => Place} */
export const startOf = (step) => ({ step, beat: 0, share: 0 });

/** Every story starts with the step "victim", and a finished one ends with "result". */
export const [START, RESULT] = [startOf("victim"), startOf("result")];

/** @param {Whereabouts} place */
export const isStart = (place) =>
  "step" in place && place.step === START.step && place.beat === 0 && place.share === 0;

/** Beats laid end to end. A beat owns its last instant, so that stepping rests on finished pictures. */
export class Timeline {
  /** @type {number[]} */
  #ends = [];
  /** The indices of each step's beats. @type {Map<string, number[]>} */
  #steps = new Map();
  #beats;
  #home;
  #isFixed;

  /**
   * @param {Beat[]} beats At least one.
   * @param {object} story
   * @param {Box} story.home The window of a beat with no focus.
   * @param {boolean} story.isFixed Whether the window stays at home whatever the focus.
   * @param {boolean} story.isComplete Whether no more beats will come.
   */
  constructor(beats, { home, isFixed, isComplete }) {
    this.#beats = beats;
    this.#home = home;
    this.#isFixed = isFixed;
    this.isComplete = isComplete;
    this.seconds = 0;
    for (const [index, { seconds, step }] of beats.entries()) {
      this.seconds += seconds;
      this.#ends.push(this.seconds);
      if (!this.#steps.get(step)?.push(index)) this.#steps.set(step, [index]);
    }
  }

  /** Whether a place will stay where it is now. @param {Whereabouts} place */
  has(place) {
    return this.isComplete || ("step" in place && place.beat < this.#indices(place.step).length);
  }

  /** @param {string} step */
  reaches(step) {
    return this.#steps.has(step);
  }

  /** A place that the story lacks is at the end of its step, or else of the story. @param {Whereabouts} place */
  timeOf(place) {
    if ("position" in place) return place.position * this.seconds;
    const indices = this.#indices(place.step);
    if (!indices.length || place.step === RESULT.step) return this.seconds;
    const index = indices[place.beat];
    if (index === undefined) return this.#ends[indices[indices.length - 1]];
    const [start, end] = [this.#startOf(index), this.#ends[index]];
    return place.share === 1 ? end : mix(start && start + 2 * SLACK_SECONDS, end, place.share);
  }

  /** @param {number} time @returns {Place} */
  placeAt(time) {
    const index = this.#indexAt(time);
    const { step } = this.#beats[index];
    if (step === RESULT.step) return RESULT;
    return { step, beat: this.#indices(step).indexOf(index), share: this.#progress(index, time) };
  }

  /** @param {number} time @returns {Moment} */
  at(time) {
    const index = this.#indexAt(time);
    const [beat, progress] = [this.#beats[index], this.#progress(index, time)];
    // There is no way to glide from one plane to another.
    const stays = this.#beats[index - 1]?.picture === beat.picture;
    const [from, to] = [this.#windowOf(stays ? index - 1 : index), this.#windowOf(index)];
    const glide = ease(progress * Math.max(1, beat.seconds / GLIDE_SECONDS));
    const window = /** @type {Box} */ (from.map((edge, side) => mix(edge, to[side], glide)));
    return { beat, scene: beat.scene(progress), window, stepShare: this.#stepShare(time) };
  }

  /** The first end of a sentence after `time`. @param {number} time */
  next(time) {
    const rests = this.#ends.filter((_, index) => !this.#continues(index + 1));
    return rests.find((end) => end > time + SLACK_SECONDS) ?? this.seconds;
  }

  /** The finished picture of the sentence that `time` lies in. @param {number} time */
  still(time) {
    return this.at(this.sentenceAround(time)[1]);
  }

  /** The last end of a sentence before `time`. @param {number} time */
  previous(time) {
    let index = this.#indexAt(time);
    while (this.#continues(index)) index--;
    return this.#startOf(index);
  }

  /** When the sentence that `time` lies in starts and ends. @param {number} time */
  sentenceAround(time) {
    const end = this.next(time - 2 * SLACK_SECONDS);
    return [this.previous(end), end];
  }

  /** When the step that `time` lies in starts and ends. @param {number} time */
  stepAround(time) {
    let [first, last] = [this.#indexAt(time), this.#indexAt(time)];
    const { step } = this.#beats[first];
    while (this.#beats[first - 1]?.step === step) first--;
    while (this.#beats[last + 1]?.step === step) last++;
    return [this.#startOf(first), this.#ends[last]];
  }

  /** @param {string} step */
  #indices(step) {
    return this.#steps.get(step) ?? [];
  }

  /** @param {number} index @param {number} time */
  #progress(index, time) {
    if (time >= this.#ends[index] - SLACK_SECONDS) return 1;
    return clamp((time - this.#startOf(index)) / this.#beats[index].seconds, 0, 1);
  }

  /** @param {number} index */
  #continues(index) {
    const beat = this.#beats[index];
    return beat?.joins && beat.caption === this.#beats[index - 1]?.caption;
  }

  /** @param {number} time */
  #indexAt(time) {
    const index = this.#ends.findIndex((end) => time <= end + SLACK_SECONDS);
    return index < 0 ? this.#beats.length - 1 : index;
  }

  /** @param {number} index */
  #startOf(index) {
    return this.#ends[index - 1] ?? 0;
  }

  /** @param {number} index */
  #windowOf(index) {
    const { focus, picture } = this.#beats[index] ?? {};
    const home = picture?.window ?? this.#home;
    return focus && !this.#isFixed ? widen(home, focus.filter(isDrawn)) : home;
  }

  /** @param {number} time */
  #stepShare(time) {
    const [start, end] = this.stepAround(time);
    return clamp((time - start) / (end - start), 0, 1);
  }
}
