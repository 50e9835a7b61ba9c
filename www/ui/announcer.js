import { byId, setText } from "../lib/dom.js";

/** A caption must stand this long to be read out, so that scrubbing and quick steps stay silent. */
const REST_MILLISECONDS = 400;
/** About the time that a caption takes to say. While playing, those in between are passed over. */
const SPEECH_MILLISECONDS = 8000;

/** Hands captions to a screen reader, no faster than it can speak them. */
export class Announcer {
  #latest = "";
  #wasPlaying = false;
  #spokenAt = -Infinity;
  #timer = 0;

  /** @param {string} caption @param {boolean} playing */
  say(caption, playing) {
    if (caption === this.#latest && playing === this.#wasPlaying) return;
    [this.#latest, this.#wasPlaying] = [caption, playing];
    const busy = playing ? this.#spokenAt + SPEECH_MILLISECONDS - performance.now() : 0;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(
      () => {
        setText(byId("spoken"), caption);
        this.#spokenAt = performance.now();
      },
      Math.max(REST_MILLISECONDS, busy),
    );
  }
}
