/** A search along a ray through many inputs, on a plane that holds it. Both attacks begin so. */
/** @import { EventOf, Victim } from "../../types.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */

import { isDrawn } from "../../lib/geometry.js";
import { plural, scientific } from "../../text/format.js";
import { count } from "../../text/say.js";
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
    title: pair ? "Two questions, two answers" : "A question is an image",
    foot: pair
      ? `no pixel differs by more than ${scientific(1.05 * speed * (pair[1] - pair[0]))}`
      : `${count(inputs.length)} pixels are set, and the grey ones left alone`,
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
      figures: [tally(replay.halvings(shown), "halving")],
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
    const asking =
      "Each question is an image, and it need not look like anything. Brighten some pixels and darken others until the answer flips.";
    const halving =
      "Ask halfway between the two, again and again. In the end the images are all but identical, and still get different answers: the boundary runs between them.";
    return [
      { ...beat, seconds: 5, caption: asking, scene: reach },
      { ...beat, seconds: 7, caption: halving, scene: halve },
    ];
  }
  const asking = isInSpace(victim)
    ? "With three inputs the boundary is a surface of flat pieces. Ask along a ray until the answer flips: it has pierced one."
    : `A question is now ${plural(victim.shape[0], "number")}. Pick a point and a direction, and ask along that ray until the answer flips.`;
  const halving =
    "The boundary lies between two different answers. Halve the gap until it is pinned down.";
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
