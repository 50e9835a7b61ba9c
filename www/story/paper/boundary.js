/** Step 1: rays that find points on the boundary. */
/** @import { EventOf } from "../../types.js" */
/** @import { Beat, Scene } from "../scene.js" */
/** @import { Ledger } from "./ledger.js" */

import { say } from "../../text/say.js";
import { isInSpace, montage, queryMarks } from "../parts.js";
import { Replay } from "../search.js";

/** @type {import("./index.js").Teller} */
export function boundaryBeats(events, ledger) {
  const rays = events.filter((event) => event.type === "ray");
  const first =
    ledger.round === 1 && !ledger.brief ? rays.findIndex((ray) => ray.search && ray.found) : -1;
  /** @type {(some: EventOf<"ray">[], seconds: number, caption: string) => Beat[]} */
  const quickly = (some, seconds, caption) => {
    const frames = some.map((ray) => quickRay(ray, ledger));
    return frames.length ? [montage({ step: "boundary", seconds, caption }, frames)] : [];
  };
  const missed = say("story.ask-along-random-rays");
  if (first < 0) return quickly(rays, 3 / ledger.round, missed);
  const more = say("story.repeat-rays");
  return [
    ...quickly(rays.slice(0, first), 2, missed),
    ...slowRay(rays[first], ledger),
    ...quickly(rays.slice(first + 1), 4, more),
  ];
}

/** @param {EventOf<"ray">} ray @param {Ledger} ledger */
function record({ search, ends, found, queries }, ledger) {
  if (search && found) ledger.trail.push(...new Replay(search).marks(Infinity, false));
  else ledger.trail.push(...queryMarks(ends));
  if (found) {
    ledger.trail.push({ kind: "found", at: found });
    ledger.points++;
  }
  ledger.queries = queries;
  return ledger.still();
}

/** @param {EventOf<"ray">} ray @param {Ledger} ledger @returns {(progress: number) => Scene} */
function quickRay(ray, ledger) {
  const after = record(ray, ledger);
  return (progress) => {
    const scene = after();
    if (progress < 1 && ray.ends.length === 2) {
      const [from, to] = ray.ends.map((end) => end.at);
      scene.attacker.push(
        { kind: "segment", from, to, strong: true },
        ...queryMarks(ray.ends, true),
      );
    }
    return scene;
  };
}

/** @param {EventOf<"ray">} ray @param {Ledger} ledger @returns {Beat[]} */
function slowRay(ray, ledger) {
  if (!ray.search) return [];
  const replay = new Replay(ray.search);
  const before = ledger.still();
  const after = record(ray, ledger);
  /** @param {number} shown */
  const scene = (shown) => {
    const still = shown < replay.length ? before() : after();
    const scene = replay.over(still, shown, ray.queries);
    return { ...scene, figures: [still.figures[0], ...scene.figures] };
  };
  const common = { step: "boundary", focus: replay.reach };
  return [
    {
      ...common,
      seconds: 3,
      caption: say(
        isInSpace(ledger.victim)
          ? "story.three-inputs-boundary-surface"
          : "story.pick-point-direction-ask",
      ),
      scene: (progress) => scene(replay.outward(progress)),
    },
    {
      ...common,
      seconds: 6,
      caption: say("story.ask-at-the-midpoint"),
      scene: (progress) => scene(replay.halving(progress)),
    },
  ];
}
