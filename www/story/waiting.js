/** What stands in while the story waits for an attack that is still running. */
/** @import { Run } from "../types.js" */
/** @import { Scene } from "./scene.js" */

import { count } from "../text/say.js";
import { networkMarks } from "./parts.js";

/** The rough copy that a long walk trains on its way, once there is one. @param {Run} run */
export const stopgapOf = ({ events }) => events.find((event) => event.type === "stopgap");

/**
 * The counter goes on, and any copy is shown at once. `isHome` asks for the victim's own plane.
 * @param {Run} run @param {Scene} last
 * @returns {{ caption: string, scene: Scene, isHome?: boolean }}
 */
export function waiting(run, last) {
  const { events } = run;
  const scene = { ...last, queries: Math.max(last.queries, events.at(-1)?.queries ?? 0) };
  const stopgap = stopgapOf(run);
  if (stopgap) {
    const { spread, spreadAgreeing } = stopgap.tested;
    return {
      caption: `The search for an exact copy goes on. Meanwhile, here is a rough one that gave the victim’s answer on ${count(spreadAgreeing)} of ${count(spread)} test inputs.`,
      scene: roughScene(run, scene.queries),
      isHome: true,
    };
  }
  const copied = events.filter((event) => event.type === "copied").at(-1);
  const step = events.filter((event) => event.type === "step").at(-1)?.step;
  if (!copied || step !== "fit") return { caption: "The attack is still at work…", scene };
  return {
    caption:
      "Here is the traced copy. Behind it, the search for a network of the victim’s own shape goes on.",
    scene: {
      ...scene,
      recovered: networkMarks(copied.network, true),
      note: "traced · still searching",
    },
  };
}

/** The stopgap on the victim's own plane, over some of the answers that tested it. @type {(run: Run, queries: number) => Scene} */
export function roughScene(run, queries) {
  const { network, sample = [] } = stopgapOf(run) ?? {};
  const title = `${count(sample.length)} answers that tested the rough copy`;
  const answers = sample.map(({ label }) => [label]);
  return {
    queries,
    figures: [],
    attacker: [{ kind: "answers", title, answers, shown: answers.length, foot: "" }],
    recovered: network ? networkMarks(network, true) : [],
    note: "rough copy",
  };
}
