/** The story of the paper's attack. */
/** @import { AttackEvent } from "../../types.js" */
/** @import { Beat, Story } from "../scene.js" */

import { say } from "../../text/say.js";
import { homeOf } from "../home.js";
import { splitIntoSteps, stepsNamed } from "../parts.js";
import { forWide } from "../wide/paper.js";
import { boundaryBeats } from "./boundary.js";
import { filterBeats, verifyBeats } from "./filter.js";
import { Ledger } from "./ledger.js";
import { pieceBeats } from "./pieces.js";
import { biasBeats, weightBeats } from "./solve.js";

/**
 * Tells the events of one step. `winner` is the guess that the latest round kept, if any.
 * @typedef {(events: AttackEvent[], ledger: Ledger, winner?: import("../../types.js").Solved) => Beat[]} Teller
 */

/** @type {Record<string, Teller>} */
const TELLERS = {
  boundary: boundaryBeats,
  pieces: pieceBeats,
  weights: weightBeats,
  biases: biasBeats,
  filter: filterBeats,
  verify: verifyBeats,
};

/** @type {Story} */
export const paperStory = {
  steps: () => stepsNamed("boundary", "pieces", "weights", "biases", "filter"),
  again: "story.cast-more-rays",
  phases: ({ events }) => [
    { steps: ["boundary"], seconds: 2.5, caption: say("story.find-points") },
    { steps: ["pieces"], seconds: 2, caption: say("story.measure-boundary-straight-pieces") },
    { steps: ["weights", "biases"], seconds: 2.5, caption: say("story.solve-for-weights") },
    {
      steps: ["filter"],
      seconds: 2,
      caption: say(
        events.some(({ type }) => type === "verified")
          ? "story.test-the-copy"
          : "story.no-network-fits-pieces",
      ),
    },
  ],
  beats(run, brief, view) {
    const ledger = new Ledger(run, brief);
    ledger.queries = homeOf(run)?.queries ?? 0;
    /** @type {Parameters<Teller>[2]} */
    let winner;
    const tellers = view?.paper(TELLERS) ?? forWide(run, TELLERS);
    const steps = splitIntoSteps(run.events);
    return steps.flatMap(({ step, events }, index) => {
      if (step === "boundary") {
        const later = steps.slice(index + 1).map(({ step }) => step);
        ledger.isPassing =
          ++ledger.round > 1 && (later.includes("boundary") || !later.includes("filter"));
        ledger.isRepeated = later.indexOf("filter") !== later.lastIndexOf("filter");
      }
      if (step === "weights") {
        winner = events.find((event) => event.type === "guess" && event.kept)?.solved;
      }
      const beats = tellers[step](events, ledger, winner);
      ledger.queries = events.at(-1)?.queries ?? ledger.queries;
      return beats;
    });
  },
};
