/** A search along a ray through many inputs, on a plane that holds it. Both attacks begin so. */
/** @import { EventOf, Victim } from "../../types.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */

import { isDrawn } from "../../lib/geometry.js";
import { scientific } from "../../text/format.js";
import { say } from "../../text/say.js";
import { isInSpace, montage, tally } from "../parts.js";
import { Replay } from "../search.js";

/** @typedef {EventOf<"ray">} Ray */
/** @typedef {{ step: string, victim: Victim, still: () => Scene }} Setting */

/** A smaller square of inputs is unlikely to be an image. */
const LEAST_SIDE = 16;
/** A ray that takes more questions to meet the boundary tends to graze it. */
const SOON = 8;

/** Its gallery, if a victim's inputs are pixels. @param {Victim} victim */
export const imagesOf = ({ gallery }) =>
  gallery && gallery.form !== "strip" && gallery.side >= LEAST_SIDE ? gallery : undefined;

/** Those that met the boundary and can be replayed, from the first that met it soon. @param {Ray[]} rays */
export function tellable(rays) {
  const all = rays.filter(({ search, found }) => search && found && isDrawn(found));
  const soon = all.findIndex(({ search }) => search && new Replay(search).flip <= SOON);
  return all.slice(Math.max(0, soon));
}

/** The latest question as an image, or once the answer has flipped, the closest two that differ. @type {(ray: Ray, replay: Replay, shown: number, victim: Victim) => Mark | undefined} */
function imageOf({ search, inputs }, replay, shown, victim) {
  const gallery = imagesOf(victim);
  if (!gallery || !search || !inputs) return undefined;
  const asked = search.probes.slice(0, Math.max(1, Math.floor(shown)));
  const pair = replay.bracket(shown);
  /** @param {number} t */
  const values = (t) => inputs.map(([, start, direction]) => start + t * direction);
  const labels = new Map(asked);
  const ts = pair ?? [asked[asked.length - 1][0]];
  const speed = Math.max(...inputs.map(([, , direction]) => Math.abs(direction)));
  return {
    kind: "images",
    title: say(pair ? "story.two-questions-two-answers" : "story.question-image"),
    foot: pair
      ? say("story.pixels-differ-by", {
          difference: scientific(1.05 * speed * (pair[1] - pair[0])),
        })
      : say("story.pixels-set-grey-ones", { inputs: inputs.length }),
    gallery,
    inputs: inputs.map(([input]) => input),
    images: ts.map((t) => ({ values: values(t), label: labels.get(t) ?? 0 })),
  };
}

/** The scene after any number of a ray's questions. @param {Ray} ray @param {Setting} setting */
function playback(ray, { victim, still }) {
  const search = /** @type {NonNullable<Ray["search"]>} */ (ray.search);
  const replay = new Replay(search);
  /** @param {number} shown @returns {Scene} */
  const scene = (shown) => {
    const [marks, lens] = [replay.marks(shown, true), replay.magnifier(shown)];
    const image = imageOf(ray, replay, shown, victim);
    return {
      ...still(),
      queries: replay.counted(shown, ray.queries),
      figures: [tally(replay.halvings(shown), "story.tally-halvings")],
      onVictim: image ? [...marks, ...lens] : marks,
      attacker: image ? [image] : [...marks, ...lens],
    };
  };
  /** @param {number} progress */
  const reach = (progress) => scene(replay.outward(progress));
  /** @param {number} progress */
  const halve = (progress) => scene(replay.halving(progress));
  return { reach, halve, common: { picture: ray.picture, focus: replay.reach } };
}

/** @param {Ray} ray @param {Setting} setting @returns {Beat[]} */
export function slowRayBeats(ray, setting) {
  const { reach, halve, common } = playback(ray, setting);
  const { step, victim } = setting;
  const beat = { ...common, step };
  if (imagesOf(victim)) {
    const asking = say("story.ask-with-images");
    const halving = say("story.halve-between-images");
    return [
      { ...beat, seconds: 5, caption: asking, scene: reach },
      { ...beat, seconds: 7, caption: halving, scene: halve },
    ];
  }
  const asking = isInSpace(victim)
    ? say("story.three-inputs-boundary-surface")
    : say("story.ask-with-many-numbers", { count: victim.shape[0] });
  const halving = say("story.halve-the-gap");
  return [
    { ...beat, seconds: 4, caption: asking, scene: reach },
    { ...beat, seconds: 5, caption: halving, scene: halve },
  ];
}

/** @param {Ray} ray @param {Setting} setting @param {string} caption @returns {Beat} */
export function quickRayBeat(ray, setting, caption) {
  const { reach, halve, common } = playback(ray, setting);
  const beat = { ...common, step: setting.step, seconds: 1.5, caption, joins: true };
  return montage(beat, [reach, halve, () => halve(1)]);
}
