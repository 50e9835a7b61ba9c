/** Step 5: the candidates, each stamped with the filter that dropped it. */
/** @import { Role, Working } from "../../types.js" */
/** @import { Block, View } from "./types.js" */

import { button, make } from "../../lib/dom.js";
import { pieceName } from "../../story/paper/notation.js";
import { objection, offending } from "../../story/paper/sentences.js";
import { nouns } from "../../text/format.js";
import { count } from "../../text/say.js";
import { isSameGuess } from "./bookmark.js";
import { bound, digitsOf } from "./parts.js";
import { candidate } from "./pictures.js";
import { FILTERS, passed } from "./study.js";
import { linked, prose } from "./terms.js";

const STAGES = ["signature filter", "sign filter", "prediction matching ratio"];

/** @param {Working["checks"]} checks @returns {[filter: string, cause: string]} */
function stampOf(checks) {
  const { droppedBy, agreeing, asked } = checks;
  const [first, ...others] = offending(checks).map(pieceName);
  if (droppedBy === "signature")
    return ["✗ signature", `lacks ${first}${others.length ? ` +${others.length}` : ""}`];
  return droppedBy === "sign"
    ? ["✗ sign", `on ${first}`]
    : ["✗ matching", `${count(asked - agreeing)} wrong`];
}

/** Like "B = 10 (+), A = 11". @param {Role[]} roles */
const inWords = (roles) =>
  roles
    .map(({ piece, only, sign, pattern }) => {
      const signed = only ? ` (${sign < 0 ? "−" : "+"})` : "";
      return `${pieceName(piece)}${pattern.length ? " = " : ""}${digitsOf(pattern).join(" ")}${signed}`;
    })
    .join(", ");

/** @param {View} view @param {View["study"]["sample"][0]} fate @param {number} index */
function card({ study, pieces, roles, guess, filters = FILTERS.length }, fate, index) {
  const { checks, kept } = fate;
  const [isDropped, isOver] = [passed(fate) < filters, filters === FILTERS.length];
  const blamed = isDropped ? offending(checks) : [];
  const shown = pieces.filter(({ id }) => blamed.includes(id));
  const network = study.attempt(fate.roles).solved?.picture;
  const stamp = isDropped ? stampOf(checks) : isOver ? ["✓ passes", "all three"] : ["", ""];
  if (isOver && kept) stamp[1] = isDropped ? `${stamp[1]}, best` : "kept";
  const verdict = checks.droppedBy ? objection(checks) : "it passes all three filters";
  const element = button("", () => guess(fate.roles), {
    className: `card ${isDropped ? "bad" : "good"}`,
    ariaLabel: `Candidate ${index + 1}${kept ? ", kept" : ""}: ${verdict}`,
    ariaPressed: String(isOver && isSameGuess(fate.roles, roles)),
    title: inWords(fate.roles),
  });
  element.dataset.text = `${inWords(fate.roles)}: ${verdict}${kept ? ", and is kept" : ""}.`;
  element.append(
    network ? candidate(network, study.run.victim.picture.window, shown, blamed) : "",
    make("strong", {}, stamp[0]),
    make("span", {}, stamp[1]),
  );
  return make("li", {}, bound(element, blamed.length ? `piece:${blamed[0]}` : undefined));
}

/** @type {Block} */
export const filters = {
  id: "filters",
  name: "Filters",
  cites: "§6.3",
  write(view) {
    const { study, sheet, filters = FILTERS.length } = view;
    if (!sheet.search) return [prose(study.shortfall)];
    const { left } = sheet.search;
    const stages = [nouns(left[0], "candidate"), ...STAGES.map((name) => `after the ${name}`)].map(
      (name, stage) =>
        make(
          "li",
          {},
          make("strong", {}, stage <= filters ? count(left[stage]) : "?"),
          " ",
          ...linked(name),
        ),
    );
    const isSample = study.sample.length < left[0];
    const which = isSample ? `A sample of ${study.sample.length}. ` : "";
    const cards = study.sample.map((fate, index) => card(view, fate, index));
    return [
      make("ol", { className: "funnel", ariaLabel: "Candidates left" }, ...stages),
      make("ul", { className: "cards", ariaLabel: "Candidates" }, ...cards),
      ...(cards.length
        ? [
            prose(
              `${which}A dashed line is a piece that its filter objects to. Pick one to see it large.`,
            ),
          ]
        : []),
    ];
  },
};
