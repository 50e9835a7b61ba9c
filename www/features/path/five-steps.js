/** The paper's attack on two neurons, a step at a time. */
/** @import { Mark } from "../../story/scene.js" */
/** @import { Result, Run } from "../../types.js" */
/** @import { Stage } from "./stage.js" */

import { box } from "../../lib/dom.js";
import { stepsOf } from "../../story/index.js";
import { pieceName } from "../../story/paper/notation.js";
import { RESULT } from "../../story/timeline.js";
import { exampleNamed, TWO_NEURONS } from "../../victim/examples.js";
import { portrait } from "../../widgets/figure.js";
import { runJob } from "../../worker/jobs.js";
import { filmOf, plain, verdictOf } from "./film.js";
import { ledger } from "./sums.js";
import { say } from "./text.js";

/** The steps, from 0, after which each kind of number is known. */
const [WEIGHTS, BIASES] = [2, 3];

/** @param {Result} result @param {number} step */
function numbersAt({ found }, step) {
  if (!found?.aligned) return [];
  const [[secret], [copy]] = [found.aligned.victim.layers, found.aligned.found.layers];
  /** @param {number} row @returns {[string, number[], number[]?]} */
  const weights = (row) => [
    say("path.weights-of-neuron", { number: row + 1 }),
    secret.weight[row],
    step >= WEIGHTS ? copy.weight[row] : undefined,
  ];
  return ledger([
    weights(0),
    weights(1),
    [say("path.their-biases"), secret.bias, step >= BIASES ? copy.bias : undefined],
  ]);
}

/** They keep their names from step to step. @param {Run} run @returns {Mark[]} */
const piecesOf = ({ events }) =>
  events
    .filter((event) => event.type === "piece")
    .map(({ id, plane, at }) => ({
      kind: "line",
      plane,
      near: at,
      tone: "muted",
      text: say("story.piece", { name: pieceName(id) }),
    }));

/** @param {Stage} stage */
export async function fiveSteps(stage) {
  const example = exampleNamed("two-neurons");
  const run = await runJob(example, stage.signal);
  const [{ events, result }, film, pieces] = [run, filmOf(run), piecesOf(run)];
  const [figure, numbers] = [
    stage.figure("square").frame([-3, -3, 3, 3]),
    box("ledger", ...numbersAt(result, -1)),
  ];
  stage.beside(numbers);
  const guesses = events.find((event) => event.type === "filtered")?.candidates;
  /** @type {Record<string, string>} */
  const sentences = {
    boundary: say("path.step-boundary"),
    pieces: say("path.step-pieces", { pieces: pieces.length }),
    weights: say("path.step-weights"),
    biases: say("path.step-biases"),
    filter: verdictOf(result, say("path.step-filter", { guesses, queries: result.queries })),
  };

  /** @param {string} id @param {number} step @param {number} share @returns {Mark[]} */
  const marksAt = (id, step, share) => {
    const { attacker, recovered } = film(share, id).scene;
    const measured = recovered.filter(({ kind }) => kind === "line");
    if (step < WEIGHTS) {
      const asked = plain(attacker).filter(({ kind }) => kind !== "line" && kind !== "ring");
      return [...asked, ...pieces.slice(0, measured.length)];
    }
    const copy = plain(recovered).filter(({ kind }) => kind !== "line" && kind !== "segment");
    return [...copy, ...(step > BIASES ? attacker.filter(({ kind }) => kind === "query") : pieces)];
  };

  /** @param {string} id @param {number} step */
  const show = (id, step) => {
    for (const [each, button] of buttons.entries()) button.ariaPressed = String(each === step);
    figure.entitle(say(step < WEIGHTS ? "page.panel-attacker" : "page.panel-recovered"));
    if (step < WEIGHTS) stage.key("yes", "no", "found");
    else if (step > BIASES) stage.key("yes", "no", "boundary", "neuron");
    else stage.key("measured", "neuron");
    numbers.replaceChildren(...numbersAt(result, step));
    stage.tell(sentences[id]);
    stage.play(4, (share) => figure.show(marksAt(id, step, share)));
  };
  const buttons = stepsOf(run).map(({ id, name }, step) =>
    stage.button(
      say("path.numbered", { number: step + 1, title: name }),
      () => show(id, step),
      "step",
    ),
  );
  figure.entitle(say("page.panel-victim"));
  figure.show(portrait(TWO_NEURONS));
  stage.key("boundary", "neuron");
  stage.tell(say("path.before-the-steps"));
  stage.link(say("path.open-the-worksheet"), example, { place: RESULT, worksheet: "signature" });
  stage.link(say("path.see-it-fail"), exampleNamed("missing-piece"), { brief: true });
}
