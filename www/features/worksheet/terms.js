/** Sentences in which a term opens its definition, and a piece or neuron is bound to its object. */

import { make, note } from "../../lib/dom.js";
import { listOf } from "../../text/say.js";
import { termElement } from "../../widgets/terms.js";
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
    else if (term) {
      const [heading, meaning] = [
        say(`worksheet.heading-${term}`),
        say(`worksheet.meaning-${term}`),
      ];
      nodes.push(termElement(words, { term, heading, meaning }));
    }
  }
  return [...nodes, text.slice(end)];
}

/** @param {(Node | string)[]} parts */
export const prose = (...parts) =>
  note(...parts.flatMap((part) => (typeof part === "string" ? linked(part) : part)));
