/** The first walks in three or more dimensions, each on the plane in which it happened. */
/** @import { AttackEvent, Box, EventOf, Picture, Point } from "../../types.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */
/** @import { Walk } from "./survey.js" */

import { distance, widen } from "../../lib/geometry.js";
import { say, sentences } from "../../text/say.js";
import { montage, tally } from "../parts.js";
import { Chart } from "./chart.js";
import { Stride } from "./stride.js";
import { quickEdge } from "./trace.js";

/** So many walks are played. */
const MOST_WALKS = 4;
/** The first of them should have this many corners. */
const CORNERS = 3;

/** A view of a walk's start and its corners, but for stragglers. @param {Box} usual @param {Point[]} corners @returns {Box} */
function viewOf(usual, corners) {
  const half = usual[2];
  const typical = corners.map((at) => Math.hypot(...at)).sort((a, b) => a - b)[corners.length >> 1];
  const near = corners.filter((at) => Math.hypot(...at) <= Math.max(half, 3 * typical));
  if (!near.length) return usual;
  const [left, bottom, right, top] = widen([0, 0, 0, 0], near);
  const radius = Math.max(0.65 * distance([left, bottom], [right, top]), half / 8);
  const [x, y] = [(left + right) / 2, (bottom + top) / 2];
  return [x - radius, y - radius, x + radius, y + radius];
}

/** @param {Picture} plane @param {AttackEvent[]} events From its sheet on. @param {Chart} chart @returns {Walk} */
function walkOf(plane, events, { victim }) {
  const edges = events.filter((event) => event.type === "edge");
  const corners = edges.slice(0, -1).map(({ to }) => to);
  const picture = { ...plane, window: viewOf(plane.window, corners) };
  const own = new Chart(victim, true);
  Object.assign(own, { picture, queries: events[0].queries });
  /** @param {EventOf<"edge">} edge */
  const sides = ({ left, right }) => [left, right].sort().join();
  const frames = edges.map((edge, index) => {
    own.corners = corners.slice(0, index);
    return quickEdge(edge, new Stride(edge, edge.from, false), own);
  });
  const ridges = corners.filter(
    (at, index) => own.shows(at) && sides(edges[index]) === sides(edges[index + 1]),
  );
  return { picture, frames, ridges, marks: own.still()().attacker, queries: own.queries };
}

/** @type {import("./index.js").Teller} */
export function ridgeBeats(events, chart, step) {
  const { survey, outline } = chart;
  // Which walk is told first depends on all of them.
  if (!survey || chart.isOpen) return [];
  survey.rounds++;
  const starts = events.flatMap(({ type }, index) => (type === "sheet" ? [index] : []));
  const before = survey.walks.length;
  const stills = starts.flatMap((start, index) => {
    const [own, { picture }] = [events.slice(start, starts[index + 1]), events[start]];
    if (!picture) return [];
    survey.walk = walkOf(picture, own, chart);
    survey.walks.push(survey.walk);
    const walking = survey.still(survey.walk.queries, outline);
    for (const ridge of own.filter((event) => event.type === "ridge")) {
      [survey.pieces, survey.ridges] = [ridge.pieces, survey.ridges + 1];
    }
    const last = own.filter(({ type }) => type === "ridge").at(-1)?.queries ?? 0;
    return [
      {
        walk: survey.walk,
        walking,
        measured: survey.still(Math.max(last, survey.walk.queries), outline),
      },
    ];
  });
  if (before) return [];
  const most = Math.min(CORNERS, Math.max(...stills.map(({ walk }) => walk.ridges.length)));
  const [first, ...others] = stills
    .slice(stills.findIndex(({ walk }) => walk.ridges.length >= most))
    .filter(({ walk }) => walk.frames.length && (walk.ridges.length || !most))
    .slice(0, chart.brief ? 1 : MOST_WALKS);
  if (!first) return [];

  /** @type {(told: typeof first, seconds: number, caption: string) => Beat} */
  const walked = ({ walk: { picture, frames }, walking }, seconds, caption) =>
    montage(
      { step, seconds, caption, picture, joins: true },
      frames.map((frame) => (progress) => {
        const { queries, attacker, figures } = frame(progress);
        return { ...walking(), queries, figures, attacker, onVictim: attacker };
      }),
    );
  const opening = sentences(say("story.pick-a-plane"), most && say("story.straight-up-corner"));
  const more = say("story.walk-other-planes-too");
  return [
    walked(first, 7, opening),
    ...(most && !chart.brief ? [cornerBeat(first.walk, first.measured, step)] : []),
    ...others.map((told) => walked(told, 2, more)),
  ];
}

/** @param {Walk} walk @param {() => Scene} still @param {string} step @returns {Beat} */
function cornerBeat({ picture, ridges, marks }, still, step) {
  /** @param {number} progress @returns {Scene} */
  const scene = (progress) => {
    const shown = ridges.slice(0, Math.ceil(progress * 1.5 * ridges.length));
    const attacker = [...marks, ...shown.map((at) => /** @type {Mark} */ ({ kind: "ring", at }))];
    const scene = still();
    return {
      ...scene,
      attacker,
      onVictim: attacker,
      figures: [tally(shown.length, "story.tally-ridges-in-view"), scene.figures[0]],
    };
  };
  const caption = say("story.corner-is-a-ridge");
  return { step, seconds: 6, caption, picture, scene };
}
