/** The paper's attack on two neurons, a step at a time. */
/** @import { Stage } from "./stage.js" */

import { stepsOf } from "../../story/index.js";
import { RESULT } from "../../story/timeline.js";
import { exampleNamed, TWO_NEURONS } from "../../victim/examples.js";
import { portrait } from "../../widgets/figure.js";
import { runJob } from "../../worker/jobs.js";
import { filmOf, plain, verdictOf } from "./film.js";
import { say } from "./text.js";

/** @param {Stage} stage */
export async function fiveSteps(stage) {
  const example = exampleNamed("two-neurons");
  const run = await runJob(example, stage.signal);
  const [{ events, result }, film, figure] = [
    run,
    filmOf(run),
    stage.figure().frame(run.victim.picture.window),
  ];
  const pieces = events.filter(({ type }) => type === "piece").length;
  const guesses = events.find((event) => event.type === "filtered")?.candidates;
  /** @type {Record<string, string>} */
  const sentences = {
    boundary: say("path.step-boundary"),
    pieces: say("path.step-pieces", { pieces }),
    weights: say("path.step-weights"),
    biases: say("path.step-biases"),
    filter: verdictOf(result, say("path.step-filter", { guesses, queries: result.queries })),
  };
  const buttons = stepsOf(run).map(({ id, name }, index) =>
    stage.button(
      say("path.numbered", { number: index + 1, title: name }),
      () => {
        for (const [each, button] of buttons.entries()) button.ariaPressed = String(each === index);
        const isAsking = index < 2;
        figure.entitle(say(isAsking ? "page.panel-attacker" : "page.panel-recovered"));
        stage.tell(sentences[id]);
        stage.play(4, (share) => {
          const { attacker, recovered } = film(share, id).scene;
          const tests = id === "filter" ? attacker.filter(({ kind }) => kind === "query") : [];
          const lines = id === "pieces" ? recovered.filter(({ kind }) => kind === "line") : [];
          const asked = attacker.filter(({ kind }) => kind !== "line");
          figure.show(plain(isAsking ? [...asked, ...lines] : [...recovered, ...tests]));
        });
      },
      "step",
    ),
  );
  figure.entitle(say("page.panel-victim"));
  figure.show(portrait(TWO_NEURONS));
  stage.tell(say("path.before-the-steps"));
  stage.link(say("path.open-the-worksheet"), example, { place: RESULT, worksheet: "signature" });
  stage.link(say("path.see-it-fail"), exampleNamed("missing-piece"), { brief: true });
}
