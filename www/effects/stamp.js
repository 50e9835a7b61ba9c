/** What an entry of the browser's history holds: its address, and beside that a stamp, which survives a reload. */
/** @import { Choices, Entry, Own, State } from "../state/state.js" */

import { demoIn, fragmentOf } from "../state/link.js";
import { hiddenByQuery } from "../state/options.js";
import { idOf } from "../storage/identity.js";
import { isStart } from "../story/timeline.js";
import { say } from "../text/say.js";

/**
 * @typedef {object} Stamp
 * @property {number} entry
 * @property {number} [depth] From 1, it is a cover: it stands for a dialog over that entry.
 * @property {Choices} [chosen]
 * @property {number} [speed]
 * @property {Own} [own]
 * @property {Unlinked} [unlinked]
 */

/**
 * A demo whose victim or rows no link can hold. They are among the visitor's own victims.
 * @typedef {object} Unlinked
 * @property {string} id
 * @property {Omit<Entry, "job"> & { job: Omit<Entry["job"], "source"> }} rest
 * @property {string} lost What to say if they are not.
 */

/** A story that was left while it played waits there. @param {State} state */
const restingIn = ({ showing }) => ({
  ...showing,
  playing: showing.playing && isStart(showing.place),
});

/** All that Back brings back within a visit. @param {State} state @returns {Entry} */
export function entryOf(state) {
  const { job, run, rival, drawing, own, hide, deck } = state;
  const stopped =
    run?.status === "stopped" && state.showing.cancelled !== undefined ? run : undefined;
  return { job, showing: restingIn(state), rival, drawing, own, hide, stopped, deck };
}

/** Throws if the link cannot be read. @param {string} fragment @returns {Entry | undefined} */
export function entryAt(fragment) {
  if (!fragment) return undefined;
  const demo = demoIn(fragment);
  return { ...demo, hide: [...new Set([...hiddenByQuery, ...demo.hide])] };
}

/** An entry is written again when one of these is replaced. A playing story's place is not. @param {State} state */
export function partsOf({ job, showing: { place, ...showing }, chosen, speed, own, deck, hide }) {
  const rest = showing.playing ? undefined : place;
  return [job, rest, chosen, speed, own.searches, deck, hide, ...Object.values(showing)];
}

/** @param {State} state @param {string} lost @returns {Unlinked} */
function unlinkedOf(state, lost) {
  const { job, hide, deck } = state;
  const settings = { ...job.settings, data: undefined };
  const rest = { job: { settings, frame: job.frame }, showing: restingIn(state), hide, deck };
  return { id: idOf(job), rest, lost };
}

/** @param {State} state @returns {{ stamp: Stamp, address: string }} */
export function stampOf(state) {
  const { entry, chosen, speed, own, job } = state;
  const stamp = { entry, chosen, speed, own };
  try {
    const address = `#${fragmentOf(state)}`;
    const lost = say("page.rows-not-kept");
    const unlinked = job.settings.data && unlinkedOf(state, lost);
    return { stamp: { ...stamp, unlinked }, address };
  } catch {
    // No fragment is better than one for another victim. Share gives the reason.
    const lost =
      "file" in job.source
        ? say("page.named-model-lost", { name: job.source.file.name })
        : say("page.victim-lost");
    const address = location.pathname + location.search;
    return { stamp: { ...stamp, unlinked: unlinkedOf(state, lost) }, address };
  }
}

/** Gives nothing if the victim was deleted, or storage is blocked. @param {Unlinked} unlinked @returns {Promise<Entry | undefined>} */
export async function recall({ id, rest }) {
  try {
    const { source, settings } = await (await import("../storage/shelf.js")).jobNamed(id);
    const job = { ...rest.job, source, settings: { ...rest.job.settings, data: settings.data } };
    return { ...rest, job };
  } catch {
    return undefined;
  }
}
