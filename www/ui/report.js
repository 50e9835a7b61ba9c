/** The sheet at the end of a run: weights side by side, the audit, and the diagnosis. */
/** @import { Audit, Network, Result, Run, Score, Settings, Victim } from "../types.js" */

import { box, button, byId, download, jsonFile, make, note } from "../lib/dom.js";
import {
  ATTACK_NAMES,
  endsInAPlane,
  isStandIn,
  leavesWeightsOpen,
  VERDICTS,
} from "../story/verdict.js";
import { decimal, inPageWords, percent, plural, scientific } from "../text/format.js";
import { count } from "../text/say.js";
import { defencesOf, UNDEFENDED } from "../victim/defences.js";
import { columnName, unitOf } from "../widgets/names.js";
import { table, tintedName } from "../widgets/table.js";
import { buildPairs } from "./pairs.js";
import { protection } from "./protection.js";

/** The table shows this many weights of a neuron and neurons of a layer; the file has all. */
const [MOST_COLUMNS, MOST_ROWS] = [4, 16];

/** The command's default. */
const LONG_SEARCH = 8;

const OPEN_WEIGHTS =
  "Labels show only where the output changes sign, not how large it is elsewhere, so different neurons can draw the very same boundary. Both sets of weights give the labels that were seen.";

const STAND_IN =
  "The search for a network of the victim’s shape ran out, so a wider one was built from the boundary’s pieces. It copies the labels; its neurons say nothing about the victim’s, and are not drawn.";

const TRAINED =
  "This copy is a wider network that was trained on the answers. It has the boundary only roughly, and its neurons are not drawn.";

/** What may help the paper's attack on a victim that meets its conditions. @type {Partial<Record<Result["stop"], string>>} */
const ADVICE = {
  stuck:
    "So a finer precision or another attack seed, both in Settings, under More, may recover it.",
  rough: "So a finer precision, in Settings, under More, may recover it.",
  "too-large":
    "But the attack would have too many guesses to try, whatever its settings. The boundary walk does not guess.",
};

/** @param {Run} run */
const isTrained = ({ result }) => result?.doubts.some(({ kind }) => kind === "trained");

/** @param {Run} run */
export function reportTitle(run) {
  if (isTrained(run)) return "A trained copy";
  if (isStandIn(run)) return "A stand-in";
  if (leavesWeightsOpen(run)) return "Same boundary, other weights";
  return run.result?.found?.aligned ? "Weights side by side" : "Diagnosis";
}

/** @param {Run} run @param {Result} result @param {Score | undefined} rival @param {(changes: Partial<Settings>) => void} rerun @returns {HTMLElement[]} */
export function buildReport(run, result, rival, rerun) {
  const { outcome, reach } = result;
  const { aligned, audit, json, pixels } = result.found ?? {};
  const { diagnosis, gallery, shape } = run.victim;
  const [paper, open] = [run.settings.attack === "paper", leavesWeightsOpen(run)];
  const standIn = isStandIn(run);
  const verdict = make("strong", {}, `${VERDICTS[outcome]}. `);
  /** @type {HTMLElement[]} */
  const parts = [make("p", { className: "claim" }, verdict, inPageWords(result.summary))];
  const blind = audit?.blindSpots.map(({ sentence }) => sentence) ?? [];
  if (blind.length) parts.push(make("h3", {}, "What the attack could not know"), list(blind));
  if (rival) parts.push(scores([rival, { attack: run.settings.attack, ...result }]));
  const isDefended = defencesOf(run.settings).length > 0;
  if (isDefended)
    parts.push(make("h3", {}, "What the defences changed"), list(protection(run, result)));
  const wider = isTrained(run) ? TRAINED : STAND_IN;
  if (open || standIn) parts.push(make("p", { className: "why" }, open ? OPEN_WEIGHTS : wider));
  const recovered = outcome === "equivalent" || (outcome === "same-labels" && diagnosis.meets);
  if (paper && !recovered && !(isDefended && diagnosis.meets))
    parts.push(...explain(diagnosis, result.stop));
  const weights = aligned && !standIn ? compare(aligned, open, shape) : [];
  const pairs = gallery && pixels && !standIn ? buildPairs(gallery, pixels, shape[1]) : [];
  const figures = audit
    ? [
        facts(
          open ? { ...audit, bound: undefined } : audit,
          reach,
          run.settings.range || run.settings.data || result.home ? "in the range" : "within ±1",
        ),
      ]
    : [];
  parts.push(
    ...(open || pairs.length ? [...figures, ...pairs, ...weights] : [...weights, ...figures]),
  );

  if (result.caveats.length)
    parts.push(make("h3", {}, "How far the claim goes"), list(result.caveats));

  const actions = [];
  // Patience lengthens only the fit in a plane, and a run that a budget cut short never got to it.
  const ranOutOfPatience = standIn && endsInAPlane(run) && result.stop !== "budget";
  if (ranOutOfPatience && (run.settings.patience ?? 1) < LONG_SEARCH) {
    const search = () => rerun({ patience: LONG_SEARCH });
    actions.push(button(`Search ${LONG_SEARCH} times as long`, search, { className: "primary" }));
  }
  if (isDefended) actions.push(button("Run without defences", () => rerun(UNDEFENDED)));
  if (json) {
    actions.push(
      button("Export the recovered network", () => download("recovered.json", jsonFile(json))),
      button("More formats", () => byId("export").click()),
    );
  }
  return actions.length ? [...parts, box("actions", ...actions)] : parts;
}

