/** What a run's defences did and did not protect, from the run's own figures. */
/** @import { Agreement, Audit, Result, Run } from "../types.js" */

import { defencesOf } from "../defences.js";
import { count, percent, scientific } from "../format.js";
import { succeeded } from "../story/verdict.js";
import { make } from "./dom.js";

/** From this agreement on, the labels count as copied. */
const COPIED = 0.99;
/** Weights this close are the victim's, to the three decimals that anyone would read. */
const SAME_WEIGHTS = 1e-3;

/** @param {Agreement} agreement */
const score = ({ share, constant }) =>
  `${percent(share)} (a constant answer scores ${percent(constant)})`;

/** @param {Agreement} agreement @param {string} where */
function judge(agreement, where) {
  const { share, constant } = agreement;
  const figure = `the copy’s agreement is ${score(agreement)}`;
  if (constant >= COPIED) return `The victim has nearly one label ${where}, and ${figure}.`;
  if (share >= COPIED) return `The labels ${where} were not protected: ${figure}.`;
  if (share > constant) return `The labels ${where} were partly copied: ${figure}.`;
  return `The labels ${where} were not copied in this run: ${figure}.`;
}

/** @param {Audit} audit */
function weights({ parameterError }) {
  if (parameterError == null) return "The copy has another shape, so its weights do not compare.";
  const verdict = parameterError < SAME_WEIGHTS ? "were not protected" : "were not pinned down";
  return `The weights ${verdict}: the largest error is ${scientific(parameterError)}.`;
}

/** @param {number} budget @param {Result} result */
function spending(budget, result) {
  const used = `${count(result.queries)} of the ${count(budget)} questions allowed`;
  if (result.reason.includes("budget of"))
    return `The budget stopped the attack before it could finish, at ${used}.`;
  return `The budget ${succeeded(result) ? "protected nothing" : "is not what stopped it"}: the attack ended after ${used}.`;
}

/** @param {Run} run @param {Result} result @returns {HTMLElement[]} */
export function buildProtection({ settings }, result) {
  if (!defencesOf(settings).length) return [];
  const [{ defences, maxQueries }, audit] = [settings, result.found?.audit];
  const points = maxQueries == null ? [] : [spending(maxQueries, result)];
  if (!audit) {
    points.push(
      "This run got no network. That is no proof of safety: the other attack or other settings may get one.",
    );
  } else {
    if (audit.insideBox) points.push(judge(audit.insideBox, `inside the box ±${defences?.clamp}`));
    points.push(judge(audit.agreement, audit.insideBox ? "in and beyond it" : "of fresh inputs"));
    if (defences?.float32 && audit.nearBoundary) {
      points.push(
        `Float32 only roughens the boundary, in about its seventh digit. Right beside it, agreement is ${percent(audit.nearBoundary.share)}.`,
      );
    }
    points.push(weights(audit));
  }
  return [
    make("h3", {}, "What the defences did and did not protect"),
    make("ul", { className: "reasons protection" }, ...points.map((text) => make("li", {}, text))),
  ];
}
