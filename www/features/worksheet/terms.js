/** Sentences in which a term opens its definition, and a piece or neuron is bound to its object. */

import { byId, make, note, setText } from "../../lib/dom.js";
import { bound, neuronTag } from "./parts.js";

/** @type {Record<string, string>} */
const TERMS = {
  "activation pattern": "Which neurons are on at an input (Definition 11).",
  "normalized model signature":
    "The slope Γ and offset B of every pattern, divided by |Γ₁|, a factor that labels cannot show (Definition 13).",
  "model signature":
    "The slope Γ and offset B of the output, f = Γ·x + B, under every activation pattern (Definition 12).",
  "boundary point": "An input at which the output is zero, and the label flips (Definition 14).",
  duplicate: "A boundary point on a piece that is already known (§6.2).",
  slope: "How fast a value grows along each input. The output’s slope on a piece is its Γ.",
  candidate: "The network that follows from one guess of patterns and signs (§4).",
  "signature filter": "Drops a candidate that has no pattern for a measured piece (§6.3).",
  "sign filter":
    "Drops a candidate whose signs, or whose neurons’ states, are not as guessed (§6.3).",
  "prediction matching ratio":
    "The share of questions that a candidate answers as the victim did (§6.3).",
  "paper’s scale": "With all neurons on, each has a slope of ±1 along x₁ (Lemma 1).",
};

const WORDS = new RegExp(
  [
    `\\b(?<term>${Object.keys(TERMS).join("|")})s?\\b`,
    "(?<=\\bpieces? (?:[A-Z], )*(?:[A-Z] and )?)(?<piece>[A-Z])\\b",
    "\\bneuron (?<neuron>\\d+)",
  ].join("|"),
  "g",
);

/** @param {string} text @returns {(Node | string)[]} */
export function linked(text) {
  const [nodes, seen] = [/** @type {(Node | string)[]} */ ([]), new Set()];
  let end = 0;
  for (const { 0: words, index, groups = {} } of text.matchAll(WORDS)) {
    const { term, piece, neuron } = groups;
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

/** @type {(text: string, ...more: (Node | string)[]) => HTMLElement} */
export const prose = (text, ...more) => note(...linked(text), ...more);

/** @param {HTMLElement[]} areas @param {() => void} pause @returns {() => void} Closes the definition. */
export function bindTerms(areas, pause) {
  const card = make("p", { className: "definition", popover: "auto" });
  byId("demo").append(card);
  /** @param {Event} event */
  const open = (event) => {
    const { target } = event;
    const term = target instanceof HTMLElement && target.dataset.term;
    if (!term) return;
    event.preventDefault();
    pause();
    card.replaceChildren(
      make("strong", {}, `${term[0].toUpperCase()}${term.slice(1)}. `),
      TERMS[term],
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
