/** Actions that tell the visitor something, or open a dialog. */
/** @import { State, Way } from "./state.js" */

import { messageOf } from "../text/errors.js";

/** @param {State} state @param {unknown} error @param {Way[]} [ways] @param {string} [code] @returns {State} */
export function complain(state, error, ways = [], code = "") {
  return { ...state, problem: { text: messageOf(error), ways, code }, notice: undefined };
}

/** @type {(state: State, text: string) => State} */
export const notify = (state, text) => ({ ...state, notice: { text } });

/** @type {(state: State) => State} */
export const dismiss = (state) => ({ ...state, problem: undefined, notice: undefined });

/** @type {(state: State) => State} */
const fade = (state) => ({ ...state, notice: undefined });

/** @type {(state: State, dialog: State["dialog"]) => State} */
const openDialog = (state, dialog) => ({ ...state, dialog });

/** @type {(state: State) => State} */
const closeDialog = (state) => ({ ...state, dialog: undefined });

export const actions = { complain, notify, dismiss, fade, openDialog, closeDialog };
