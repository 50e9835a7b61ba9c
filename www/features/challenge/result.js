/** The grade, beside the machine's count on the same victim. */
/** @import { Job, Network, Reply } from "../../types.js" */
/** @import { Round } from "./round.js" */

import { box, button, make, note, tint } from "../../lib/dom.js";
import { succeeded } from "../../story/verdict.js";
import { messageOf } from "../../text/errors.js";
import { decimal, percent } from "../../text/format.js";
import { sentences, textOf } from "../../text/say.js";
import { encodeLink } from "../../wasm/hardlabel.js";
import { unitOf } from "../../widgets/names.js";
import { table } from "../../widgets/table.js";
import { runJob } from "../../worker/jobs.js";
import { LAST_SEED, LEVELS } from "./levels.js";
import { addressOf, panel, way } from "./parts.js";
import { say } from "./text.js";
import { size } from "./words.js";

/** @param {Round} round @returns {[string, string]} */
function verdictOf({ grade, puzzle: { goal, name } }) {
  const reveal = name && say("challenge.it-was", { name });
  if (!grade)
    return [say("challenge.here-is-the-victim"), sentences(reveal, say("challenge.no-grade"))];
  const { met, measure } = grade;
  const figure = {
    near: say("challenge.grade-near", { measure: size(measure), limit: goal.limit }),
    weights: say("challenge.grade-weights", { measure: size(measure), limit: goal.limit }),
    match: say("challenge.grade-match", { measure: percent(measure), limit: percent(goal.limit) }),
  }[goal.kind];
  return [
    say(
      met
        ? goal.kind === "near"
          ? "challenge.goal-met-you-found"
          : "challenge.goal-met-you-copied"
        : "challenge.goal-missed",
    ),
    sentences(reveal, figure),
  ];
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
  return table(
    [
      say("challenge.weights-bias"),
      say("challenge.column-victim"),
      ...(copy ? [say("challenge.yours-rescaled")] : []),
    ],
    rows,
  );
}

/** Two bars, of which the machine's grows while it runs. @param {Round} round @param {AbortSignal} signal */
function race({ puzzle: { job, goal, axes }, notebook }, signal) {
  const bars = [say("challenge.you"), say("challenge.the-machine")].map((name) => {
    const [bar, figure] = [make("span"), make("b")];
    return { bar, figure, element: box("lane", make("span", {}, name), box("meter", bar), figure) };
  });
  const remark = make("p", { className: "note", role: "status" }, say("challenge.machine-work"));
  /** @param {number} queries */
  const show = (queries) => {
    const counts = [notebook.asked.length, queries];
    for (const [index, { bar, figure }] of bars.entries()) {
      bar.style.width = `${(100 * counts[index]) / Math.max(1, ...counts)}%`;
      figure.textContent = say("page.n-questions", { count: counts[index] });
    }
  };
  const attack = say(`challenge.the-${job.settings.attack}`);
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
    remark.textContent = !succeeded(reply.result)
      ? `${attack}: ${say(`challenge.ended-${outcome === "partial" ? outcome : "failed"}`)}. ${textOf(summary)}`
      : say(
          goal.kind === "near"
            ? "challenge.machine-found-point"
            : axes[0] === "u"
              ? "challenge.machine-copied-all-inputs"
              : "challenge.machine-copied",
          { digits, queries, attack },
        );
  };
  show(0);
  runJob(job, signal, receive).catch((error) => {
    remark.textContent = say("challenge.machine-could-not-run", { cause: messageOf(error) });
  });
  return box("race", ...bars.map(({ element }) => element), remark);
}

/** The demo of a job, from its start. @param {Job} job */
function demoOf({ source, settings, frame }) {
  if ("file" in source) throw new TypeError("A challenge's victim comes from a level or a link.");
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
    const dare = grade?.met && say("challenge.dare", { count: round.notebook.asked.length });
    try {
      await navigator.clipboard.writeText([dare, location.href].filter(Boolean).join(" "));
      sent.textContent = say("challenge.link-copied");
    } catch {
      sent.textContent = say("page.link-in-address-bar");
    }
  };
  const ways = [
    next &&
      way(
        say("challenge.next", { name: say(`challenge.${next.id}-name`) }),
        addressOf(next.id),
        "primary",
      ),
    another === undefined
      ? undefined
      : way(say("challenge.another-victim"), another, next ? "" : "primary"),
    button(say("challenge.start-again"), restart),
    way(say("challenge.watch-the-machine"), demoOf(puzzle.job)),
    button(say("challenge.dare-a-friend"), send),
  ].filter((element) => element !== undefined);

  const parts = [heading, race(round, signal)];
  if (goal.kind === "weights") parts.push(weightsOf(board.victim, grade?.rescaled));
  const legend =
    round.copy.answer && goal.kind !== "near" ? say("challenge.dashed-line-your-copy") : "";
  if (legend) parts.push(note(legend));
  if (level && isReplay && grade?.met) parts.push(note(say("challenge.you-had-seen-victim")));
  if (level) parts.push(make("p", { className: "goal" }, say(`challenge.${level.id}-lesson`)));
  const body = box("body", ...parts, sent, box("end", ...ways));
  const element = panel(
    "result",
    say("challenge.result"),
    hints ? say("challenge.with-hints", { count: hints }) : "",
    body,
  );
  element.dataset.met = String(grade?.met ?? false);
  return { element, heading };
}
