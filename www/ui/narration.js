/** @import { Scene } from "../story/scene.js" */
/** @import { Result } from "../types.js" */

import { byId, make } from "../lib/dom.js";
import { tally } from "../story/parts.js";
import { say } from "../text/say.js";
import { withTerms } from "../widgets/terms.js";

const MOST_FORMULAS = 5;

/**
 * The sentence, formulas and figures under the panels.
 * @param {string} caption
 * @param {Scene} scene
 * @param {Result} [result] Given at the end of the timeline only.
 * @param {boolean} [isPlain] Whether its terms are left unmarked, as in the opening.
 */
export function narrate(caption, { queries, figures, formulas = [], unknown }, result, isPlain) {
  if (byId("caption").textContent !== caption)
    byId("caption").replaceChildren(...(isPlain ? [caption] : withTerms(caption)));

  const written = formulas.slice(0, MOST_FORMULAS).map((formula) => make("span", {}, formula));
  if (formulas.length > MOST_FORMULAS) written.push(make("span", {}, "…"));
  if (unknown) written.at(-1)?.append(make("span", { className: "unknown" }, unknown));
  fill(byId("formulas"), written);

  const asked = tally(queries, "story.tally-questions-asked");
  fill(byId("tally"), [
    make("strong", {}, asked.value),
    make("span", {}, say("page.some-are-drawn")),
  ]);
  const all = [asked, ...figures];
  fill(
    byId("figures"),
    all.map(({ value, label }) => make("div", {}, make("dt", {}, label), make("dd", {}, value))),
  );

  const { dataset } = byId("narration");
  if (result) Object.assign(dataset, { outcome: result.outcome, queries: result.queries });
  else for (const key of ["outcome", "queries"]) delete dataset[key];
}

/** @param {HTMLElement} parent @param {HTMLElement[]} children */
function fill(parent, children) {
  const text = children.map((child) => child.textContent).join("");
  if (parent.textContent !== text) parent.replaceChildren(...children);
}
