/** Steps 3 and 4: weights from a guess of what each piece is, then biases. */
/** @import { Equation, EventOf, Network, Role } from "../../types.js" */
/** @import { Beat, Mark, Scene } from "../scene.js" */
/** @import { Ledger } from "./ledger.js" */

import { decimal, hiddenWidths, neuronNumber, subscript } from "../../format.js";
import { ease } from "../../geometry.js";
import { neuronTone } from "../../views/palette.js";
import { keyBeats } from "./key.js";
import { pieceName } from "./ledger.js";

const MOST_WRONG_GUESSES = 1;

const OBJECTIONS = {
  signature: "its boundary would lack pieces that were measured",
  sign: "its signs contradict the guess that they came from",
  agreement: "it contradicts answers that were already given",
};

/** @param {Role} role @param {Network} network */
function describe({ only, sign }, network) {
  if (!only)
    return { text: network.layers.length > 1 ? "all on" : "the whole network", tone: "ink" };
  const number = neuronNumber(hiddenWidths(network), ...only);
  return { text: `only neuron ${number} (${sign < 0 ? "−" : "+"})`, tone: neuronTone(number) };
}

/** @param {Role[]} roles @param {Network} network @param {Ledger["pieces"]} pieces @returns {Mark[]} */
function roleMarks(roles, network, pieces) {
  return pieces.filter(Boolean).map(({ id, plane, at }) => {
    const role = roles.find(({ piece }) => piece === id);
    if (!role) return { kind: "line", plane, tone: "muted", faint: true };
    const { text, tone } = describe(role, network);
    return { kind: "line", plane, tone, text: `${pieceName(id)}: ${text}`, near: at };
  });
}

/** The same weights, with biases grown to `share` of their size. @type {(network: Network, share: number) => Network} */
const withBiases = ({ layers }, share) => ({
  layers: layers.map(({ weight, bias }) => ({ weight, bias: bias.map((value) => value * share) })),
});

/** @type {import("./index.js").Teller} */
export function weightBeats(events, ledger, winner) {
  ledger.queries = events[0]?.queries ?? ledger.queries;
  // Without neurons there is nothing to guess.
  const wrong = (ledger.outline.layers.length > 1 ? events : [])
    .filter((event) => event.type === "guess")
    .filter((guess) => guess.rejectedBy && ledger.tell("wrong guess") < MOST_WRONG_GUESSES);
  const beats = wrong.map((guess) => guessBeat(guess, ledger));
  if (!winner) return beats;
  const key = ledger.tell("key") ? [] : keyBeats(ledger);
  const still = ledger.still();
  const pieces = [...ledger.pieces];
  const network = withBiases(winner.network, 0);
  /** @type {Beat} */
  const directions = {
    step: "weights",
    lead: "recovered",
    seconds: 4,
    caption:
      network.layers.length > 1
        ? "So each such piece gives one neuron’s weights. The piece with all on tells how much each counts."
        : "With no hidden layer, the direction of the piece is the weights, up to a positive factor.",
    scene: () => ({
      ...still(),
      recovered: [
        ...roleMarks([], network, pieces),
        { kind: "neurons", network },
        { kind: "diagram", network, known: true },
      ],
      note: "weights, but no biases yet",
    }),
  };
  return network.layers.length > 1
    ? [...key, ...beats, guessBeat(winner, ledger), directions]
    : [directions];
}

/** @param {EventOf<"guess">} guess @param {Ledger} ledger @returns {Beat} */
function guessBeat({ roles, network, rejectedBy }, ledger) {
  const still = ledger.still();
  const pieces = [...ledger.pieces];
  const first = !ledger.tell("guess");
  const opening = first
    ? "Labels do not say which neurons are on along a piece, so guess."
    : "Guess again.";
  const verdict = rejectedBy
    ? `This guess is wrong: ${OBJECTIONS[rejectedBy]}.`
    : "This one passes the filters.";
  return {
    step: "weights",
    lead: "recovered",
    seconds: first ? 4.5 : 2.5,
    caption: `${opening} ${verdict}`,
    scene(progress) {
      const shown = roles.slice(0, Math.ceil(progress * 2 * roles.length));
      const formulas = shown.map(
        (role) => `${pieceName(role.piece)}: ${describe(role, network).text}`,
      );
      const recovered = roleMarks(shown, network, pieces);
      if (rejectedBy && progress > 0.5) {
        recovered.unshift({
          kind: "regions",
          network,
          opacity: ease(progress * 4 - 2),
          named: progress === 1,
        });
        recovered.push({ kind: "boundary", network, tone: "danger", style: "dashed" });
      }
      recovered.push({ kind: "diagram", network, known: false });
      return {
        ...still(),
        formulas,
        recovered,
        note: rejectedBy ? "a wrong guess" : "the best guess",
      };
    },
  };
}

/** Like "A: 0.52 b₁ + b₃ = −1.20". @param {Equation} equation */
function write({ piece, coefficients, value }) {
  const terms = coefficients.flatMap((factor, index) => {
    const size = decimal(Math.abs(factor));
    return factor
      ? [`${factor < 0 ? "−" : "+"} ${size === "1.00" ? "" : `${size} `}b${subscript(index + 1)}`]
      : [];
  });
  return `${pieceName(piece)}: ${terms.join(" ").replace(/^\+ /, "")} = ${decimal(value)}`;
}

/** @type {import("./index.js").Teller} */
export function biasBeats(events, ledger) {
  const biases = events.find((event) => event.type === "biases");
  if (!biases) return [];
  const still = ledger.still();
  const lines = roleMarks([], biases.network, ledger.pieces);
  const formulas = biases.equations.map(write);
  /** @param {number} share @param {number} written @returns {Scene} */
  const scene = (share, written) => {
    const network = share === 1 ? biases.network : withBiases(biases.network, share);
    /** @type {Mark[]} */
    const recovered = [
      ...lines,
      { kind: "neurons", network },
      { kind: "diagram", network, known: true },
    ];
    if (share > 0) {
      recovered.unshift({ kind: "regions", network, opacity: share, named: share === 1 });
      recovered.push({ kind: "boundary", network, tone: "ink" });
    }
    const note = share === 1 ? "a complete candidate" : "solving biases";
    return { ...still(), formulas: formulas.slice(0, written), recovered, note };
  };
  return [
    {
      step: "biases",
      lead: "recovered",
      seconds: 3.5,
      caption:
        "On the boundary the output is zero, so each piece gives one equation: as many as there are biases.",
      scene: (progress) => scene(0, Math.ceil(progress * 1.5 * formulas.length)),
    },
    {
      step: "biases",
      lead: "recovered",
      seconds: 3.5,
      caption:
        "Solving them slides every line into place, until the boundary lies on the measured pieces.",
      scene: (progress) => scene(ease(progress * 1.3), formulas.length),
    },
  ];
}
