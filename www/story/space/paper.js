/** What 3-D adds to the paper's story: strides that tilt a plane, and pieces as tiles. */
/** @import { Ledger } from "../paper/ledger.js" */
/** @import { Cube } from "./cube.js" */
/** @import { Beat, Mark } from "../scene.js" */
/** @import { AttackEvent, EventOf, Run } from "../../types.js" */
/** @import { Teller } from "../paper/index.js" */

import { along, between, ease, mix } from "../../lib/geometry.js";
import { decimal, neuronName, subscript } from "../../text/format.js";
import { say } from "../../text/say.js";
import { weightBeats } from "../paper/solve.js";
import { blankDiagram, montage } from "../parts.js";
import { Replay } from "../search.js";
import { NEAR } from "./cube.js";

/** Half a drawn piece's side, in cubes. The attack knows its plane, and not where it ends. */
const TILE = 0.24;

/** @param {Record<string, Teller>} tellers @param {Cube} cube @returns {Record<string, Teller>} */
export const paperTellers = (tellers, cube) => ({
  ...tellers,
  boundary(events, ledger) {
    const rays = events.filter((event) => event.type === "ray");
    const reaches = rays.map(({ search, found }) =>
      search && found ? cube.reach(found) : Infinity,
    );
    const slow = reaches.findIndex((reach) => reach <= Math.max(NEAR, Math.min(...reaches)));
    // The other searches would crowd the cube, so only their ends are drawn.
    const told = rays.map((ray, index) => (index === slow ? ray : { ...ray, search: undefined }));
    return tellers.boundary(told, ledger).map(piercing);
  },
  pieces(events, ledger) {
    const both = slopePair(events, cube);
    const start = both && ledger.isNew("slope") ? events.indexOf(both[0]) : events.length;
    const [before, after] = [events.slice(0, start), events.slice(start)].map((some) =>
      some.filter(({ type }) => type !== "signs" && type !== "slope"),
    );
    return [
      ...tellers.pieces(before, ledger),
      ...(both && start < events.length
        ? [0, 1].map((at) => strideBeat(both, at, ledger, cube))
        : []),
      ...tellers.pieces(after, ledger),
    ];
  },
  weights: (events, ledger, winner) =>
    weightBeats(events, ledger, winner, () => keyBeats(events, ledger, cube)),
});

/** Shows a ray in the victim too, where it pierces a facet. @param {Beat} beat @returns {Beat} */
const piercing = (beat) => ({
  ...beat,
  scene(progress) {
    const scene = beat.scene(progress);
    return { ...scene, onVictim: scene.attacker.filter((mark) => "strong" in mark && mark.strong) };
  },
});

/** The two slopes of one piece, near the middle if there is one. @param {AttackEvent[]} events @param {Cube} cube */
function slopePair(events, cube) {
  const slopes = events.filter((event) => event.type === "slope");
  const pairs = slopes.flatMap((slope, index) => {
    const next = slopes[index + 1];
    return next?.at.join() === slope.at.join() && next.axis !== slope.axis ? [[slope, next]] : [];
  });
  return pairs.find(([{ at }]) => cube.reach(at) < NEAR) ?? pairs.at(0);
}

/** One of the two strides that fix a piece. Until it has ended, the plane is level that way. @param {EventOf<"slope">[]} both @param {number} index @param {Ledger} ledger @param {Cube} cube @returns {Beat} */
function strideBeat(both, index, ledger, cube) {
  const [{ at, search, checks, queries, ratio }, still] = [both[index], ledger.still()];
  const replay = new Replay(search);
  const [axis, pivot] = [both[index].axis, both[index].pivot].map((own) => subscript(own + 1));
  /** @param {number} progress */
  const scene = (progress) => {
    const searched = Math.max(0, (progress - 0.2) / 0.8);
    const shown =
      searched < 0.2 ? mix(0, replay.flip, searched * 5) : replay.halving((searched - 0.2) / 0.8);
    const bracket = replay.bracket(shown);
    const landings = both.map(({ search }, own) => {
      const [t] = search.probes[search.probes.length - 1];
      const now = own < index ? t : own === index && bracket ? mix(...bracket, 0.5) : 0;
      return along(search.start, search.direction, now);
    });
    const [first, second] = landings.map((landing) => {
      const arm = along(landing, at, -1);
      return along(arm, arm, (1.5 * TILE * cube.half) / Math.hypot(...arm) - 1);
    });
    const corners = [0, 1, 3, 2].map((corner) =>
      along(along(at, first, corner % 2 ? 1 : -1), second, corner >> 1 ? 1 : -1),
    );
    /** @type {Mark[]} */
    const marks = [
      {
        kind: "segment",
        from: at,
        to: between(at, search.start, ease(progress * 5)),
        strong: true,
      },
      ...(shown > 0 ? replay.marks(shown, true) : []),
      { kind: "found", at },
    ];
    /** @type {Mark} */
    const plane = { kind: "patch", corners, tone: "accent" };
    const scene = still();
    scene.attacker.push({ kind: "fade" }, plane, ...marks, ...replay.magnifier(shown));
    scene.queries = Math.max(scene.queries, replay.counted(shown, queries - checks.length));
    const formulas = [`w${axis} / w${pivot} = ${progress < 1 ? "?" : decimal(ratio, 6)}`];
    return { ...scene, onVictim: [plane, ...marks], formulas };
  };
  const caption = say(index ? "story.second-stride" : "story.first-stride", { axis, pivot });
  return { step: "pieces", seconds: 6, caption, focus: [at], scene };
}

