/** The addresses that Share offers. */
/** @import { State } from "../state/state.js" */

import { wanted } from "../state/derive.js";
import { demoIn, fragmentOf } from "../state/link.js";
import { START } from "../timeline.js";
import { decodeLink, encodeLink } from "../wasm/hardlabel.js";

/** @typedef {"start" | "moment" | "challenge" | "deck"} Kind */

/** One line, however it was pasted. @param {string} typed */
export const tidy = (typed) =>
  typed
    .normalize()
    .replace(/[\s\p{Cc}\uFFFE\uFFFF]+/gu, " ")
    .trim() || undefined;

/** @type {(fragment: string, title: string) => string} */
export function retitled(fragment, title) {
  const linked = decodeLink(fragment);
  return encodeLink({ ...linked, view: { ...linked.view, title: tidy(title) } });
}

/** It opens on the first slide. Throws if no link can hold them. @param {string[]} slides */
export function deckFragment(slides) {
  const linked = decodeLink(slides[0]);
  return encodeLink({ ...linked, view: { ...linked.view, deck: { slides, at: 0 } } });
}

/** Without a title, it keeps the one that it came with. @param {State} state @param {Kind} kind @param {string} [title] */
export function fragmentFor(state, kind, title) {
  if (kind === "deck" && state.deck) return deckFragment(state.deck.slides);
  const { job, showing } = wanted(state);
  const changed = {
    ...showing,
    ...(kind !== "moment" && { place: START, playing: true }),
    ...(title !== undefined && { title: tidy(title) }),
  };
  const asked = state.asked && { ...state.asked, showing: changed };
  return fragmentOf({ ...state, job, showing: changed, asked, deck: undefined });
}

/** @param {string} fragment */
export const titleIn = (fragment) => demoIn(fragment).showing.title ?? "";

/** @param {string} page This page's address. @param {string} fragment @param {string[]} options Such as `embed`. */
export const addressOf = (page, fragment, options) =>
  Object.assign(new URL(page), { search: options.join("&"), hash: fragment }).href;

/** What an address names that others cannot open, if anything. @param {string} address */
export function localPart(address) {
  const { protocol, hostname } = new URL(address);
  if (protocol === "file:") return "a file on this computer";
  const isLoopback = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost\.?)$/.test(hostname);
  return isLoopback ? `${hostname}, which is this computer alone` : undefined;
}
