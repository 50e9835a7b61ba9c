/** The paper's attack in space: rays pierce pieces, strides tilt planes, and planes slide into place. */
/** @import { Beat, Mark, Story } from "../scene.js" */
/** @import { AttackEvent, EventOf } from "../../types.js" */

import { along, between, ease, mix } from "../../lib/geometry.js";
import { decimal, plural, subscript } from "../../text/format.js";
import { pieceName } from "../paper/notation.js";
import { montage, splitIntoSteps, tally, verifyBeat } from "../parts.js";
import { Replay } from "../search.js";
import { Findings, nameOf, rayBeats, tile, toneOf } from "./findings.js";

/** Half a drawn piece's side, in cubes. The attack knows its plane, and not where it ends. */
const TILE = 0.24;

class Pieces {
  /** Each with the point on it that is nearest to the middle. @type {EventOf<"piece">[]} */
  all = [];

  /** @param {Findings} findings */
  constructor(findings) {
    this.findings = findings;
  }

  /** @param {EventOf<"piece">} piece */
  add(piece) {
    const [{ findings }, known] = [this, this.all[piece.id]];
    if (!known || findings.reach([piece.at]) < findings.reach([known.at]))
      this.all[piece.id] = piece;
    findings.recovered = this.all.map(({ id }) => this.mark(id));
    findings.figures = [tally(this.all.length, "piece")];
    findings.note = plural(this.all.length, "piece");
  }

  get focus() {
    return this.findings.focus(this.all.map(({ at }) => at));
  }

  /** @param {number} id @returns {Mark} */
  mark(id, tone = "accent") {
    const corners = tile(this.all[id].plane, this.all[id].at, TILE * this.findings.half);
    return { kind: "patch", corners, tone, text: `piece ${pieceName(id)}` };
  }
}

/** @type {Story["beats"]} */
export function paperBeats(run, brief) {
  const findings = new Findings(run, brief);
  const pieces = new Pieces(findings);
  /** @type {EventOf<"guess"> | undefined} */
  let winner;
  /** @type {Record<string, (events: AttackEvent[]) => Beat[]>} */
  const tellers = {
    boundary: (events) => rayBeats(events, findings, "boundary"),
    pieces: (events) => pieceBeats(events, pieces),
    weights(events) {
      winner = events.filter((event) => event.type === "guess").find((guess) => guess.kept);
      return winner ? [weightBeat(winner, pieces)] : [];
    },
    biases: () => (winner ? [biasBeat(winner, pieces)] : []),
    filter: (events) => filterBeats(events, winner, findings),
    verify: (events) =>
      events
        .filter((event) => event.type === "verified")
        .map((test) =>
          verifyBeat(test, { step: "filter", subject: "the network", still: findings.still() }),
        ),
  };
  return splitIntoSteps(run.events).flatMap(({ step, events }) => {
    const beats = tellers[step]?.(events) ?? [];
    findings.queries = events.at(-1)?.queries ?? findings.queries;
    return beats;
  });
}

/** @param {AttackEvent[]} events @param {Pieces} pieces @returns {Beat[]} */
function pieceBeats(events, pieces) {
  const { findings } = pieces;
  const slopes = events.filter((event) => event.type === "slope");
  const pairs = slopes.flatMap((slope, index) => {
    const next = slopes[index + 1];
    return next?.at.join() === slope.at.join() && next.axis !== slope.axis ? [[slope, next]] : [];
  });
  const told = pairs.find(([{ at }]) => findings.reach([at]) < 0.8) ?? pairs[0];
  const slow = told && findings.isNew("slopes") ? told : [];
  /** @type {Beat[]} */
  const beats = [];
  /** @type {(() => import("../scene.js").Scene)[]} */
  let frames = [];
  const flush = () => {
    const caption = "Each boundary point lies on a known piece, or is measured and adds a new one.";
    const beat = { step: "pieces", seconds: 3.5, caption, focus: pieces.focus };
    if (frames.length) beats.push(montage({ ...beat, lead: "recovered" }, frames));
    frames = [];
  };
  for (const event of events) {
    if (event === slow[0]) {
      flush();
      beats.push(...slow.map((_, index) => strideBeat(slow, index, findings)));
    }
    findings.queries = event.queries;
    if (event.type !== "piece") continue;
    pieces.add(event);
    const still = findings.still();
    /** @type {Mark[]} */
    const ring = [{ kind: "ring", at: event.at }];
    frames.push(() => still({ attacker: ring, recovered: ring }));
  }
  flush();
  return beats;
}

