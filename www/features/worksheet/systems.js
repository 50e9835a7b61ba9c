/** Steps 3 and 4: each layer's linear system, and the one for the biases. */
/** @import { Point, Working } from "../../types.js" */
/** @import { Content } from "./parts.js" */
/** @import { Arrow } from "./pictures.js" */
/** @import { Block, View } from "./types.js" */

import { make, math } from "../../lib/dom.js";
import { along } from "../../lib/geometry.js";
import { neuronTone } from "../../render/palette.js";
import { figure, pieceName } from "../../story/paper/notation.js";
import { withBiases } from "../../story/paper/solve.js";
import { inputName, subscript } from "../../text/format.js";
import { neuronNumber } from "../../victim/network.js";
import { abreast, gammaOf, line, pieceTag, row, scrollingTable, symbol } from "./parts.js";
import { candidate, captioned, vectors } from "./pictures.js";
import { prose } from "./terms.js";
import { say } from "./text.js";

/** @type {(className: string, texts: string[]) => HTMLElement[]} */
const cells = (className, texts) => texts.map((text) => make("td", { className }, text));

/** @type {(values: number[]) => Point} */
const inPlane = ([x, y = 0]) => [x, y];

/** What a layer's slopes are called. Those of the first are its weights. @param {number} layer */
const slopeLetter = (layer) => (layer ? "c" : "w");

/** Like "w₁ = −Γ = (1, 2)", for the first layer, whose matrix is the identity. @param {View} view @param {Working} working */
export const firstWeights = ({ sheet, vector }, { layers }) =>
  layers[0].neurons.map(({ piece, factor, solution }, index) =>
    line(
      symbol("w", index + 1, sheet),
      " = ",
      gammaOf(piece, factor),
      ` = ${vector(solution, sheet.inputs)}`,
    ),
  );

/** Each piece, and its neuron's weights at a right angle to it. @param {View} view @param {Working} working */
function normalsPicture({ sheet }, { layers }) {
  /** @type {Arrow[]} */
  const arrows = layers[0].neurons.flatMap(({ piece, solution }, index) => {
    const [x, y] = inPlane(solution);
    const length = Math.hypot(x, y) || 1;
    const [from, side] = /** @type {Point[]} */ ([
      [2.6 * index, 0],
      [-y / length, x / length],
    ]);
    const isNeuron = layers.length > 1;
    const [start, end] = [-0.8, 0.8].map((reach) => along(from, side, reach));
    return [
      {
        from: start,
        to: end,
        tone: "ink",
        text: pieceName(piece),
        object: `piece:${piece}`,
        isLine: true,
      },
      {
        ...{ from, to: along(from, [x, y], 1 / length), text: `w${subscript(index + 1)}` },
        ...(isNeuron
          ? { tone: neuronTone(index + 1), object: `neuron:${index + 1}` }
          : { tone: "accent" }),
      },
    ];
  });
  const picture = vectors(arrows, say("worksheet.vector-weights-stands-right"), [
    66 * layers[0].neurons.length,
    44,
  ]);
  return captioned(
    picture,
    say(sheet.inputs > 2 ? "worksheet.right-angles-along-x" : "worksheet.at-right-angles"),
  );
}

/** The slopes of the layer before, laid end to end, reach the first piece's. @param {View} view @param {Working} working @param {number} layer */
export function mixPicture({ sheet }, { layers }, layer) {
  const { matrix, neurons } = layers[layer];
  const [{ piece, factor, right, solution }] = neurons;
  /** @type {Point} */
  let tip = [0, 0];
  /** @type {Arrow[]} */
  const arrows = solution.map((share, column) => {
    const [from, number] = [tip, neuronNumber(sheet.hidden, layer - 1, column)];
    tip = along(from, inPlane(matrix.map((entries) => entries[column])), share);
    const text = `${figure(share)} ${slopeLetter(layer - 1)}${subscript(number)}`;
    return { from, to: tip, tone: neuronTone(number), text, object: `neuron:${number}` };
  });
  const gamma = factor < 0 ? "−Γ" : "Γ";
  const text = say("worksheet.slope-of-piece", { gamma, piece: pieceName(piece) });
  const parts = arrows.map(({ text }) => text);
  const description = say("worksheet.arrows-reach", { parts, goal: text });
  arrows.unshift({
    from: [0, 0],
    to: inPlane(right),
    tone: "accent",
    text,
    object: `piece:${piece}`,
  });
  return captioned(
    vectors(arrows, description, [100, 80]),
    say(sheet.inputs > 2 ? "worksheet.mix-along-two-inputs" : "worksheet.mix-end-to-end"),
  );
}

/** The output's system as one equation between vectors. @param {View} view @param {Working} working */
export function mixLine({ sheet, number }, { layers }) {
  const before = layers.length - 2;
  const [{ piece, factor, solution }] = layers[before + 1].neurons;
  const terms = solution.flatMap((share, column) => [
    column ? ` ${share < 0 ? "−" : "+"} ${number(Math.abs(share))} ` : `${number(share)} `,
    symbol(slopeLetter(before), neuronNumber(sheet.hidden, before, column), sheet),
  ]);
  return line(...terms, " = ", gammaOf(piece, factor));
}

