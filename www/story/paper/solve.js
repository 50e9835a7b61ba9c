/** Steps 3 and 4: weights from a guess of what each piece is, then biases. */
/** @import { AttackEvent, Network, Role, Solved, Working } from "../../types.js" */
/** @import { Beat, Mark, Piece, Scene } from "../scene.js" */
/** @import { Ledger } from "./ledger.js" */

import { ease, foot } from "../../lib/geometry.js";
import { neuronTone } from "../../render/palette.js";
import { subscript } from "../../text/format.js";
import { say, sentences } from "../../text/say.js";
import { hiddenWidths, neuronNumber } from "../../victim/network.js";
import { blankDiagram, isInSpace } from "../parts.js";
import { keyBeats } from "./key.js";
import { figure, pieceName, sum } from "./notation.js";
import {
  aboutBiases,
  aboutEquations,
  aboutGuess,
  aboutLayer,
  guessNote,
  offending,
} from "./sentences.js";

/** @param {Role} role @param {Network} network */
function describe({ only, sign }, network) {
  if (!only) return { text: say("story.all-on"), short: say("story.all-on"), tone: "ink" };
  const number = neuronNumber(hiddenWidths(network), ...only);
  const signed = sign < 0 ? "−" : "+";
  return {
    text: say("story.only-neuron", { number, signed }),
    short: say("story.only-neuron-short", { number, signed }),
    tone: neuronTone(number),
  };
}

/** @param {Role[]} roles @param {Network} network @param {Piece[]} pieces @returns {Mark[]} */
function roleMarks(roles, network, pieces) {
  return pieces.map(({ id, name, plane, at }) => {
    const role = roles.find(({ piece }) => piece === id);
    if (!role) return { kind: "line", plane, tone: "muted", faint: true };
    const { text, short, tone } = describe(role, network);
    return {
      kind: "line",
      plane,
      tone,
      text: `${name}: ${text}`,
      short: `${name}: ${short}`,
      near: at,
    };
  });
}

/** The same weights, with biases grown to `share` of their size. @type {(network: Network, share: number) => Network} */
export const withBiases = ({ layers }, share) => ({
  layers: layers.map(({ weight, bias }) => ({ weight, bias: bias.map((value) => value * share) })),
});

/** The pieces in their roles, over the network that follows. @type {(solved: Solved, pieces: Piece[], progress?: number) => Mark[]} */
export function guessMarks({ working: { roles, checks }, picture: network }, pieces, progress = 1) {
  const marks = roleMarks(roles.slice(0, Math.ceil(progress * 2 * roles.length)), network, pieces);
  if (progress > 0.5) {
    const opacity = ease(progress * 4 - 2);
    marks.unshift({ kind: "regions", network, opacity, named: progress === 1 });
    marks.push(
      checks.droppedBy
        ? { kind: "boundary", network, tone: "danger", style: "dashed" }
        : { kind: "boundary", network, tone: "ink" },
    );
  }
  return [...marks, blankDiagram(network)];
}

/** The lines of the neurons up to a layer, without biases. @type {(solved: Solved, pieces: Piece[], layer: number) => Mark[]} */
export function weightMarks({ working, picture }, pieces, layer) {
  const known = layer === working.layers.length - 1;
  const layers = withBiases(picture, 0).layers.slice(0, known ? undefined : layer + 1);
  if (!known) layers.push({ weight: [layers[layer].bias.map(() => 1)], bias: [1] });
  const roles = working.roles.filter(({ only }) => (only ? only[0] === layer : known));
  return [
    ...roleMarks(roles, picture, pieces),
    { kind: "neurons", network: { layers } },
    { kind: "diagram", network: picture, known },
  ];
}

/** The network with `share` of its biases. @type {(solved: Solved, ledger: Pick<Ledger, "pieces" | "isWhole">, share: number) => Mark[]} */
export function biasMarks({ working, picture }, { pieces, isWhole }, share) {
  const network = share === 1 ? picture : withBiases(picture, share);
  /** @type {Mark[]} */
  const marks = [
    ...roleMarks([], network, pieces),
    { kind: "neurons", network },
    { kind: "diagram", network, known: true },
  ];
  if (share === 0) return marks;
  const [{ weight, bias }] = network.layers;
  /** @type {Mark[]} */
  const moves = (isWhole && working.layers.length > 1 ? weight : []).map(([a, b], row) => {
    const to = foot([a, b, bias[row]], [0, 0]);
    return { kind: "segment", from: [0, 0], to, strong: true, text: `b${subscript(row + 1)}` };
  });
  return [
    { kind: "regions", network, opacity: share, named: share === 1 },
    ...moves,
    ...marks,
    { kind: "boundary", network, tone: "ink" },
  ];
}

