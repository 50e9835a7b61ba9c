/** What the panels and the caption show in Draw. */
/** @import { Drawing, State } from "../state/state.js" */
/** @import { Mark, Scene } from "../story/scene.js" */
/** @import { Point } from "../types.js" */

import { inPageWords } from "../format.js";
import { networkMarks } from "../story/parts.js";
import { ATTACK_NAMES } from "../story/verdict.js";

const PAINT =
  "Paint where the victim should say yes, or type a letter. A network learns it, and the attack copies that network.";
const LINES = "Drag a line to move it and its ↻ handle to turn it. The copy follows.";

/** @param {Drawing} drawing @param {Point} [tip] @returns {Mark[]} */
function victimMarks({ tab, now: { network, painting, overlap }, brush }, tip) {
  if (tab === "lines") return networkMarks(network);
  /** @type {Mark[]} */
  const marks = [
    { kind: "regions", network },
    { kind: "diagram", network, known: true },
  ];
  // A victim that has not seen the painting stays in the background.
  if (overlap === undefined) marks.push({ kind: "fade" });
  marks.push({ kind: "painting", painting });
  if (overlap !== undefined) marks.push({ kind: "boundary", network, tone: "ink" });
  return tip ? [...marks, { kind: "brush", at: tip, label: brush }] : marks;
}

/** @param {State} state @param {Point} [tip] The brush's. @returns {{ caption: string, scene: Scene }} */
export function drawingScene({ drawing, job }, tip) {
  const { copy, tab } = drawing;
  const isBroken = copy !== undefined && !copy.holds;
  /** @type {Mark[]} */
  const recovered = copy?.network ? networkMarks(copy.network, copy.traced || tab === "paint") : [];
  if (isBroken) {
    if (copy.network) recovered.push({ kind: "fade" });
    for (const plane of copy.pieces) recovered.push({ kind: "line", plane, tone: "danger" });
  }
  const scene = {
    queries: copy?.queries ?? 0,
    figures: [],
    victim: victimMarks(drawing, tip),
    attacker: [],
    recovered,
    note: isBroken ? "no copy" : copy ? "follows your changes" : "nothing yet",
  };
  if (!isBroken) return { caption: tab === "paint" ? PAINT : LINES, scene };
  return {
    caption: `${ATTACK_NAMES[job.settings.attack]} breaks here. ${inPageWords(copy.why)}`,
    scene,
  };
}
