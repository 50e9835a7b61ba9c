/** What the panels and the caption show in Draw. */
/** @import { Drawing, State, Version } from "../../state/state.js" */
/** @import { Mark, Scene } from "../../story/scene.js" */
/** @import { Picture, Point } from "../../types.js" */

import { networkMarks } from "../../story/parts.js";
import { textOf } from "../../text/say.js";
import { NOTHING, paintingOf } from "../../victim/painting.js";
import { shownNetwork } from "../../victim/units.js";
import { say } from "./text.js";

/** @param {Version} version @returns {Picture} */
export const drawingPicture = ({ network, axes, frame }) => ({
  kind: "whole",
  description: { key: "plane.whole" },
  axes,
  network: shownNetwork(network, axes),
  window: frame,
});

/** @param {Drawing} drawing @param {Point} [tip] @returns {Mark[]} */
function victimMarks({ tab, now, brush }, tip) {
  const network = shownNetwork(now.network, now.axes);
  if (tab === "lines") return networkMarks(network);
  /** @type {Mark[]} */
  const marks = [
    { kind: "regions", network },
    { kind: "diagram", network, known: true },
  ];
  // A victim that has not seen the painting stays in the background.
  const isUnseen = now.painting !== undefined && now.overlap === undefined;
  if (isUnseen) marks.push({ kind: "fade" });
  marks.push({ kind: "painting", painting: paintingOf(now) });
  if (!isUnseen) marks.push({ kind: "boundary", network, tone: "ink" });
  return tip ? [...marks, { kind: "brush", at: tip, label: brush }] : marks;
}

/** @param {State} state @param {Point} [tip] The brush's. @returns {{ caption: string, scene: Scene }} */
export function drawingScene({ drawing, job }, tip) {
  const { now, tab } = drawing;
  const copy = now.network === NOTHING ? undefined : drawing.copy;
  const found = copy?.network && shownNetwork(copy.network, now.axes);
  const isBroken = copy !== undefined && !copy.holds;
  /** @type {Mark[]} */
  const recovered = found ? networkMarks(found, copy.traced || tab === "paint") : [];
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
    note: say(
      isBroken ? "story.no-copy" : copy ? "draw.follows-your-changes" : "story.nothing-yet",
    ),
  };
  if (!isBroken)
    return {
      caption: now.remark ?? say(tab === "paint" ? "draw.how-to-paint" : "draw.how-to-drag"),
      scene,
    };
  return {
    caption: say("draw.breaks-here", {
      attack: say(`page.attack-${job.settings.attack}`),
      why: textOf(copy.why),
    }),
    scene,
  };
}