/** @param {AttackEvent[]} events @param {Ledger} ledger @param {Solved} [winner] @param {typeof keyBeats} [showKey] @returns {Beat[]} */
export function weightBeats(events, ledger, winner, showKey = keyBeats) {
  ledger.queries = events[0]?.queries ?? ledger.queries;
  const layers = winner?.working.layers.map((_, layer) => layerBeat(winner, layer, ledger)) ?? [];
  // Without neurons there is nothing to guess.
  if (!ledger.solvedLayers.length) return layers;
  const wrong = events.find((event) => event.type === "guess" && !event.kept)?.solved;
  const beats = wrong && ledger.isNew("wrong guess") ? [guessBeat(wrong, false, ledger)] : [];
  if (!winner) return beats;
  const key = ledger.isNew("key") ? showKey(ledger) : [];
  return [...key, ...beats, guessBeat(winner, true, ledger), ...layers];
}

/** @param {Solved} solved @param {number} layer @param {Ledger} ledger @returns {Beat} */
function layerBeat(solved, layer, ledger) {
  const still = ledger.worked("weights");
  const recovered = weightMarks(solved, ledger.pieces, layer);
  const [{ piece }] = solved.working.layers[layer].neurons;
  return {
    step: "weights",
    lead: "recovered",
    seconds: 4,
    caption: aboutLayer(solved.working, layer, hiddenWidths(ledger.outline), ledger.shape[0]),
    scene: () => ({
      ...still({ solved, layer, piece }),
      recovered,
      note: say("story.weights-no-biases-yet"),
    }),
  };
}

/** @param {Solved} solved @param {boolean} isKept @param {Ledger} ledger @returns {Beat} */
function guessBeat(solved, isKept, ledger) {
  const [still, { pieces }, { working, picture }] = [ledger.worked("guess"), ledger, solved];
  const first = ledger.isNew("guess");
  const opening = say(first ? "story.so-guess" : "story.try-again");
  const formulas = working.roles.map(
    (role) => `${pieceName(role.piece)}: ${describe(role, picture).text}`,
  );
  return {
    step: "weights",
    lead: "recovered",
    seconds: first ? 4.5 : 2.5,
    caption: sentences(opening, aboutGuess(working, isKept)),
    scene: (progress) => ({
      ...still({ solved, piece: offending(working.checks)[0] ?? working.roles.at(-1)?.piece }),
      formulas: formulas.slice(0, Math.ceil(progress * 2 * formulas.length)),
      recovered: guessMarks(solved, pieces, progress),
      note: guessNote(working, isKept),
    }),
  };
}

/** Like "A: 0.52 b₁ + b₃ = −1.2". @param {Working["equations"][0]} equation */
function write({ piece, coefficients, right }) {
  const left = sum(coefficients.map((factor, index) => [factor, `b${subscript(index + 1)}`]));
  return `${pieceName(piece)}: ${left} = ${figure(right)}`;
}

/** @type {import("./index.js").Teller} */
export function biasBeats(_, ledger, solved) {
  if (!solved) return [];
  const [still, { pieces, isWhole }, { working }] = [ledger.worked("biases"), ledger, solved];
  const formulas = working.equations.map(write);
  /** @param {number} share @param {number} written @param {boolean} yieldsOnPhone @returns {Scene} */
  const scene = (share, written, yieldsOnPhone) => ({
    ...still({ solved, yieldsOnPhone }),
    formulas: formulas.slice(0, written),
    recovered: biasMarks(solved, { pieces, isWhole }, share),
    note: say(share === 1 ? "story.a-complete-candidate" : "story.solving-biases"),
  });
  const common = /** @type {const} */ ({ step: "biases", lead: "recovered", seconds: 3.5 });
  return [
    {
      ...common,
      caption: aboutEquations(working),
      scene: (progress) => scene(0, Math.ceil(progress * 1.5 * formulas.length), false),
    },
    {
      ...common,
      caption: aboutBiases(working, isInSpace(ledger.victim)),
      scene: (progress) => scene(ease(progress * 1.3), formulas.length, true),
    },
  ];
}
