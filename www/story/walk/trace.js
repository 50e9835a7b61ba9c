/** The walk along the boundary: a first point, then edge after edge and corner after corner. */
/** @import { EventOf, Point, Segment } from "../../types.js" */
/** @import { Beat, Scene } from "../scene.js" */
/** @import { Chart } from "./chart.js" */

import { between, distance, mix } from "../../lib/geometry.js";
import { scientific } from "../../text/format.js";
import { say } from "../../text/say.js";
import { montage, queryMarks } from "../parts.js";
import { Replay } from "../search.js";
import { tracedPairBeats } from "./pairs.js";
import { Stride } from "./stride.js";

/** @typedef {Omit<Beat, "step">} Told */
/** @typedef {(progress: number) => Scene} Frame */

/** Steps shorter than this share of the view need the magnifier. */
const TINY = 0.02;
/** How many of an edge's last steps stay drawn beside it. */
const FLANKS = 12;

/** @type {import("./index.js").Teller} */
export function traceBeats(events, chart, step) {
  const again = !chart.isNew("trace") && !chart.brief;
  /** @type {Told[]} */
  const beats = [];
  /** @type {Frame[]} */
  let frames = [];
  const flush = () => {
    const caption = say("story.go-from-edge-to-edge");
    const seconds = Math.min(again ? 3 : 7, 1.5 + 0.7 * frames.length);
    if (frames.length) beats.push(montage({ step, seconds, caption }, frames));
    frames = [];
  };
  /** @param {Told[]} told */
  const slowly = (told) => {
    flush();
    beats.push(...told);
  };
  /** Where the walker met the boundary, until it has walked that edge. @type {Point | undefined} */
  let landing;
  for (const event of events) {
    if (event.type === "ray") {
      landing = event.found ?? undefined;
      if (event.search && chart.isNew("ray")) slowly(slowRay(event, event.search, chart.still()));
    } else if (event.type === "edge") {
      const stride = new Stride(event, landing ?? event.from, chart.mirrored);
      landing = undefined;
      if (stride.steps.length && chart.isNew("edge")) slowly(slowEdge(event, stride, chart));
      else frames.push(quickEdge(event, stride, chart));
    } else if (event.type === "corner") {
      chart.corners = [...chart.corners, event.at];
      // A slice's circles are not round in the picture.
      const isRound = chart.shape[0] <= 2;
      if (isRound && chart.shows(event.at) && chart.isNew("corner"))
        slowly([slowCorner(event, chart)]);
    } else if (event.type === "traced") {
      flush();
      [chart.corners, chart.queries] = [event.corners, event.queries];
      const caption = say(
        chart.shape[0] > 2 ? "story.walker-found-in-plane" : "story.walker-found",
        {
          reach: event.reach,
          edges: say("story.n-straight-edges", { count: event.edges }),
          corners: say("story.n-corners", { count: event.corners.length }),
        },
      );
      if (!again && event.edges) beats.push({ seconds: 3.5, caption, scene: chart.still() });
      if (!again && !chart.brief) beats.push(...tracedPairBeats(events, chart));
    }
    chart.queries = event.queries;
  }
  flush();
  return beats.map((beat) => ({ ...beat, step }));
}

/** @param {EventOf<"ray">} ray @param {import("../../types.js").Search} search @param {() => Scene} still @returns {Told[]} */
export function slowRay(ray, search, still) {
  const replay = new Replay(search);
  /** @type {Frame} */
  const scene = (progress) => replay.over(still(), replay.halving(progress), ray.queries);
  const caption = say("story.halve-onto-boundary");
  return [{ seconds: 5, caption, scene, focus: replay.reach }];
}

/**
 * Notes an edge, and gives the scene after any number of its steps.
 * @param {EventOf<"edge">} edge @param {Stride} stride @param {Chart} chart
 */
function record({ from, to, queries }, stride, chart) {
  const before = chart.still();
  chart.edges.push([from, to]);
  chart.flanks = [...chart.flanks, ...stride.steps.filter(({ failed }) => !failed).slice(-FLANKS)];
  chart.queries = queries;
  const after = chart.still();
  /** @param {number} shown */
  const walking = (shown) => {
    const scene = before();
    scene.queries = Math.round(mix(scene.queries, queries, shown / (stride.steps.length + 1)));
    scene.attacker.push(...stride.marks(shown));
    return scene;
  };
  return { before, after, walking };
}

