/** A digit reader: the visitor blends two images across its boundary, and the attacker finds its weights. */
/** @import { Mark } from "../../story/scene.js" */
/** @import { Victim } from "../../types.js" */
/** @import { Stage } from "./stage.js" */

import { between, mix } from "../../lib/geometry.js";
import { cards } from "../../render/wide/index.js";
import { networkMarks } from "../../story/parts.js";
import { RESULT } from "../../story/timeline.js";
import { exampleNamed } from "../../victim/examples.js";
import { inside } from "../../wasm/hardlabel.js";
import { runJob } from "../../worker/jobs.js";
import { filmOf, verdictOf } from "./film.js";
import { say } from "./text.js";

/** @param {Mark[]} [marks] */
const galleryIn = (marks = []) => marks.filter(({ kind }) => kind === "gallery");

/** @param {Stage} stage */
export async function digits(stage) {
  const reader = exampleNamed("mnist-digits-784-16-10");
  stage.link(say("path.draw-a-digit"), reader, { place: RESULT, brief: true, details: true });
  stage.link(say("path.see-three-inputs"), exampleNamed("gem"));
  stage.link(say("path.see-more-layers"), exampleNamed("layers"));

  // The attack runs while the visitor tries the slider.
  /** @type {(victim: Victim) => void} */
  let opened = () => {};
  /** @type {Promise<Victim>} */
  const victim = new Promise((resolve) => {
    opened = resolve;
  });
  const running = runJob(
    reader,
    stage.signal,
    (reply) => reply.type === "opened" && opened(reply.victim),
  );
  const [{ picture, shape }] = await Promise.all([
    Promise.race([victim, running.then((run) => run.victim)]),
    cards.fetch(),
  ]);
  const { network, landmarks = [], window } = picture;
  const [left, right] = [stage.figure(), stage.figure().frame(window)];
  left.surface.isPlane = false;
  Object.assign(right.surface, { axes: ["", ""], inputs: shape[0], names: reader.labels });

  /** The attack is shown only if it is still the last thing asked for. */
  let isWatching = false;
  /** @param {number} share */
  const blend = (share) => {
    const [from, to] = landmarks;
    const at = between(from.at, to.at, share);
    const pixels = from.pixels.map((pixel, index) => mix(pixel, to.pixels[index], share));
    [isWatching, right.surface.isPlane] = [false, true];
    left.entitle(say("path.your-question"));
    left.show([{ kind: "landmarks", landmarks: [{ at: [0, 0], pixels }], share: 0.7 }]);
    right.entitle(say("path.a-slice"));
    right.show([
      ...networkMarks(network, true),
      { kind: "segment", from: from.at, to: to.at, strong: true },
      { kind: "landmarks", landmarks: [from, to] },
      { kind: "ring", at, radius: 7, fill: ["accent", 1], pen: { tone: "panel", width: 2 } },
    ]);
    stage.tell(say("path.reads-digit", { digit: inside(network, ...at).label }));
  };
  stage.slider(say("path.blend"), [0, 1, 0.02], 0.2, blend);

  const attack = async () => {
    isWatching = true;
    stage.tell(say("story.still-at-work"));
    const run = await running;
    if (!isWatching) return;
    const [film, { result }] = [filmOf(run), run];
    right.surface.isPlane = false;
    left.entitle(say("path.weights-of-victim"));
    right.entitle(say("path.weights-of-copy"));
    stage.play(6, (share) => {
      const { scene } = film(share, "lift");
      left.show(galleryIn(scene.victim));
      right.show(galleryIn(scene.recovered));
      const copied = verdictOf(result, say("path.reader-copied", { queries: result.queries }));
      stage.tell(share < 1 ? say("path.reader-attack") : copied);
    });
  };
  stage.button(say("path.let-the-attacker"), attack, "primary");
  blend(0.2);
}
