/** Terms in a sentence. Pressing one opens its meaning in place, and pointing at it lights the thing. */

import { make } from "../lib/dom.js";
import { say } from "../text/say.js";

/** The words of docs/glossary.md that the page uses. One that holds another comes before it. */
export const GLOSSARY = /** @type {const} */ ([
  ...["walk", "victim", "question", "label", "copy", "weight", "network", "neuron", "bias"],
  ...["score", "boundary", "bisection", "piece", "bend", "slice", "layer", "stand-in"],
  ...["activation", "shape"],
]);

/** @typedef {(typeof GLOSSARY)[number]} Term */

/** A real button cannot break across lines. @param {string} words @param {{ term: string, heading: string, meaning: string }} about */
export function termElement(words, about) {
  const element = make("span", { className: "term", role: "button", tabIndex: 0 }, words);
  Object.assign(element.dataset, about);
  return element;
}

/** The catalogue lists the forms of a word, the plain one first. A shape, as in 2-4-1, has no words. @param {Term} term */
const formsOf = (term) =>
  term === "shape" ? ["\\d+(?:-\\d+)+"] : say(`term.word-${term}`).split("|");

/** A sentence, with the first use of each term marked. @param {string} text @returns {(HTMLElement | string)[]} */
export function withTerms(text) {
  const forms = GLOSSARY.map((term) => `(${formsOf(term).join("|")})`);
  const pattern = new RegExp(`(?<![a-z])(?:${forms.join("|")})(?![a-z])`, "gi");
  const [nodes, seen] = [/** @type {(HTMLElement | string)[]} */ ([]), new Set()];
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    const [words, term] = [match[0], GLOSSARY[match.slice(1).findIndex(Boolean)]];
    if (seen.has(term)) continue;
    seen.add(term);
    const heading = term === "shape" ? words : formsOf(term)[0];
    const about = { term, heading, meaning: say(`term.meaning-${term}`) };
    nodes.push(text.slice(end, match.index), termElement(words, about));
    end = match.index + words.length;
  }
  return [...nodes, text.slice(end)];
}

/** Canvases read it off the root. Other things name their terms in `data-thing`. @param {string} [term] */
function light(term) {
  const { dataset } = document.documentElement;
  if (term === dataset.lit) return;
  if (term) dataset.lit = term;
  else delete dataset.lit;
  for (const thing of document.querySelectorAll("[data-thing]")) {
    const terms = thing.getAttribute("data-thing")?.split(",");
    thing.classList.toggle("glowing", terms?.includes(term ?? "") === true);
  }
}

/** @param {Event} event */
const termIn = ({ target }) =>
  target instanceof HTMLElement && target.matches(".term") ? target : undefined;

/** Serves every term within an area. @param {HTMLElement} area @param {() => void} [pause] Called when a meaning opens. */
export function bindTerms(area, pause) {
  const card = make("p", { className: "definition", popover: "auto" });
  const spoken = make("p", { className: "unseen", ariaLive: "polite" });
  area.append(card, spoken);
  /** The term that is open or lit. @type {HTMLElement | undefined} */
  let current;
  /** @param {HTMLElement} [element] */
  const point = (element) => {
    current = element;
    light(element?.dataset.term);
  };
  const close = () => void card.togglePopover(false);
  /** @param {Event} event */
  const open = (event) => {
    const element = termIn(event);
    if (!element) return;
    event.preventDefault();
    pause?.();
    point(element);
    const { heading = "", meaning = "" } = element.dataset;
    card.replaceChildren(make("strong", {}, heading), " ", meaning);
    spoken.textContent = card.textContent;
    card.togglePopover(true);
    const { left, top, bottom } = element.getBoundingClientRect();
    const { offsetWidth, offsetHeight } = card;
    card.style.left = `${Math.max(8, Math.min(left, innerWidth - offsetWidth - 8))}px`;
    card.style.top = `${top > offsetHeight + 12 ? top - offsetHeight - 4 : bottom + 4}px`;
  };
  area.addEventListener("click", open);
  area.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && open(event));
  for (const type of ["pointerover", "focusin"])
    area.addEventListener(type, (event) => point(termIn(event)));
  area.addEventListener("focusout", () => [close(), point()]);
  addEventListener("scroll", close, { capture: true });
  // A sentence may be replaced under the pointer.
  const forget = () => current && !current.isConnected && [close(), point()];
  new MutationObserver(forget).observe(area, { childList: true, subtree: true });
}
