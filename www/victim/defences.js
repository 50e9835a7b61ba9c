/** The settings that break an assumption of the attacks: float32, a clamp and a query budget. */
/** @import { Clamped, Network, Picture, Run, Settings } from "../types.js" */

import { say } from "../text/say.js";
import { clamped } from "../wasm/hardlabel.js";

/** @type {Partial<Settings>} */
export const UNDEFENDED = { defences: {}, maxQueries: undefined };

/** Whether it has a defence that the story cannot tell of. Defend it shows those. @param {Settings} settings */
export function isBeyondStory({ defences: { float32, clamp, ...others } = {} }) {
  return Object.values(others).some(Boolean);
}

/** What the victim does, a clause for each defence. @param {Settings} settings */
export const defencesOf = ({ defences, maxQueries }) =>
  [
    defences?.float32 && say("page.computes-in-float32"),
    defences?.clamp && say("page.clamps-inputs", { clamp: String(defences.clamp) }),
    maxQueries !== undefined && say("page.answers-at-most", { count: maxQueries }),
  ].filter((clause) => typeof clause === "string");

/** The same, short enough for a panel's corner. @param {Settings} settings */
export const defenceTags = ({ defences, maxQueries }) =>
  [
    defences?.float32 && say("page.tag-float32"),
    defences?.clamp && say("page.tag-clamp"),
    maxQueries !== undefined && say("page.tag-budget"),
  ]
    .filter(Boolean)
    .join(" · ");

/** @type {WeakMap<Network, { bound: number, clamped: Clamped }>} */
const inThePlane = new WeakMap();

/** The clamp on a picture's plane, once it is known. @param {Run} run @param {Picture} picture @param {boolean} straight As in Draw. */
export function clampOn({ settings, events, victim }, picture, straight) {
  const bound = settings.defences?.clamp;
  if (!bound) return undefined;
  const bare = picture.network;
  let entry = inThePlane.get(bare);
  if (picture.kind === "whole" && !picture.axes && entry?.bound !== bound) {
    entry = { bound, clamped: clamped(bare, bound) };
    inThePlane.set(bare, entry);
  }
  const own = picture === victim.picture ? events[0] : picture;
  const found = entry?.clamped ?? own?.clamped;
  return found && { bare, clamped: found, bound, straight };
}
