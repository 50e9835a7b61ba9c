/** Games and best counts, kept in the browser. Without storage they last until the page is left. */
/** @import { Level, Progress } from "./types.js" */

import { withStorage } from "../../lib/storage.js";

const KEY = "hardlabel-challenge";
const MOST_GAMES = 24;

/** @typedef {{ games: [string, Progress][], best: Record<string, number> }} Kept The latest game is first. */

/** What storage would not take. @type {Kept | undefined} */
let unsaved;

/** Read anew each time, since another tab may have played. @returns {Kept} */
function read() {
  const stored = withStorage((storage) => {
    const { games, best } = JSON.parse(storage.getItem(KEY) ?? "");
    return { games: [...new Map(games)], best: { ...best } };
  });
  return unsaved ?? stored ?? { games: [], best: {} };
}

/** @param {Kept} kept */
function write(kept) {
  unsaved = kept;
  withStorage((storage) => {
    const text = JSON.stringify(kept);
    // Tabs hear of each other late, so writing back what was read could undo another's move.
    if (text !== storage.getItem(KEY)) storage.setItem(KEY, text);
    unsaved = undefined;
  });
}

/** @param {string} key */
export const progressOf = (key) => new Map(read().games).get(key);

/** @param {string} key @param {Progress} progress */
export function keep(key, progress) {
  const { games, best } = read();
  const others = games.filter(([other]) => other !== key).slice(0, MOST_GAMES - 1);
  write({ games: [[key, progress], ...others], best });
}

/** The seed that a level was last played with. @param {Level} level */
export function latestSeed({ id }) {
  const key = read().games.find(([key]) => String(key).startsWith(`${id}/`))?.[0];
  return key?.slice(id.length + 1);
}

/** The fewest questions that have won a level. @param {Level} level @returns {number | undefined} */
export const bestOf = ({ id }) => read().best[id];

/** @param {Level} level @param {number} questions */
export function keepWin({ id }, questions) {
  const { games, best } = read();
  write({ games, best: { ...best, [id]: Math.min(best[id] ?? questions, questions) } });
}
