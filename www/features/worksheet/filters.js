/** Step 5: the candidates, each stamped with the filter that dropped it. */
/** @import { Role, Working } from "../../types.js" */
/** @import { Block, View } from "./types.js" */

import { button, make } from "../../lib/dom.js";
import { pieceName } from "../../story/paper/notation.js";
import { objection, offending } from "../../story/paper/sentences.js";
import { count, sentences } from "../../text/say.js";
import { isSameGuess } from "./bookmark.js";
import { bound, digitsOf } from "./parts.js";
import { candidate } from "./pictures.js";
import { FILTERS, passed } from "./study.js";
import { linked, prose } from "./terms.js";
import { say } from "./text.js";

/** @param {Working["checks"]} checks @returns {[filter: string, cause: string]} */
function stampOf(checks) {
  const { droppedBy, agreeing, asked } = checks;
  const [first, ...others] = offending(checks).map(pieceName);
  if (droppedBy === "signature")
    return [
      say("worksheet.stamp-signature"),
      others.length
        ? say("worksheet.stamp-lacks-several", { first, others: others.length })
        : say("worksheet.stamp-lacks", { first }),
    ];
  return droppedBy === "sign"
    ? [say("worksheet.stamp-sign"), say("worksheet.stamp-on-piece", { first })]
    : [say("worksheet.stamp-matching"), say("worksheet.stamp-wrong", { count: asked - agreeing })];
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
  const stamp = isDropped
    ? stampOf(checks)
    : isOver
      ? [say("worksheet.stamp-passes"), say("worksheet.all-three")]
      : ["", ""];
  if (isOver && kept)
    stamp[1] = say(isDropped ? "worksheet.stamp-best" : "worksheet.kept", { stamp: stamp[1] });
  const verdict = checks.droppedBy ? objection(checks) : say("worksheet.passes-all-three-filters");
  const element = button("", () => guess(fate.roles), {
    className: `card ${isDropped ? "bad" : "good"}`,
    ariaLabel: say(kept ? "worksheet.candidate-kept" : "worksheet.candidate", {
      number: index + 1,
      verdict,
    }),
    ariaPressed: String(isOver && isSameGuess(fate.roles, roles)),
    title: inWords(fate.roles),
  });
  element.dataset.text = kept
    ? say("worksheet.and-is-kept", { roles: inWords(fate.roles), verdict })
    : `${inWords(fate.roles)}: ${verdict}.`;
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
  write(view) {
    const { study, sheet, filters = FILTERS.length } = view;
    if (!sheet.search) return [prose(study.shortfall)];
    const { left } = sheet.search;
    const stages = [
      say("story.tally-candidates", { count: left[0] }),
      say("worksheet.after-signature-filter"),
      say("worksheet.after-sign-filter"),
      say("worksheet.after-prediction-matching-ratio"),
    ].map((name, stage) =>
      make(
        "li",
        {},
        make("strong", {}, stage <= filters ? count(left[stage]) : "?"),
        " ",
        ...linked(name),
      ),
    );
    const isSample = study.sample.length < left[0];
    const which = isSample && say("worksheet.a-sample-of", { sample: study.sample.length });
    const cards = study.sample.map((fate, index) => card(view, fate, index));
    return [
      make("ol", { className: "funnel", ariaLabel: say("worksheet.candidates-left") }, ...stages),
      make("ul", { className: "cards", ariaLabel: say("worksheet.candidates") }, ...cards),
      ...(cards.length ? [prose(sentences(which, say("worksheet.dashed-line-piece-filter")))] : []),
    ];
  },
};