/** One of the two strides that fix a piece. Until it has ended, the plane is level that way. @param {EventOf<"slope">[]} both @param {number} index @param {Findings} findings @returns {Beat} */
function strideBeat(both, index, findings) {
  const [{ at, search, checks, queries, ratio }, still] = [both[index], findings.still()];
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
      return along(arm, arm, (1.5 * TILE * findings.half) / Math.hypot(...arm) - 1);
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
    const attacker = [
      { kind: /** @type {const} */ ("fade") },
      plane,
      ...marks,
      ...replay.magnifier(shown),
    ];
    const before = still({ attacker, onVictim: [plane, ...marks] });
    const asked = queries - checks.length - replay.length + Math.floor(shown);
    const formulas = [`w${axis} / w${pivot} = ${progress < 1 ? "?" : decimal(ratio, 6)}`];
    return { ...before, queries: Math.max(before.queries, asked), formulas };
  };
  const caption = index
    ? `A second stride, along x${axis}, tilts it the other way. Now the plane lies on the piece.`
    : `Stride off the boundary along x${axis}, and search back to it along x${pivot}. Each answer tilts the plane nearer to the piece.`;
  return { step: "pieces", seconds: 6, caption, focus: findings.focus([at]), scene };
}

/** The first layer's planes, part of the way from the middle to their places. @param {EventOf<"guess">} winner @param {Findings} findings @param {number} share @returns {Mark[]} */
function planeMarks({ solid }, findings, share) {
  const neurons = findings.hidden.length ? (solid?.switches ?? []) : [];
  return neurons.map((neuron) => {
    const [a, b, c, d] = neuron.plane;
    const corners = tile([a, b, c, d * share], [0, 0, 0], findings.half);
    return { kind: "patch", corners, tone: toneOf(neuron), text: nameOf(neuron), opacity: 0.7 };
  });
}

/** @param {EventOf<"guess">} winner @param {Pieces} pieces @returns {Beat} */
function weightBeat(winner, pieces) {
  const { findings } = pieces;
  const [still, planes] = [findings.still(), planeMarks(winner, findings, 0)];
  // These roles have their neurons in the order of the guessed network.
  const frames = (winner.solved?.working.roles ?? []).flatMap(({ piece, only }) => {
    const neuron = only?.[0] === 0 && winner.solid?.switches[only[1]];
    if (!only || !neuron) return [];
    const [own, { number }] = [pieces.mark(piece, toneOf(neuron)), neuron];
    /** @type {Mark[]} */
    const secret = number
      ? [{ kind: "spotlight", network: findings.victim, number, text: nameOf(neuron) }]
      : [];
    const scene = { ...still({ onVictim: [...secret, own] }), note: "tilts known" };
    const recovered = [
      planes[only[1]],
      own,
      ...scene.recovered.filter(({ kind }) => kind === "diagram"),
    ];
    return [() => ({ ...scene, recovered })];
  });
  const alone = findings.hidden.length > 1 ? "one neuron of the first layer" : "one neuron";
  const caption = frames.length
    ? `Where only ${alone} is on, the piece is parallel to the plane on which it switches. So each such piece gives a neuron’s weights.`
    : "The tilts of the pieces give the weights.";
  /** @type {Omit<Beat, "scene">} */
  const beat = { step: "weights", seconds: 8, caption, focus: pieces.focus, lead: "recovered" };
  return montage(beat, frames.length ? frames : [() => still()]);
}

/** @param {EventOf<"guess">} winner @param {Pieces} pieces @returns {Beat} */
function biasBeat(winner, { findings }) {
  findings.recovered = findings.hidden.length ? [] : findings.recovered;
  findings.note = "the first layer";
  const still = findings.still();
  const slide = findings.hidden.length
    ? " Those equations slide each neuron’s plane into place."
    : " That gives the bias.";
  return {
    ...{ step: "biases", seconds: 5, lead: "recovered" },
    caption: `The score is zero on every piece.${slide}`,
    scene: (progress) => still({ recovered: planeMarks(winner, findings, ease(progress * 1.3)) }),
  };
}

/** @param {AttackEvent[]} events @param {EventOf<"guess"> | undefined} winner @param {Findings} findings @returns {Beat[]} */
function filterBeats(events, winner, findings) {
  const filtered = events.find((event) => event.type === "filtered");
  if (!filtered) return [];
  if (winner?.solid?.guessed) findings.show(winner, winner.solid.guessed);
  findings.note = winner ? "the best candidate" : findings.note;
  const candidates = plural(filtered.candidates, "candidate network");
  const caption = winner
    ? `Guessing which neurons are on at each piece gave ${candidates}. This one agrees best with the pieces and the answers.`
    : `These pieces gave ${candidates}, and none that fits.`;
  const still = findings.still();
  return [{ step: "filter", seconds: 4.5, caption, lead: "recovered", scene: () => still() }];
}
