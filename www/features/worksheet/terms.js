/** Sentences in which a term opens its definition, and a piece or neuron is bound to its object. */

import { byId, make, note, setText } from "../../lib/dom.js";
import { listOf } from "../../text/say.js";
import { bound, neuronTag } from "./parts.js";
import { say } from "./text.js";

/** One that holds another comes before it. */
const TERMS = /** @type {const} */ ([
  "activation-pattern",
  "normalized-model-signature",
  "model-signature",
  "boundary-point",
  "duplicate",
  "slope",
  "candidate",
  "signature-filter",
  "sign-filter",
  "prediction-matching-ratio",
  "paper-scale",
]);

/** The terms by their words in this language, and a pattern that finds those, pieces and neurons. */
function vocabulary() {
  const terms = new Map(
    [2, 1].flatMap((count) =>
      TERMS.map((term) => /** @type {const} */ ([say(`worksheet.term-${term}`, { count }), term])),
    ),
  );
  const [one, several] = [1, 2].map((count) => say("story.pieces-named", { count, names: "" }));
  const between = listOf(["A", "B"]).slice(1, -1);
  const pattern = [
    `(?<![a-z])(?<term>${[...terms.keys()].join("|")})(?![a-z])`,
    `(?<=(?:${one}|${several})(?:[A-Z][,、] ?|[A-Z]${between})*)(?<piece>[A-Z])\\b`,
    say("page.neuron", { number: "(?<neuron>\\d+)" }),
  ];
  return { terms, pattern: new RegExp(pattern.join("|"), "g") };
}

/** @param {string} text @returns {(Node | string)[]} */
export function linked(text) {
  const [nodes, seen] = [/** @type {(Node | string)[]} */ ([]), new Set()];
  const { terms, pattern } = vocabulary();
  let end = 0;
  for (const { 0: words, index, groups = {} } of text.matchAll(pattern)) {
    const [{ piece, neuron }, term] = [groups, terms.get(groups.term)];
    if (term && seen.has(term)) continue;
    seen.add(term);
    nodes.push(text.slice(end, index));
    end = index + words.length;
    if (neuron) nodes.push(neuronTag(Number(neuron), words));
    else if (piece) nodes.push(bound(make("b", {}, words), `piece:${piece.charCodeAt(0) - 65}`));
    else {
      // A real button cannot break across lines.
      const element = make("span", { className: "term", role: "button", tabIndex: 0 }, words);
      element.dataset.term = term;
      nodes.push(element);
    }
  }
  return [...nodes, text.slice(end)];
}

/** @param {(Node | string)[]} parts */
export const prose = (...parts) =>
  note(...parts.flatMap((part) => (typeof part === "string" ? linked(part) : part)));

/** @param {HTMLElement[]} areas @param {() => void} pause @returns {() => void} Closes the definition. */
export function bindTerms(areas, pause) {
  const card = make("p", { className: "definition", popover: "auto" });
  byId("demo").append(card);
  /** @param {Event} event */
  const open = (event) => {
    const { target } = event;
    const term = TERMS.find(
      (each) => target instanceof HTMLElement && each === target.dataset.term,
    );
    if (!term || !(target instanceof HTMLElement)) return;
    event.preventDefault();
    pause();
    card.replaceChildren(
      make("strong", {}, say(`worksheet.heading-${term}`), " "),
      say(`worksheet.meaning-${term}`),
    );
    setText(byId("spoken"), card.textContent ?? "");
    card.showPopover();
    const [{ left, top, bottom }, { offsetWidth, offsetHeight }] = [
      target.getBoundingClientRect(),
      card,
    ];
    card.style.left = `${Math.max(8, Math.min(left, innerWidth - offsetWidth - 8))}px`;
    card.style.top = `${top > offsetHeight + 12 ? top - offsetHeight - 4 : bottom + 4}px`;
  };
  const close = () => void card.togglePopover(false);
  for (const area of areas) {
    area.addEventListener("click", open);
    area.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && open(event));
    area.addEventListener("focusout", close);
  }
  addEventListener("scroll", close, { capture: true });
  return close;
}
