/** @import { State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */

import { isSearching } from "../state/own.js";
import { isRising } from "../state/solid.js";

/** After a stall or in a background tab, the story goes on from where it was. */
const LONGEST_FRAME_SECONDS = 0.25;

/**
 * Moves a playing story on, and draws a frame whenever the state has changed.
 * @param {Store} store
 * @param {(state: State) => void} draw
 * @returns {() => void} Asks for a frame though the state is the same.
 */
export function startClock(store, draw) {
  let isWanted = false;
  /** When the last frame was drawn, while something moves. @type {number | undefined} */
  let last;
  const redraw = () => {
    if (isWanted) return;
    isWanted = true;
    requestAnimationFrame((now) => {
      store.act.tick(Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME_SECONDS));
      const { showing, run, own } = store.state;
      const moves =
        (showing.playing && run !== undefined) || isSearching(own) || isRising(store.state);
      [isWanted, last] = [false, moves ? now : undefined];
      if (moves) redraw();
      draw(store.state);
    });
  };
  store.watch((state) => state, redraw);
  return redraw;
}
