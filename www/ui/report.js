/** The sheet at the end of a run: weights side by side, the audit, and the diagnosis. */
/** @import { Audit, Network, Result, Run, Score, Settings, Victim } from "../types.js" */

import { box, button, byId, download, jsonFile, make, note } from "../lib/dom.js";
import { shapeSentence } from "../story/ending.js";
import { endsInAPlane, isStandIn, leavesWeightsOpen } from "../story/verdict.js";
import { decimal, percent, scientific } from "../text/format.js";
import { count, say, sentences, textOf } from "../text/say.js";
import { isSmooth, slopesOf } from "../victim/activations.js";
import { defencesOf, UNDEFENDED } from "../victim/defences.js";
import { columnName, unitOf } from "../widgets/names.js";
import { table, tintedName } from "../widgets/table.js";
import { buildPairs } from "./pairs.js";
import { protection } from "./protection.js";

/** The table shows this many weights of a neuron and neurons of a layer; the file has all. */
const [MOST_COLUMNS, MOST_ROWS] = [4, 16];

/** The command's default. */
const LONG_SEARCH = 8;

/** @param {Run} run */
const isTrained = ({ result }) => result?.doubts.some(({ kind }) => kind === "trained");

/** @param {Run} run */
export function reportTitle(run) {
  if (isTrained(run)) return say("page.a-trained-copy");
  if (isStandIn(run)) return say("page.a-stand-in");
  if (leavesWeightsOpen(run)) return say("page.same-boundary-other-weights");
  return say(run.result?.found?.aligned ? "page.weights-side-by-side" : "page.diagnosis");
}

/** @param {Run} run @param {Result} result @param {Score | undefined} rival @param {(changes: Partial<Settings>) => void} rerun @returns {HTMLElement[]} */
export function buildReport(run, result, rival, rerun) {
  const { outcome, reach } = result;
  const { aligned, audit, json, pixels } = result.found ?? {};
  const { diagnosis, gallery, shape } = run.victim;
  const [paper, open] = [run.settings.attack === "paper", leavesWeightsOpen(run)];
  const standIn = isStandIn(run);
  const verdict = make(
    "strong",
    {},
    say("page.heading-in-line", { name: say(`page.outcome-${outcome}`) }),
  );
  /** @type {HTMLElement[]} */
  const parts = [make("p", { className: "claim" }, verdict, " ", textOf(result.summary))];
  const shapes = shapeSentence(run);
  if (shapes) parts.push(make("p", {}, shapes));
  const blind = audit?.blindSpots.map(({ sentence }) => sentence) ?? [];
  if (blind.length) parts.push(make("h3", {}, say("page.blind-spots")), list(blind.map(textOf)));
  if (rival) parts.push(scores([rival, { attack: run.settings.attack, ...result }]));
  const isDefended = defencesOf(run.settings).length > 0;
  if (isDefended)
    parts.push(make("h3", {}, say("page.what-defences-changed")), list(protection(run, result)));
  const lack = run.settings.hideShape ? "page.why-stand-in-for-any-shape" : "page.why-stand-in";
  const wider = say(isTrained(run) ? "page.why-trained" : lack);
  if (open || standIn)
    parts.push(make("p", { className: "why" }, open ? say("page.why-weights-differ") : wider));
  const recovered = outcome === "equivalent" || (outcome === "same-labels" && diagnosis.meets);
  if (paper && !recovered && !run.settings.hideShape && !(isDefended && diagnosis.meets))
    parts.push(...explain(diagnosis, result.stop));
  const weights = aligned && !standIn ? compare(aligned, open, shape) : [];
  const pairs = gallery && pixels && !standIn ? buildPairs(gallery, pixels, shape[1]) : [];
  const figures = audit
    ? [
        facts(
          open ? { ...audit, bound: undefined } : audit,
          reach,
          Boolean(run.settings.range || run.settings.data || result.home),
        ),
      ]
    : [];
  parts.push(
    ...(open || pairs.length ? [...figures, ...pairs, ...weights] : [...weights, ...figures]),
  );

  if (result.caveats.length)
    parts.push(make("h3", {}, say("page.how-far-claim-goes")), list(result.caveats.map(textOf)));

  const actions = [];
  // Patience lengthens only the fit in a plane, and a run that a budget cut short never got to it.
  const ranOutOfPatience = standIn && endsInAPlane(run) && result.stop !== "budget";
  if (ranOutOfPatience && (run.settings.patience ?? 1) < LONG_SEARCH) {
    const search = () => rerun({ patience: LONG_SEARCH });
    actions.push(
      button(say("page.search-longer", { times: LONG_SEARCH }), search, { className: "primary" }),
    );
  }
  if (isDefended) actions.push(button(say("page.run-without-defences"), () => rerun(UNDEFENDED)));
  if (json) {
    actions.push(
      button(say("page.export-recovered-network"), () =>
        download("recovered.json", jsonFile(json)),
      ),
      button(say("page.more-formats"), () => byId("export").click()),
    );
  }
  return actions.length ? [...parts, box("actions", ...actions)] : parts;
}

