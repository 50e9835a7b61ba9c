/** Actions that tell the visitor something. */
/** @import { State, Way } from "./state.js" */

import { messageOf } from "../format.js";

/** @param {State} state @param {unknown} error @param {Way[]} [ways] @param {string} [code] @returns {State} */
export function complain(state, error, ways = [], code = "") {
  // Messages from Rust are clauses, so that the command can put "error: " in front.
  const clause = messageOf(error).replace(/^[a-z]/, (letter) => letter.toUpperCase());
  const text = /[.!?:]$/.test(clause) ? clause : `${clause}.`;
  return { ...state, problem: { text, ways, code }, notice: undefined };
}

/** @type {(state: State, text: string) => State} */
export const notify = (state, text) => ({ ...state, notice: { text } });

/** @type {(state: State) => State} */
export const dismiss = (state) => ({ ...state, problem: undefined, notice: undefined });

/** @type {(state: State) => State} */
const fade = (state) => ({ ...state, notice: undefined });

export const actions = { complain, notify, dismiss, fade };