/** @param {string[]} sentences */
const list = (sentences) =>
  make(
    "ul",
    { className: "reasons" },
    ...sentences.map((text) => make("li", {}, inPageWords(text))),
  );

/** Both attacks on one victim. @param {Score[]} both */
function scores(both) {
  both.sort((a, b) => a.attack.localeCompare(b.attack));
  const cards = both.map(({ attack, outcome, queries }) =>
    make(
      "div",
      {},
      make("dt", {}, ATTACK_NAMES[attack]),
      make("dd", {}, make("strong", {}, VERDICTS[outcome])),
      make("dd", {}, plural(queries, "question")),
    ),
  );
  return make("dl", { className: "scores" }, ...cards);
}

/** @param {Victim["diagnosis"]} diagnosis @param {Result["stop"]} stop */
function explain({ meets, reasons }, stop) {
  const heading = meets
    ? "This victim meets the paper’s conditions"
    : "This victim is outside the paper’s conditions";
  const remark = meets
    ? ADVICE[stop]
    : "This comes from the victim’s weights, which the attacker never sees.";
  return [make("h3", {}, heading), list(reasons), ...(remark ? [note(remark)] : [])];
}

/** @param {{ victim: Network, found: Network }} aligned @param {boolean} open Whether a difference is no error. @param {number[]} shape */
function compare({ victim, found }, open, shape) {
  /** @type {(HTMLElement | string)[][]} */
  const rows = [];
  let parameters = 0;
  for (const [layer, { weight, bias }] of victim.layers.entries()) {
    const other = found.layers[layer];
    parameters += bias.length * (shape[layer] + 1);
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
      add("bias", bias[row], other.bias[row]);
    }
  }
  const columns = ["", "victim", "recovered", ...(open ? [] : ["error"])];
  const part = rows.length < parameters ? ` ${rows.length} of ${count(parameters)} are shown.` : "";
  return [
    table(columns, rows, { className: "comparison" }),
    note(
      `Labels cannot show the order or scale of neurons, so both networks are sorted and scaled alike.${part}`,
    ),
  ];
}

/** @param {Audit} audit @param {Result["reach"]} reach @param {string} where The bound holds. */
function facts({ agreement, nearBoundary, bound, tied }, reach, where) {
  const entries = [
    [`Same label on ${count(agreement.samples)} fresh inputs`, percent(agreement.share)],
    ["A constant answer would score", percent(agreement.constant)],
  ];
  if (nearBoundary)
    entries.push(["Same label right beside the boundary", percent(nearBoundary.share)]);
  if (tied) entries.push(["Inputs whose label hangs on the victim’s rounding", percent(tied)]);
  if (reach) entries.push(["Claimed out to", `±${count(reach)}`]);
  // The factor outweighs rounding to two digits, so that what is written is still a bound.
  if (bound != null)
    entries.push([`Proven output error, for inputs ${where}`, `≤ ${scientific(bound * 1.05)}`]);
  return make(
    "dl",
    { className: "facts" },
    ...entries.flatMap(([term, value]) => [make("dt", {}, term), make("dd", {}, value)]),
  );
}