/** @param {string[]} sentences */
const list = (sentences) =>
  make("ul", { className: "reasons" }, ...sentences.map((text) => make("li", {}, text)));

/** Both attacks on one victim. @param {Score[]} both */
function scores(both) {
  both.sort((a, b) => a.attack.localeCompare(b.attack));
  const cards = both.map(({ attack, outcome, queries }) =>
    make(
      "div",
      {},
      make("dt", {}, say(`page.attack-${attack}`)),
      make("dd", {}, make("strong", {}, say(`page.outcome-${outcome}`))),
      make("dd", {}, say("page.n-questions", { count: queries })),
    ),
  );
  return make("dl", { className: "scores" }, ...cards);
}

/** @param {Victim["diagnosis"]} diagnosis @param {Result["stop"]} stop */
function explain({ meets, reasons }, stop) {
  const heading = say(
    meets ? "page.victim-meets-paper-conditions" : "page.victim-outside-paper-conditions",
  );
  const remark = meets
    ? (stop === "stuck" || stop === "rough" || stop === "too-large") && say(`page.advice-${stop}`)
    : say("page.diagnosis-sees-weights");
  return [make("h3", {}, heading), list(reasons.map(textOf)), ...(remark ? [note(remark)] : [])];
}

/** @param {{ victim: Network, found: Network }} aligned @param {boolean} open Whether a difference is no error. @param {number[]} shape */
function compare({ victim, found }, open, shape) {
  /** @type {(HTMLElement | string)[][]} */
  const rows = [];
  let parameters = 0;
  for (const [layer, { weight, bias }] of victim.layers.entries()) {
    const other = found.layers[layer];
    const [ourLeaks, theirLeaks] = [victim.layers[layer], other].map(slopesOf);
    parameters += bias.length * (shape[layer] + (ourLeaks ? 2 : 1));
    for (const [row, weights] of weight.slice(0, MOST_ROWS).entries()) {
      const { name, tone } = unitOf(victim, layer, row);
      /** @type {(part: string, ours: number, theirs: number) => void} */
      const add = (part, ours, theirs) => {
        const cells = [decimal(ours, 6), decimal(theirs, 6)];
        if (!open) cells.push(scientific(Math.abs(ours - theirs)));
        rows.push([tintedName(`${name} · ${part}`, tone), ...cells]);
      };
      for (const [column, value] of weights.slice(0, MOST_COLUMNS).entries()) {
        add(columnName(victim, layer, column), value, other.weight[row][column]);
      }
      add(say("page.bias"), bias[row], other.bias[row]);
      if (ourLeaks && theirLeaks) add(say("page.leak"), ourLeaks[row], theirLeaks[row]);
    }
  }
  const columns = [
    "",
    say("page.column-victim"),
    say("page.column-recovered"),
    ...(open ? [] : [say("page.column-error")]),
  ];
  return [
    table(columns, rows, { className: "comparison" }),
    note(
      sentences(
        say(isSmooth(victim) ? "page.sorted-alike" : "page.sorted-and-scaled"),
        rows.length < parameters && say("page.rows-shown", { rows: rows.length, parameters }),
      ),
    ),
  ];
}

/** @param {Audit} audit @param {Result["reach"]} reach @param {boolean} hasRange Whether the bound holds in a range. */
function facts({ agreement, nearBoundary, bound, tied }, reach, hasRange) {
  const entries = [
    [say("page.same-label-fresh-inputs", { samples: agreement.samples }), percent(agreement.share)],
    [say("page.constant-answer-would-score"), percent(agreement.constant)],
  ];
  if (nearBoundary)
    entries.push([say("page.same-label-beside-boundary"), percent(nearBoundary.share)]);
  if (tied) entries.push([say("page.tied-inputs"), percent(tied)]);
  if (reach) entries.push([say("page.claimed-out-to"), `±${count(reach)}`]);
  // The factor outweighs rounding to two digits, so that what is written is still a bound.
  if (bound != null)
    entries.push([
      say(hasRange ? "page.proven-error-in-range" : "page.proven-error-within-one"),
      `≤ ${scientific(bound * 1.05)}`,
    ]);
  return make(
    "dl",
    { className: "facts" },
    ...entries.flatMap(([term, value]) => [make("dt", {}, term), make("dd", {}, value)]),
  );
}
