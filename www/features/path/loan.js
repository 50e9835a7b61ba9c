/** A made-up loan approver: the visitor applies, and then the attacker finds its weights. */
/** @import { Mark } from "../../story/scene.js" */
/** @import { Job, Network, Point } from "../../types.js" */
/** @import { Stage } from "./stage.js" */

import { box } from "../../lib/dom.js";
import { labelTone } from "../../render/palette.js";
import { networkMarks } from "../../story/parts.js";
import { DEFAULT_SETTINGS } from "../../victim/examples.js";
import { parametersOf } from "../../victim/network.js";
import { inside } from "../../wasm/hardlabel.js";
import { runJob } from "../../worker/jobs.js";
import { filmOf, plain, verdictOf } from "./film.js";
import { ledger, sumOf } from "./sums.js";
import { say } from "./text.js";

/** @type {Network} */
const BANK = { layers: [{ weight: [[1, -2.5]], bias: [-20] }] };

/** Income and debt, in thousands. @type {Job} */
const JOB = {
  source: BANK,
  settings: {
    ...DEFAULT_SETTINGS,
    range: [
      [0, 120],
      [0, 40],
    ],
  },
};

/** A range is drawn from −3 to 3. */
const HALF = 3;

/** Both are scaled so that income has the weight 1. @param {Network} network */
const ruleOf = (network) => parametersOf(network).map((value, _, [first]) => value / first);

/** @param {Network} [copy] */
function numbersOf(copy) {
  const names = [
    say("path.weight-of-income"),
    say("path.weight-of-debt"),
    say("path.fixed-amount"),
  ];
  return ledger(names.map((name, row) => [name, [ruleOf(BANK)[row]], copy && [ruleOf(copy)[row]]]));
}

/** @param {Stage} stage */
export async function loan(stage) {
  const run = await runJob(JOB, stage.signal);
  const [{ network, axes = [] }, { result }, film] = [run.victim.picture, run, filmOf(run)];
  const names = [say("path.refused"), say("path.approved")];
  const figure = stage.figure("square").frame([-HALF, -HALF, HALF, HALF]);
  Object.assign(figure.surface, {
    units: axes,
    names,
    axes: [say("path.income"), say("path.debt")],
  });
  const numbers = box("ledger", ...numbersOf());
  stage.beside(numbers);
  stage.key("approved", "refused");
  stage.formula(say("path.secret-rule"));

  /** @type {Mark[]} */
  const asked = [];
  /** @type {Mark[]} */
  let copy = [];
  /** @param {Point} at */
  const apply = (at) => {
    stage.stop();
    const { label } = inside(network, ...at);
    asked.push({ kind: "query", at, label, strong: true, radius: 6 });
    figure.show([
      ...copy,
      ...asked,
      { kind: "name", at, text: names[label], tone: `${labelTone(label)}-text` },
    ]);
    const [income, debt] = axes.map(([origin, unit], axis) =>
      Math.round(1000 * (origin + unit * at[axis])),
    );
    stage.tell(say(label ? "path.loan-approved" : "path.loan-refused", { income, debt }));
  };
  figure.canvas.classList.add("asks");
  figure.canvas.onclick = (event) => apply(figure.surface.pointOf(event));
  const anywhere = () => 0.95 * HALF * (2 * Math.random() - 1);
  stage.button(say("path.apply-at-random"), () => apply([anywhere(), anywhere()]));

  /** @param {number} share */
  const attack = (share) => {
    const marks = plain(film(share, "boundary", "pieces").scene.attacker);
    if (share < 1 || !result.found) return figure.show(marks);
    copy = networkMarks(result.found.picture, true);
    figure.show([
      ...copy,
      ...marks.filter(({ kind }) => kind === "query" || kind === "found"),
      ...asked,
    ]);
    const found = JSON.parse(result.found.json);
    numbers.replaceChildren(...numbersOf(found));
    const sum = sumOf(ruleOf(found), [say("path.times-income"), say("path.times-debt")]);
    stage.formula(say("path.found-rule", { sum }));
    const solved = run.events.find(({ type }) => type === "filtered")?.queries ?? 0;
    stage.tell(
      verdictOf(result, say("path.loan-copied", { solved, tests: result.queries - solved })),
    );
  };
  const start = () => {
    stage.key("approved", "refused", "found");
    stage.tell(say("path.loan-attack"));
    stage.play(5, attack);
  };
  stage.button(say("path.let-the-attacker"), start, "primary");
  apply([-1.4, 1.2]);
}
