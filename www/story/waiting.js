/** What stands in while the story waits for an attack that is still running. */
/** @import { Run } from "../types.js" */
/** @import { Scene } from "./scene.js" */

import { say } from "../text/say.js";
import { networkMarks } from "./parts.js";
import { fitFigures } from "./walk/thin.js";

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
      caption: say("story.rough-copy-meanwhile", { agreeing: spreadAgreeing, tested: spread }),
      scene: roughScene(run, scene.queries),
      isHome: true,
    };
  }
  const refitted = events.filter((event) => event.type === "refitted").at(-1);
  if (refitted) {
    const [figures, recovered] = [fitFigures(refitted), networkMarks(refitted.network, true)];
    return {
      caption: say("story.copy-so-far-closes-in"),
      scene: { ...scene, figures, recovered, note: say("story.not-yet-tested") },
      isHome: true,
    };
  }
  const copied = events.filter((event) => event.type === "copied").at(-1);
  const step = events.filter((event) => event.type === "step").at(-1)?.step;
  if (!copied || step !== "fit") return { caption: say("story.still-at-work"), scene };
  return {
    caption: say(
      run.settings.hideShape
        ? "story.traced-copy-behind-growth"
        : "story.traced-copy-behind-search",
    ),
    scene: {
      ...scene,
      recovered: networkMarks(copied.network, true),
      note: say("story.traced-still-searching"),
    },
  };
}

/** The stopgap on the victim's own plane, over some of the answers that tested it. @type {(run: Run, queries: number) => Scene} */
export function roughScene(run, queries) {
  const { network, sample = [] } = stopgapOf(run) ?? {};
  const title = say("story.answers-tested-rough-copy", { count: sample.length });
  const answers = sample.map(({ label }) => [label]);
  return {
    queries,
    figures: [],
    attacker: [{ kind: "answers", title, answers, shown: answers.length, foot: "" }],
    recovered: network ? networkMarks(network, true) : [],
    note: say("story.rough-copy"),
  };
}