/** @param {View} view @param {Working} working @param {number} layer From 1, since 0 has no matrix. */
function layerSystem({ sheet, number, isFull }, { layers }, layer) {
  const [{ matrix, neurons }, width] = [layers[layer], sheet.hidden[layer - 1]];
  const columns = Array.from({ length: width }, (_, column) =>
    math(symbol(slopeLetter(layer - 1), neuronNumber(sheet.hidden, layer - 1, column), sheet)),
  );
  // One more row than unknowns shows that the others agree.
  const rows = matrix.slice(0, isFull ? undefined : width + 1).map((entries, input) => {
    const right = cells(
      "right",
      neurons.map((neuron) => number(neuron.right[input])),
    );
    return row(undefined, math(inputName(input)), ...cells("entry", entries.map(number)), ...right);
  });
  if (rows.length < sheet.inputs) {
    const more = [
      ...cells(
        "entry",
        columns.map(() => "⋮"),
      ),
      ...cells(
        "right",
        neurons.map(() => "⋮"),
      ),
    ];
    rows.push(row(undefined, say("worksheet.more"), ...more));
  }
  const solutions = neurons.map(({ solution }, index) => {
    const unknown = math(symbol("w", neuronNumber(sheet.hidden, layer, index), sheet), " =");
    return row(undefined, unknown, ...solution.map(number));
  });
  const rights = neurons.map(({ piece, factor }) => math(gammaOf(piece, factor)));
  return scrollingTable(
    say(layer === layers.length - 1 ? "worksheet.system-output" : "worksheet.system-of-layer", {
      layer: layer + 1,
    }),
    [say("worksheet.along"), ...columns, ...rights],
    rows,
    solutions,
  );
}

/** @param {View} view @param {Working} working @param {number} layer */
function layerPart(view, working, layer) {
  const isLast = layer === working.layers.length - 1;
  const whose = isLast ? "output" : "neurons";
  const name = say(isLast ? "worksheet.the-output" : "story.layer", { layer: layer + 1 });
  /** @type {Content[]} */
  const parts = layer
    ? [
        prose(say(`worksheet.mix-for-${whose}-of-${layer > 1 ? "slopes" : "weights"}`, { layer })),
        abreast(layerSystem(view, working, layer), mixPicture(view, working, layer)),
      ]
    : [
        prose(say(`worksheet.identity-for-${whose}`)),
        abreast(make("div", {}, ...firstWeights(view, working)), normalsPicture(view, working)),
      ];
  const className = layer === view.layer ? "current" : "";
  return make("div", { className }, make("h3", {}, name), ...parts);
}

/** @param {View} view */
function premises({ study, sheet, roles }) {
  const isCut = sheet.hidden.length < study.run.victim.shape.length - 2;
  return [
    study.isKept(roles) ? "" : say("worksheet.not-the-kept-guess"),
    isCut ? say("worksheet.layer-one-neuron-labels") : "",
  ]
    .filter(Boolean)
    .map((text) => prose(text));
}

/** @type {Block} */
export const weights = {
  id: "weights",
  write(view) {
    const { solved, failure = "", layer: last = Infinity } = view;
    if (!solved) return [prose(failure)];
    const layers = solved.working.layers.slice(0, last + 1);
    return [...premises(view), ...layers.map((_, layer) => layerPart(view, solved.working, layer))];
  },
};

/** One bias of the victim in both scales. @param {View} view */
function conversion({ sheet, number }) {
  if (!sheet.scale.length) return [];
  const [{ bias, divisor, scaledBias }] = sheet.scale;
  const sum = line(
    symbol("b", 1, sheet),
    ` = ${number(bias)} ÷ ${number(divisor)} = ${number(scaledBias)}`,
  );
  return [prose(say("worksheet.paper-scale-victim-own")), sum];
}

/** @type {Block} */
export const biases = {
  id: "biases",
  write(view) {
    const { study, sheet, solved, pieces, failure = "", number } = view;
    if (!solved) return [prose(failure)];
    const [{ working, picture }, { window }] = [solved, study.run.victim.picture];
    const rows = working.equations.map(({ piece, coefficients, factor, right }) =>
      row(
        `piece:${piece}`,
        pieceTag(piece),
        ...cells("entry", coefficients.map(number)),
        ...cells("right", [number(right)]),
        ...cells("aside", [number(factor)]),
      ),
    );
    const heads = working.biases.map((_, index) => math(symbol("b", index + 1, sheet)));
    const solution = row(undefined, math("b ="), ...working.biases.map(number));
    const used = pieces.filter(({ id }) => working.roles.some(({ piece }) => piece === id));
    return [
      ...premises(view),
      prose(say("worksheet.about-bias-system")),
      scrollingTable(
        say("worksheet.system-biases"),
        [say("worksheet.piece-in-system"), ...heads, math("g B"), math("g")],
        rows,
        [solution],
      ),
      ...conversion(view),
      abreast(
        captioned(
          candidate(withBiases(picture, 0), window, used),
          say("worksheet.before-the-biases"),
        ),
        captioned(candidate(picture, window, used), say("worksheet.after-pieces-dashed")),
      ),
    ];
  },
};
