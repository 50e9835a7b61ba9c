/** The first two steps of the paper's attack, where no one plane holds its questions. */
/** @import { AttackEvent, EventOf, Run, Victim } from "../../types.js" */
/** @import { Teller } from "../paper/index.js" */
/** @import { Ledger } from "../paper/ledger.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */

import { inputName } from "../../text/format.js";
import { say } from "../../text/say.js";
import { imagesOf, quickRayBeat, slowRayBeats, tellable } from "./ray.js";
import { slopeFrame } from "./slope.js";

/** A card holds this many rays, and this many slopes. */
const [MOST_RAYS, MOST_SLOPES] = [64, 12];

/** Takes over the tellers whose pictures would not be true of a wide victim. @param {Run} run @param {Record<string, Teller>} tellers @returns {Record<string, Teller>} */
export function forWide({ victim, settings }, tellers) {
  const { kind } = victim.picture;
  if (kind === "slice" || (kind === "rows" && settings.defences?.clamp)) {
    return {
      ...tellers,
      boundary: (events, ledger) => boundaryBeats(events, ledger, victim),
      pieces(events, ledger, winner) {
        const own = ledger.timesTold("slope") ? [] : slopeBeats(events, ledger, victim.shape[0]);
        const rest = events.filter(({ type }) => type !== "signs" && type !== "slope");
        return [...own, ...tellers.pieces(rest, ledger, winner)];
      },
    };
  }
  if (!imagesOf(victim)) return tellers;
  // The plane shows the whole network, so only the first ray is told otherwise: as images.
  /** @type {Teller} */
  const boundary = (events, ledger) => {
    const rays = events.filter((event) => event.type === "ray");
    const first = rays.findIndex(({ search, found }) => search && found);
    if (first < 0) return tellers.boundary(events, ledger);
    const own = rayBeats([rays[first]], ledger, victim);
    const rest = rays.slice(first).map((ray) => ({ ...ray, search: undefined }));
    return [...own, ...tellers.boundary(rest, ledger)];
  };
  return { ...tellers, boundary };
}

/** @param {EventOf<"ray">[]} rays @param {Ledger} ledger @param {Victim} victim @returns {Beat[]} */
function rayBeats(rays, ledger, victim) {
  const setting = { step: "boundary", victim, still: ledger.still() };
  return rays.flatMap((ray, index) =>
    index || ledger.brief
      ? [quickRayBeat(ray, setting, say("story.rays-on-own-planes"))]
      : slowRayBeats(ray, setting),
  );
}

/** @param {AttackEvent[]} events @param {Ledger} ledger @param {Victim} victim @returns {Beat[]} */
function boundaryBeats(events, ledger, victim) {
  const rays = events.filter((event) => event.type === "ray");
  const told = tellable(rays).slice(0, ledger.brief ? 1 : 3);
  const beats = rayBeats(told, ledger, victim);
  const stills = rays.map(({ found, queries }) => {
    ledger.points += Number(Boolean(found));
    ledger.queries = queries;
    return ledger.still();
  });
  if (!rays.length) return beats;
  const first = rays.indexOf(told[told.length - 1]) + 1;
  const answers = rays.slice(0, MOST_RAYS).map(({ ends }) => ends.map(({ label }) => label));
  const { round } = ledger;
  const which = rays.length > MOST_RAYS ? "first" : "all";
  const title = say(`story.rays-card-${which}-${round > 1 ? "of-round" : "at-first"}`, {
    mostRays: MOST_RAYS,
    round,
  });
  const foot = say("story.rays-legend");
  /** @param {number} shown @returns {Mark[]} */
  const card = (shown) => [{ kind: "answers", title, foot, answers, shown }];
  ledger.trail = card(rays.length);
  /** @param {number} progress @returns {Scene} */
  const scene = (progress) => {
    const shown = Math.max(1, first + Math.round(progress * (rays.length - first)));
    return { ...stills[shown - 1](), attacker: card(shown) };
  };
  const met = rays.filter(({ found }) => found).length;
  const caption = say("story.rays-met-boundary", { count: rays.length, met });
  return [...beats, { step: "boundary", seconds: 3 / ledger.round, caption, scene }];
}

/** The slopes of the first piece. @param {AttackEvent[]} events @param {Ledger} ledger @param {number} inputs @returns {Beat[]} */
function slopeBeats(events, ledger, inputs) {
  const end = events.findIndex(({ type }) => type === "piece");
  const slopes = events
    .slice(0, end < 0 ? undefined : end)
    .filter((event) => event.type === "slope")
    .filter(({ picture }) => picture);
  const still = ledger.still();
  return slopes.map((slope, index) => {
    const frame = slopeFrame(slope, still);
    const [before, after] = [index, index + 1].map((known) => tiltCard(slopes, known, inputs));
    /** @param {number} progress @returns {Scene} */
    const scene = (progress) => {
      const scene = frame(progress);
      const recovered = [
        scene.formulas?.length ? after : before,
        ...scene.recovered.filter(({ kind }) => kind === "diagram"),
      ];
      return { ...scene, recovered, note: say("story.one-piece-tilt") };
    };
    const [across, up] = [slope.axis, slope.pivot].map((input) => inputName(input));
    const caption = say(index ? "story.other-slopes" : "story.up-close-boundary-flat", {
      inputs,
      slopes: inputs - 1,
      across,
      up,
    });
    const seconds = index ? 2 : 7;
    return { step: "pieces", seconds, caption, scene, picture: slope.picture, joins: index > 0 };
  });
}

/** @param {EventOf<"slope">[]} slopes @param {number} known How many of them. @param {number} inputs @returns {Mark} */
function tiltCard(slopes, known, inputs) {
  const [{ pivot }] = slopes;
  const ratios = new Map(slopes.slice(0, known).map(({ axis, ratio }) => [axis, ratio]));
  ratios.set(pivot, 1);
  const first = Array.from({ length: Math.min(inputs, MOST_SLOPES) }, (_, input) => input);
  const shown = [...new Set([...first, pivot])];
  const rows = [{ name: "", values: shown.map((input) => ratios.get(input)) }];
  const title = say("story.how-much-input-counts", { input: inputName(pivot) });
  return { kind: "vectors", title, names: shown.map((input) => inputName(input)), rows };
}
