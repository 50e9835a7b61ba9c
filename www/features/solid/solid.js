/** The landscape and 3-D, as the state needs them. Fetched on first use. */
/** @import { State } from "../../state/state.js" */
/** @import { Mark, Moment, Scene } from "../../story/scene.js" */
/** @import { Run } from "../../types.js" */

import { clamp, ease } from "../../lib/geometry.js";
import { neuronTone } from "../../render/palette.js";
import { eyeFor } from "../../render/solid/paint.js";
import { bendable, otherView, wantsLandscape, wantsSpace } from "../../state/solid.js";
import { noteOf } from "../../story/ending.js";
import { RESULT } from "../../story/timeline.js";
import { isCaughtOut, succeeded } from "../../story/verdict.js";
import { say, sentences } from "../../text/say.js";

export { inSpace, spaceView } from "../../story/space/index.js";

/** @param {State} state */
export function eyeOf(state) {
  const [{ orbit, planes, slice }, shape] = [state.showing, state.run?.victim.shape ?? []];
  if (wantsSpace(state)) return eyeFor({ kind: "space", shape, orbit, planes, slice });
  if (!state.rise || otherView(state) !== "landscape") return undefined;
  return eyeFor({ kind: "landscape", shape, orbit, rise: ease(state.rise) });
}

/** The result as these views show it. @param {State} state @param {Moment} moment @returns {Moment} */
export function retold(state, moment) {
  const [{ run }, { beat, scene }] = [state, moment];
  if (beat.step !== RESULT.step || !run?.result?.found) return moment;
  if (run.ambiguity && bendable(state)) return withAmbiguity(state, run, run.ambiguity, moment);
  if (!wantsSpace(state) && !wantsLandscape(state)) return moment;
  // A tilted view has no lines in grey, and 3-D no hatching.
  const isExact = succeeded(run.result) && !isCaughtOut(run.result);
  const inexact = wantsSpace(state) ? say("story.not-exact-slice-shows") : scene.note;
  return { ...moment, scene: { ...scene, note: isExact ? noteOf(run, true) : inexact } };
}

/** @param {State} state @param {Run} run @param {NonNullable<Run["ambiguity"]>} ambiguity @param {Moment} moment @returns {Moment} */
function withAmbiguity(state, run, { directions, swings, stops, home }, moment) {
  const [{ bend = 0, brief, details }, { beat, scene }] = [state.showing, moment];
  const [isTilted, copy] = [wantsLandscape(state), bendable(state)];
  const network = (bend && stops[clamp(home + Math.round(bend), 0, stops.length - 1)]) || copy;
  if (!network) return moment;
  const hasLines = !brief || details || bend !== 0;
  /** @type {Mark[]} */
  const fans = swings.map((planes, row) => ({ kind: "fan", planes, tone: neuronTone(row + 1) }));
  /** @type {Mark[]} */
  const lines = hasLines && directions ? [...fans, { kind: "neurons", network }] : [];
  /** @type {Mark[]} */
  const recovered = [
    { kind: "regions", network, named: true },
    ...scene.recovered.filter((mark) => mark.kind === "boundary" && mark.network !== copy),
    ...scene.recovered.filter((mark) => mark.kind === "disagreement"),
    ...lines,
    { kind: "boundary", network, tone: "ink" },
    { kind: "diagram", network, known: true },
  ];
  const note = say(
    isTilted ? "story.same-coast" : hasLines ? "story.loose-lines-fans" : "story.same-answers",
  );
  const edge = isTilted && run.victim.shape.at(-1) === 1 ? "coast" : "boundary";
  const room = !directions ? "pinned" : stops.length > 1 ? "bends" : "barely-bends";
  const open = say(`story.ambiguity-${edge}-${room}`, { count: directions });
  /** @type {Scene} */
  const loose = { ...scene, recovered, note };
  // On the map, a copy that is the network itself needs no second sentence, and a found shape has one.
  const isTold = run.result?.outcome === "equivalent" || run.settings.hideShape;
  const isPlain = !directions && !isTilted && isTold;
  const caption = isPlain ? beat.caption : sentences(beat.caption, open);
  const pinned = isTilted ? { ...scene, note: noteOf(run, true) } : scene;
  return { ...moment, beat: { ...beat, caption }, scene: directions ? loose : pinned };
}
