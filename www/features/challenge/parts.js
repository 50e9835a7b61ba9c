/** The elements that the challenge's screens share. */

import { inlineNote, make } from "../../lib/dom.js";
import { messageOf } from "../../text/errors.js";

/** @param {string} className @param {string} title @param {Node | string} corner @param {Node[]} children */
export const panel = (className, title, corner, ...children) =>
  make(
    "section",
    { className: `panel ${className}`, ariaLabel: title },
    make("header", {}, make("h3", {}, title), inlineNote(corner)),
    ...children,
  );

/** Where a refusal appears, beside the controls that can earn one. */
export function refusals() {
  const element = make("p", { className: "refusal", role: "alert" });
  /** @param {() => void} act */
  const attempt = (act) => {
    element.textContent = "";
    try {
      act();
    } catch (error) {
      element.textContent = messageOf(error);
    }
  };
  return { element, attempt };
}

/** @param {string} id A level's, or `homework`. @param {number} [seed] */
export const addressOf = (id, seed) =>
  `?challenge=${id}${seed === undefined ? "" : `&seed=${seed}`}`;

/** A link that looks like a button. @param {string} text @param {string} href @param {string} [kind] */
export const way = (text, href, kind = "") => make("a", { href, className: `way ${kind}` }, text);
