/** The story of the paper's attack. */
/** @import { AttackEvent } from "../../types.js" */
/** @import { Beat, Story } from "../scene.js" */

import { splitIntoSteps } from "../parts.js";
import { boundaryBeats } from "./boundary.js";
import { filterBeats, verifyBeats } from "./filter.js";
import { Ledger } from "./ledger.js";
import { pieceBeats } from "./pieces.js";
import { biasBeats, weightBeats } from "./solve.js";

/**
 * Tells the events of one step. `winner` is the guess that the latest round kept, if any.
 * @typedef {(events: AttackEvent[], ledger: Ledger, winner?: import("../../types.js").EventOf<"guess">) => Beat[]} Teller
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
  steps: () => [
    { id: "boundary", name: "Find the boundary" },
    { id: "pieces", name: "Measure each piece" },
    { id: "weights", name: "Solve weights" },
    { id: "biases", name: "Solve biases" },
    { id: "filter", name: "Filter candidates" },
  ],
  beats(run) {
    const ledger = new Ledger(run.victim.picture.network);
    /** @type {Parameters<Teller>[2]} */
    let winner;
    return splitIntoSteps(run.events).flatMap(({ step, events }) => {
      if (step === "boundary") ledger.round++;
      if (step === "weights") {
        winner = events
          .filter((event) => event.type === "guess")
          .find((guess) => !guess.rejectedBy);
      }
      const beats = TELLERS[step](events, ledger, winner);
      ledger.queries = events.at(-1)?.queries ?? ledger.queries;
      return beats;
    });
  },
};