/**
 * How many steps have been made, from step `first` on. Those out of view take next to no time.
 * @param {Stride} stride @param {number} first @param {Chart} chart
 * @returns {(progress: number) => number}
 */
function pace({ steps }, first, chart) {
  let total = 0;
  const ends = steps.slice(first).map(({ at }) => (total += chart.shows(at) ? 1 : 0.03));
  return (progress) =>
    Math.min(steps.length, first + 1 + ends.filter((end) => end < progress * total).length);
}

/** @param {EventOf<"edge">} edge @param {Stride} stride @param {Chart} chart @returns {Told[]} */
function slowEdge(edge, stride, chart) {
  const { after, walking } = record(edge, stride, chart);
  const { steps, start } = stride;
  const span = chart.window[2] - chart.window[0];
  const large = steps.findIndex(({ far, failed }) => failed || Math.abs(far) > TINY * span);
  const tiny = Math.max(1, large < 0 ? steps.length : large);
  const shownAt = pace(stride, tiny, chart);
  /** @type {Frame} */
  const feeling = (progress) => {
    const shown = Math.max(0.01, progress * tiny);
    const scene = walking(shown);
    scene.attacker.push(stride.closeup(shown));
    return {
      ...scene,
      formulas: [say("story.distance-walked", { far: scientific(stride.current(shown).far) })],
    };
  };
  /** @type {Frame} */
  const striding = (progress) => {
    if (progress < 0.85) return walking(shownAt(progress / 0.85));
    const scene = after();
    scene.attacker.push({ kind: "flanks", pairs: steps });
    return scene;
  };
  const end = say(
    steps.some((step) => step.failed) ? "story.stride-until-corner" : "story.stride-without-corner",
  );
  const caption = say("story.feel-along-edge");
  return [
    { seconds: 7, caption, scene: feeling, focus: [start] },
    { seconds: 5, caption: end, scene: striding, focus: [start] },
  ];
}

/** @param {EventOf<"edge">} edge @param {Stride} stride @param {Chart} chart @returns {Frame} */
export function quickEdge(edge, stride, chart) {
  const { before, after, walking } = record(edge, stride, chart);
  const shownAt = pace(stride, 0, chart);
  return (progress) => {
    if (progress > 0.9) return after();
    if (stride.steps.length) return walking(shownAt(progress / 0.9));
    const scene = before();
    const [from, to] = [edge.from, edge.to].map((end) =>
      between(stride.start, end, progress / 0.9),
    );
    scene.attacker.push({ kind: "segment", from, to, strong: true });
    return scene;
  };
}

/** @param {EventOf<"corner">} corner @param {Chart} chart @returns {Told} */
function slowCorner({ at, radius, probes, queries }, chart) {
  const still = chart.still();
  /** @type {Segment[]} */
  const edges = chart.edges.flatMap(([from, to]) => {
    const [near, far] = distance(from, at) < distance(to, at) ? [from, to] : [to, from];
    return distance(near, at) < radius ? [[at, far]] : [];
  });
  // The probes inside the circle come in pairs, which straddle the edges that leave.
  const rim = probes.filter((probe) => distance(probe.at, at) > 0.75 * radius);
  const inner = probes.filter((probe) => !rim.includes(probe));
  /** @type {Segment[]} */
  const leaving = inner.flatMap((probe, index) =>
    index % 2 ? [[at, between(at, between(inner[index - 1].at, probe.at, 0.5), 4)]] : [],
  );
  /** @type {Frame} */
  const scene = (progress) => {
    const [scene, share] = [still(), Math.min(1, progress * 1.5)];
    const asked = rim.slice(0, Math.ceil(share * rim.length));
    scene.queries = Math.round(mix(scene.queries, queries, share));
    scene.attacker.push(...queryMarks(asked.slice(-1)), {
      kind: "closeup",
      at,
      reach: radius,
      circle: true,
      edges: share < 1 ? edges : [...edges, ...leaving],
      probes: asked,
    });
    return { ...scene, formulas: [say("story.radius-circle", { radius: scientific(radius) })] };
  };
  const caption = say("story.ask-round-corner");
  return { seconds: 5.5, caption, scene };
}
