/** What the story and the worksheet say of one run's pieces, guesses and systems. */
/** @import { Working } from "../../types.js" */
/** @import { Piece } from "../scene.js" */

import { total } from "../../lib/values.js";
import { subscript } from "../../text/format.js";
import { say, sentences } from "../../text/say.js";
import { neuronNumber } from "../../victim/network.js";
import { figure, pieceName, tuple } from "./notation.js";

/** A sentence names this many numbers of a vector, or pieces of a list. */
const MOST = 3;

/** @param {Piece[]} pieces */
export function aboutMerging(pieces) {
  const points = pieces.reduce((sum, { seen }) => sum + seen, 0);
  return points > pieces.length
    ? say("story.points-same-piece-duplicates", { count: pieces.length, points })
    : say("story.no-duplicates", { points });
}

/** @param {number} pieces */
export const aboutSignature = (pieces) =>
  say(pieces ? "story.signature" : "story.no-signature", { count: pieces });

/** @param {number[]} hidden The layers that are solved. @param {number} pieces */
export function aboutPatterns(hidden, pieces) {
  if (!hidden.length) return say("story.no-neurons-tell-apart");
  const needed = total(hidden) + 1;
  return sentences(
    say(hidden.length > 1 ? "story.patterns-needed-in-layers" : "story.patterns-needed", {
      needed,
    }),
    pieces < needed && say("story.it-has-pieces", { count: pieces }),
  );
}

/** @param {number[]} ids */
export function piecesNamed(ids) {
  const names = ids.slice(0, MOST).map(pieceName);
  if (ids.length > MOST) names.push(say("story.n-more", { count: ids.length - MOST }));
  return say("story.pieces-named", { count: ids.length, names });
}

/** Why the first filter that objects to a candidate does. @param {Working["checks"]} checks */
export function objection({ droppedBy, missing, contradicted, agreeing, asked }) {
  if (droppedBy === "signature")
    return say("story.its-signature-lacks", { pieces: piecesNamed(missing) });
  if (droppedBy === "sign")
    return say("story.piece-signs-contradict-guess", { piece: pieceName(contradicted ?? 0) });
  return say("story.gets-answers-wrong", { wrong: asked - agreeing, asked });
}

/** The pieces that the first filter objects to. @param {Working["checks"]} checks */
export function offending({ droppedBy, missing, contradicted }) {
  if (droppedBy === "signature") return missing;
  return contradicted === undefined ? [] : [contradicted];
}

/** @type {(working: Working, isKept: boolean) => string} */
export const guessNote = ({ checks }, isKept) =>
  say(
    isKept
      ? "story.the-best-guess"
      : checks.droppedBy
        ? "story.a-wrong-guess"
        : "story.a-guess-that-passes",
  );

/** @param {Working} working @param {boolean} isKept */
export function aboutGuess({ roles, checks }, isKept) {
  const piece = pieceName(roles[roles.length - 1].piece);
  const verdict = !checks.droppedBy ? "passes" : isKept ? "is-best" : "fails";
  const why = checks.droppedBy && objection(checks);
  if (roles.length === 1) return say(`story.verdict-lone-piece-${verdict}`, { piece, why });
  // The signs tell apart two guesses with the same pieces.
  const alone = roles
    .slice(0, -1)
    .map(({ piece, sign }) =>
      say("story.guess-piece-with-sign", { name: pieceName(piece), signed: sign < 0 ? "−" : "+" }),
    );
  return sentences(
    say("story.guess-roles", { piece, alone }),
    say(`story.verdict-guess-${verdict}`, { why }),
  );
}

/** @param {Working} working @param {number} layer @param {number[]} hidden All the victim's layers. @param {number} inputs */
export function aboutLayer({ layers }, layer, hidden, inputs) {
  const [{ piece, solution }] = layers[layer].neurons;
  const [name, isLast] = [pieceName(piece), layer === layers.length - 1];
  const weights = tuple(solution, MOST, layer ? solution.length : inputs);
  if (layers.length === 1) {
    return say(hidden.length ? "story.weights-of-threshold" : "story.weights-of-line", {
      name,
      weights,
    });
  }
  if (layer === 0) {
    return say(layers.length > 2 ? "story.weights-of-first-layer" : "story.weights-of-neuron", {
      name,
      weights,
    });
  }
  if (isLast) {
    const whose = hidden.length > layer ? "lone-neuron" : "output";
    return say(`story.${whose}-mixes-${layer > 1 ? "layer" : "neurons"}`, { name, layer, weights });
  }
  const number = neuronNumber(hidden, layer, 0);
  return say("story.weights-of-later-layer", {
    layer: layer + 1,
    before: layer,
    name,
    number,
    weights,
  });
}

/** @param {Working} working */
export const aboutEquations = ({ biases: { length } }) =>
  say("story.bias-equations", { count: length });

/** @param {Working} working @param {boolean} isInSpace */
export function aboutBiases({ biases }, isInSpace) {
  const values = biases.slice(0, MOST).map((b, index) => `b${subscript(index + 1)} = ${figure(b)}`);
  if (biases.length > MOST) values.push(say("story.n-more", { count: biases.length - MOST }));
  if (biases.length === 1) return say("story.bias-slides-boundary", { values });
  return say(isInSpace ? "story.biases-slide-planes" : "story.biases-slide-lines", { values });
}

/** @param {number[]} left The candidates, and how many each filter left. */
export function aboutFilters([all, ...left]) {
  const [signature, sign, agreeing] = left;
  return say(all ? "story.filters-leave" : "story.no-candidate", {
    count: all,
    signature,
    sign,
    agreeing,
  });
}
