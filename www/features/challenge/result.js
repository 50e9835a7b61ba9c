/** The grade, beside the machine's count on the same victim. */
/** @import { Job, Network, Reply } from "../../types.js" */
/** @import { Round } from "./round.js" */

import { box, button, make, note, tint } from "../../lib/dom.js";
import { ATTACK_NAMES, succeeded, VERDICTS } from "../../story/verdict.js";
import { messageOf } from "../../text/errors.js";
import { decimal, inPageWords, percent, plural } from "../../text/format.js";
import { count } from "../../text/say.js";
import { encodeLink } from "../../wasm/hardlabel.js";
import { unitOf } from "../../widgets/names.js";
import { table } from "../../widgets/table.js";
import { runJob } from "../../worker/jobs.js";
import { LAST_SEED, LEVELS } from "./levels.js";
import { addressOf, panel, way } from "./parts.js";
import { size } from "./words.js";

/** @param {Round} round @returns {[string, string]} */
function verdictOf({ grade, puzzle: { goal, name } }) {
  const reveal = name ? `It was ${name}. ` : "";
  if (!grade)
    return ["Here is the victim.", `${reveal}You handed in nothing, so there is no grade.`];
  const { met, measure } = grade;
  const figure = {
    near: `Your point is ${size(measure)} from the boundary. The goal was ${goal.limit} or less.`,
    weights: `Your worst weight is off by ${size(measure)}, allowing for order and scale. The goal was ${goal.limit} or less.`,
    match: `Your outline matches ${percent(measure)}. The goal was ${percent(goal.limit)} or more.`,
  }[goal.kind];
  const win = goal.kind === "near" ? "You found it." : "You copied it.";
  return [met ? `Goal met. ${win}` : "Goal missed.", reveal + figure];
}

/** @param {Network} victim @param {Network} [copy] In the victim's order and scale. */
function weightsOf(victim, copy) {
  /** @type {(network: Network, layer: number, row: number, digits: number) => string} */
  const numbers = ({ layers }, layer, row, digits) =>
    [...layers[layer].weight[row], layers[layer].bias[row]]
      .map((v) => decimal(v, digits))
      .join(",  ");
  const rows = victim.layers.flatMap(({ bias }, layer) =>
    bias.map((_, row) => {
      const { name, tone } = unitOf(victim, layer, row);
      const yours = copy ? [numbers(copy, layer, row, 3)] : [];
      return [tint(make("span", {}, name), tone), numbers(victim, layer, row, 1), ...yours];
    }),
  );
  return table(["Weights, bias", "The victim’s", ...(copy ? ["Yours, rescaled"] : [])], rows);
}

/** Two bars, of which the machine's grows while it runs. @param {Round} round @param {AbortSignal} signal */
function race({ puzzle: { job, goal, axes }, notebook }, signal) {
  const bars = ["You", "The machine"].map((name) => {
    const [bar, figure] = [make("span"), make("b")];
    return { bar, figure, element: box("lane", make("span", {}, name), box("meter", bar), figure) };
  });
  const remark = make("p", { className: "note", role: "status" }, "The machine is at work…");
  /** @param {number} queries */
  const show = (queries) => {
    const counts = [notebook.asked.length, queries];
    for (const [index, { bar, figure }] of bars.entries()) {
      bar.style.width = `${(100 * counts[index]) / Math.max(1, ...counts)}%`;
      figure.textContent = plural(counts[index], "question");
    }
  };
  const attack = ATTACK_NAMES[job.settings.attack].replace(
    /^./,
    (first) => `The ${first.toLowerCase()}`,
  );
  const digits = Math.round(-Math.log10(job.settings.precision));
  /** The count at its first boundary point. @type {number | undefined} */
  let first;
  /** @param {Reply} reply */
  const receive = (reply) => {
    if (reply.type === "events") {
      first ??= reply.events.find((event) => event.type === "ray" && event.found)?.queries;
      const latest = reply.events.at(-1);
      if (latest && goal.kind !== "near") show(latest.queries);
    }
    if (reply.type !== "done") return;
    const { queries, outcome, summary } = reply.result;
    show(goal.kind === "near" ? (first ?? queries) : queries);
    const reach = axes[0] === "u" ? "a network of all the inputs" : "a whole network";
    remark.textContent = !succeeded(reply.result)
      ? `${attack}: ${VERDICTS[outcome].toLowerCase()}. ${inPageWords(summary)}`
      : goal.kind === "near"
        ? `That is its first boundary point, which it pins to ${digits} digits. It goes on to copy the whole victim, with ${count(queries)} questions in all.`
        : `${attack} copied it. Its task is harder than yours: it works to ${digits} digits, builds ${reach}, and tests that.`;
  };
  show(0);
  runJob(job, signal, receive).catch((error) => {
    remark.textContent = `The machine could not run. ${messageOf(error)}`;
  });
  return box("race", ...bars.map(({ element }) => element), remark);
}

/** The demo of a job, from its start. @param {Job} job */
function demoOf({ source, settings, frame }) {
  if ("file" in source) throw new Error("A challenge's victim comes from a level or a link.");
  return `${location.pathname}#${encodeLink({ victim: source, settings, view: { frame }, position: 0 })}`;
}

/** @param {Round} round @param {() => void} restart @param {AbortSignal} signal */
export function resultPanel(round, restart, signal) {
  const [{ grade, puzzle }, { hints, isReplay }] = [round, round.progress];
  const { level, seed = 0, board, goal } = puzzle;
  const [verdict, figure] = verdictOf(round);
  const heading = make(
    "p",
    { className: "verdict", tabIndex: -1 },
    make("strong", {}, verdict),
    " ",
    figure,
  );
  const next = level && grade?.met ? LEVELS[LEVELS.indexOf(level) + 1] : undefined;
  const another = level && addressOf(level.id, (seed + 1) % (LAST_SEED + 1));

  const sent = make("p", { className: "note", role: "status" });
  const send = async () => {
    const dare = grade?.met
      ? `I did it in ${plural(round.notebook.asked.length, "question")}. `
      : "";
    try {
      await navigator.clipboard.writeText(`${dare}${location.href}`);
      sent.textContent = "Link copied. It hides the same victim, and its secret rests on honour.";
    } catch {
      sent.textContent = "The link is in the address bar: copy it from there.";
    }
  };
  const ways = [
    next && way(`Next: ${next.name}`, addressOf(next.id), "primary"),
    another === undefined ? undefined : way("Another victim", another, next ? "" : "primary"),
    button("Start again", restart),
    way("Watch the machine", demoOf(puzzle.job)),
    button("Dare a friend", send),
  ].filter((element) => element !== undefined);

  const parts = [heading, race(round, signal)];
  if (goal.kind === "weights") parts.push(weightsOf(board.victim, grade?.rescaled));
  const legend = round.copy.answer && goal.kind !== "near" ? "The dashed line is your copy." : "";
  if (legend) parts.push(note(legend));
  if (level && isReplay && grade?.met)
    parts.push(note("You had seen this victim before, so this game does not count as your best."));
  if (level) parts.push(make("p", { className: "goal" }, level.lesson));
  const body = box("body", ...parts, sent, box("end", ...ways));
  const element = panel("result", "Result", hints ? `with ${plural(hints, "hint")}` : "", body);
  element.dataset.met = String(grade?.met ?? false);
  return { element, heading };
}