/** The key idea: each piece with one neuron on, beside that neuron's plane. @param {AttackEvent[]} events @param {Ledger} ledger @param {Cube} cube @returns {Beat[]} */
function keyBeats(events, ledger, cube) {
  const { solved, solid } = events.find((event) => event.type === "guess" && event.kept) ?? {};
  const [still, { outline: network, pieces }] = [ledger.still(), ledger];
  // These roles have their neurons in the order of the guessed network.
  const frames = (solved?.working.roles ?? []).flatMap(({ piece, only }) => {
    const neuron = only?.[0] === 0 && solid?.switches[only[1]];
    if (!neuron) return [];
    const [{ name, plane }, { number }] = [pieces[piece], neuron];
    const tilted = cube.neuronPlane({ number, plane: neuron.plane.with(3, 0) });
    /** @type {Mark} */
    const own = { kind: "line", plane, tone: tilted.tone, text: say("story.piece", { name }) };
    /** @type {Mark[]} */
    const secret = number ? [{ kind: "spotlight", network, number, text: neuronName(number) }] : [];
    const recovered = [tilted, own, blankDiagram(network)];
    return [
      () => ({ ...still(), onVictim: [...secret, own], recovered, note: say("story.tilts-known") }),
    ];
  });
  const caption = say(
    ledger.shape.length > 3 ? "story.key-idea-in-space-with-layers" : "story.key-idea-in-space",
  );
  return frames.length
    ? [montage({ step: "weights", seconds: 8, caption, lead: "recovered" }, frames)]
    : [];
}

/** Turns a beat's lines into planes: a tile for each piece, and a cut through the cube for each neuron. @param {Run} run @param {Cube} cube @returns {(beat: Beat) => Beat} */
export function asPlanes({ events, victim }, cube) {
  const points = events.filter((event) => event.type === "piece" || event.type === "duplicate");
  points.sort((a, b) => cube.reach(a.at) - cube.reach(b.at));
  /** By a piece's plane, its point that is nearest to the middle. */
  const centres = new Map(
    points
      .filter((event) => event.type === "piece")
      .map(({ id, plane, at }) => [
        plane.join(),
        points.find((point) => point.id === id)?.at ?? at,
      ]),
  );
  /** @param {Mark} mark @param {boolean} isSolving Planes then take the place of facets. @returns {Mark[]} */
  const placed = (mark, isSolving) => {
    if (mark.kind === "line") {
      const corners = cube.tile(mark.plane, centres.get(mark.plane.join()), TILE);
      const tone = mark.tone === "ink" ? "accent" : mark.tone;
      return [{ kind: "patch", corners, tone, text: mark.text, opacity: mark.faint ? 0.4 : 1 }];
    }
    if (!isSolving) return [mark];
    if (mark.kind !== "neurons") return mark.kind === "regions" ? [] : [mark];
    const [{ weight, bias }] = mark.network.layers;
    return weight.map((row, at) => cube.neuronPlane({ plane: [...row, bias[at]], number: at + 1 }));
  };
  return (beat) => ({
    ...beat,
    focus:
      beat.focus ?? (["pieces", "weights"].includes(beat.step) ? [...centres.values()] : undefined),
    scene(progress) {
      const scene = beat.scene(progress);
      const isSolving =
        victim.shape.length > 2 &&
        ["weights", "biases"].includes(beat.step) &&
        scene.recovered.some(({ kind }) => kind === "neurons");
      const [attacker, recovered, onVictim] = [
        scene.attacker,
        scene.recovered,
        scene.onVictim ?? [],
      ].map((marks) => marks.flatMap((mark) => placed(mark, isSolving)));
      return { ...scene, attacker, recovered, onVictim };
    },
  });
}
