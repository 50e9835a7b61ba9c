/** The addresses that Share offers. */
/** @import { State } from "./state.js" */

import { START } from "../story/timeline.js";
import { decodeLink, encodeLink } from "../wasm/hardlabel.js";
import { wanted } from "./derive.js";
import { demoIn, fragmentOf } from "./link.js";

/** @typedef {"start" | "moment" | "challenge" | "deck"} Kind */

/** One line, however it was pasted. @param {string} typed */
export const tidy = (typed) =>
  typed
    .normalize()
    .replace(/[\s\p{Cc}\uFFFE\uFFFF]+/gu, " ")
    .trim() || undefined;

/** @type {(fragment: string, changes: import("../wasm/hardlabel.js").View) => string} */
export function withView(fragment, changes) {
  const linked = decodeLink(fragment);
  return encodeLink({ ...linked, view: { ...linked.view, ...changes } });
}

/** @type {(fragment: string, title: string) => string} */
export const retitled = (fragment, title) => withView(fragment, { title: tidy(title) });

/** It opens on the first slide. Throws if no link can hold them. @param {string[]} slides @param {string[]} [hide] */
export const deckFragment = (slides, hide = []) =>
  withView(slides[0], { deck: { slides, at: 0 }, hide });

/**
 * @param {State} state
 * @param {Kind} kind
 * @param {{ title?: string, hide?: string[] }} [changes] Without them, it keeps those that it came with.
 */
export function fragmentFor(state, kind, { title, hide = state.hide } = {}) {
  if (kind === "deck" && state.deck) return deckFragment(state.deck.slides, hide);
  const { job, showing } = wanted(state);
  const changed = {
    ...showing,
    ...(kind !== "moment" && { place: START, playing: true, cancelled: undefined }),
    ...(title !== undefined && { title: tidy(title) }),
  };
  const asked = state.asked && { ...state.asked, showing: changed };
  const fragment = fragmentOf({ ...state, job, showing: changed, asked, hide, deck: undefined });
  return kind === "challenge" ? withView(fragment, { challenge: true }) : fragment;
}

/** @param {string} fragment */
export const titleIn = (fragment) => demoIn(fragment).showing.title ?? "";

/** @param {string} page This page's address. @param {string} fragment @param {string[]} [options] Such as `embed`. */
export const addressOf = (page, fragment, options = []) =>
  Object.assign(new URL(page), { search: options.join("&"), hash: fragment }).href;

/** Whether others cannot open an address: it is a file, or its host is this computer. @param {string} address */
export function localPart(address) {
  const { protocol, hostname } = new URL(address);
  if (protocol === "file:") return { isFile: true, hostname };
  const isLoopback = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost\.?)$/.test(hostname);
  return isLoopback ? { isFile: false, hostname } : undefined;
}
