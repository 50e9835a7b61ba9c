/** What a story in space has shown so far, and the beats that both attacks have. */
/** @import { Beat, Figure, Mark, Scene } from "../scene.js" */
/** @import { AttackEvent, EventOf, Network, Point, Run } from "../../types.js" */
/** @import { Switch } from "../../wasm/hardlabel.js" */

import { mix } from "../../lib/geometry.js";
import { neuronTone } from "../../render/palette.js";
import { planeWithin } from "../../wasm/hardlabel.js";
import { homeOf } from "../home.js";
import { montage, networkMarks, queryMarks, tally } from "../parts.js";
import { Replay } from "../search.js";

/** The view widens to at most so many cubes. */
const FARTHEST = 4;

export class Findings {
  /** These lists are replaced, and never changed. @type {Mark[]} */
  attacker = [];
  /** @type {Mark[]} */
  recovered = [];
  /** @type {Figure[]} */
  figures = [];
  note = "nothing yet";
  #told = new Set();

  /** @param {Run} run @param {boolean} brief */
  constructor(run, brief) {
    const { victim } = run;
    this.queries = homeOf(run)?.queries ?? 0;
    this.brief = brief;
    this.victim = victim.picture.network;
    this.half = victim.picture.window[2];
    this.shape = victim.shape;
    this.hidden = victim.shape.slice(1, -1);
  }

  /** Whether something is to be told slowly, which happens once. @param {string} what */
  isNew(what) {
    const isNew = !this.brief && !this.#told.has(what);
    this.#told.add(what);
    return isNew;
  }

  /** @param {Mark[]} marks */
  add(...marks) {
    this.attacker = [...this.attacker, ...marks];
  }

  /** The scene as it is now, with more in some of its panels. */
  still() {
    const { queries, attacker, recovered, figures, note } = this;
    /** @type {Mark[]} */
    const outline = recovered.some(({ kind }) => kind === "diagram")
      ? []
      : [{ kind: "diagram", network: this.victim, known: false }];
    /** @param {{ attacker?: Mark[], recovered?: Mark[], onVictim?: Mark[] }} [more] @returns {Scene} */
    return (more = {}) => ({
      ...{ queries, figures, note, onVictim: more.onVictim },
      attacker: [...attacker, ...(more.attacker ?? [])],
      recovered: [...recovered, ...(more.recovered ?? []), ...outline],
    });
  }

  /** How far out some points lie, in cubes. @param {number[][]} points */
  reach(points) {
    return Math.max(0, ...points.flat().map(Math.abs)) / this.half;
  }

  /** What widens the cube until it holds some points. @param {number[][]} points @returns {Point[]} */
  focus(points) {
    const half = this.half * Math.min(FARTHEST, this.reach(points));
    return [-half, half].map((corner) => [corner, corner]);
  }

  /** @param {AttackEvent} event @param {Network} network @param {boolean} [isStandIn] */
  show({ solid }, network, isStandIn) {
    const numbers = isStandIn ? Array(1000).fill(0) : solid?.switches.map(({ number }) => number);
    const [, ...rest] = networkMarks(network, isStandIn);
    this.recovered = [{ kind: "regions", network, numbers }, ...rest];
  }
}

/** The part of a plane round a point. @type {(plane: number[], centre: number[], half: number) => number[][]} */
export const tile = (plane, centre, half) =>
  planeWithin(Float64Array.from(plane), Float64Array.from(centre), half);

/** @param {Switch} neuron */
export const toneOf = ({ number }) => (number ? neuronTone(number) : "muted");

/** @param {Switch} neuron */
export const nameOf = ({ number }) => (number ? `neuron ${number}` : "a neuron");

/** Rays that look for the boundary. They show in the victim too. @param {AttackEvent[]} events @param {Findings} findings @param {string} step @returns {Beat[]} */
export function rayBeats(events, findings, step) {
  const rays = events.filter((event) => event.type === "ray");
  /** @param {EventOf<"ray">} ray */
  const reachOf = ({ search, found }) => (search && found ? findings.reach([found]) : Infinity);
  const nearest = Math.min(...rays.map(reachOf));
  const isSlow = nearest < Infinity && findings.isNew("ray");
  const slow = isSlow ? rays.findIndex((ray) => reachOf(ray) <= Math.max(0.8, nearest)) : -1;
  /** @type {(some: EventOf<"ray">[], seconds: number, caption: string) => Beat[]} */
  const quickly = (some, seconds, caption) => {
    const frames = some.map((ray) => quickRay(ray, findings));
    const isSeen = some.some(({ ends }) => ends.some(({ at }) => findings.reach([at]) < 1));
    return isSeen || (frames.length && !isSlow)
      ? [montage({ step, seconds, caption }, frames)]
      : [];
  };
  const search = "Ask along random rays, for places where the answer flips.";
  if (!isSlow) return quickly(rays, 2.5, search);
  return [
    ...quickly(rays.slice(0, slow), 2, search),
    ...slowRay(rays[slow], findings, step),
    ...quickly(
      rays.slice(slow + 1),
      4,
      "Cast more rays. Each ◆ is a point where one pierced the boundary.",
    ),
  ];
}

/** @param {EventOf<"ray">} ray @param {Findings} findings */
function quickRay({ ends, found, queries }, findings) {
  /** @type {Mark[]} */
  const landing = found ? [{ kind: "found", at: found }] : [];
  findings.add(...queryMarks(ends), ...landing);
  findings.queries = queries;
  const points = findings.attacker.filter(({ kind }) => kind === "found").length;
  findings.figures = [tally(points, "boundary point")];
  const still = findings.still();
  /** @type {Mark[]} */
  const line =
    ends.length === 2 ? [{ kind: "segment", from: ends[0].at, to: ends[1].at, strong: true }] : [];
  const marks = [...line, ...queryMarks(ends, true), ...landing];
  return () => still({ attacker: marks, onVictim: marks });
}

/** @param {EventOf<"ray">} ray @param {Findings} findings @param {string} step @returns {Beat[]} */
function slowRay(ray, findings, step) {
  if (!ray.search || !ray.found) return [];
  const [replay, before, at] = [new Replay(ray.search), findings.still(), ray.found];
  quickRay(ray, findings);
  /** @param {number} shown @returns {Scene} */
  const scene = (shown) => {
    const marks = replay.marks(shown, true);
    if (shown >= replay.length) marks.push({ kind: "found", at });
    return {
      ...before({ attacker: [...marks, ...replay.magnifier(shown)], onVictim: marks }),
      queries: ray.queries - replay.length + Math.floor(shown),
      figures: [tally(replay.halvings(shown), "halving")],
    };
  };
  const focus = findings.focus([at]);
  return [
    {
      ...{ step, focus, seconds: 4, lead: "victim" },
      caption:
        "With three inputs the boundary is a surface of flat pieces. Ask along a ray until the answer flips: it has pierced one.",
      scene: (progress) => scene(mix(1, replay.flip, Math.min(1, progress * 1.25))),
    },
    {
      ...{ step, focus, seconds: 5 },
      caption: "Ask at the midpoint, keep the half whose ends still differ, and repeat.",
      scene: (progress) => scene(replay.halving(progress)),
    },
  ];
}
