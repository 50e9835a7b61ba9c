/** What step 2 has measured, and the patterns that step 3 needs of it. */
/** @import { Block, View } from "./types.js" */

import { make, math, withElements } from "../../lib/dom.js";
import { affine } from "../../story/paper/notation.js";
import { piecesNamed } from "../../story/paper/sentences.js";
import { neuronName } from "../../text/format.js";
import { sentences } from "../../text/say.js";
import { digitsOf, dots, line, neuronTag, pieceTag, row, scrollingTable } from "./parts.js";
import { prose } from "./terms.js";
import { say } from "./text.js";

/** The victim's output on one of its pieces. @type {(tuple: View["sheet"]["signature"][0], inputs: number, write?: View["number"]) => string} */
export function outputOn({ gamma, b, victim }, inputs, write) {
  const factor = victim?.factor ?? 1;
  return `f = ${affine(
    gamma.map((slope) => slope * factor),
    b * factor,
    inputs,
    write,
  )}`;
}

/** From Definition 12 to Definition 13, for one piece. @param {View} view */
function normalizing({ sheet, pieces, isVeiled, number }) {
  const piece = pieces.find(({ id }) => sheet.signature[id].victim);
  if (isVeiled || !piece) return [];
  const tuple = sheet.signature[piece.id];
  return [
    prose(say("worksheet.piece-victim-own-model", { name: piece.name })),
    line(outputOn(tuple, sheet.inputs, number)),
    prose(
      say("worksheet.labels-cannot-show-size", {
        factor: number(tuple.victim?.factor ?? 1),
        name: piece.name,
      }),
    ),
  ];
}

/** @type {Block} */
export const signature = {
  id: "signature",
  write(view) {
    const { sheet, pieces, number, vector } = view;
    if (!pieces.length) return [prose(say("worksheet.attack-measured-no-piece"))];
    const most = Math.max(...pieces.map(({ seen }) => seen));
    const rows = pieces.map(({ id, seen }) => {
      const { gamma, b } = sheet.signature[id];
      const times = make("td", { className: "seen" }, `${seen}×`);
      times.style.setProperty("--share", `${(100 * seen) / most}%`);
      return row(
        `piece:${id}`,
        pieceTag(id),
        math(vector(gamma, sheet.inputs)),
        math(number(b)),
        times,
      );
    });
    const points = pieces.reduce((sum, { seen }) => sum + seen, 0);
    const isFlat = pieces.some(
      ({ id }) => Math.abs(sheet.signature[id].gamma[0]).toFixed(6) !== "1.000000",
    );
    return [
      prose(
        ...withElements({ equation: math("Γ·x + B = 0") }, ({ equation }) =>
          say("worksheet.normalized-model-signature", { equation }),
        ),
      ),
      scrollingTable(
        say("worksheet.signature"),
        [
          say("worksheet.piece"),
          say("worksheet.slope"),
          say("worksheet.offset-b"),
          say("worksheet.seen"),
        ],
        rows,
      ),
      prose(
        points > pieces.length
          ? say("worksheet.points-gave-fewer-pieces", {
              points: say("page.n-boundary-points", { count: points }),
              pieces: say("worksheet.n-pieces", { count: pieces.length }),
              duplicates: points - pieces.length,
            })
          : say("worksheet.points-gave-pieces", {
              points: say("page.n-boundary-points", { count: points }),
              pieces: say("worksheet.n-pieces", { count: pieces.length }),
            }),
      ),
      ...(isFlat ? [prose(say("worksheet.slope-nothing-along-x"))] : []),
      ...normalizing(view),
    ];
  },
};

/** Like "only neuron 2". @param {{ only?: [number, number] }} role @param {number} index Among the n+1. */
export function roleName({ only }, index, isShort = false) {
  const neuron = neuronTag(index + 1, isShort ? String(index + 1) : neuronName(index + 1));
  return only
    ? make(
        "span",
        {},
        ...withElements({ neuron }, ({ neuron }) => say("worksheet.only", { neuron })),
      )
    : say("story.all-on");
}

/** Lemma 2, term by term. @param {number[]} hidden @param {number} bound */
function boundLine(hidden, bound) {
  const ways = hidden.map((width) => 2 ** width - 1);
  const terms = ways.map((_, layer) => ways.slice(0, ways.length - layer).join(" × "));
  const one = `2${"⁰¹²³⁴⁵"[hidden[0]]} − 1`;
  return line(`H = ${hidden.length > 1 ? terms.join(" + ") : one} = ${bound}`);
}

/** @type {Block} */
export const patterns = {
  id: "patterns",
  applies: ({ hidden }) => hidden.length > 0,
  write({ study, sheet, pieces, isVeiled }) {
    const found = sheet.needed.map((needed) => needed.pieces.filter((id) => id < pieces.length));
    const rows = sheet.needed.map((needed, index) => {
      const { only, pattern } = needed;
      const fixed = only ? only[0] + 1 : pattern.length;
      const names = found[index].flatMap((id, at) => [at ? ", " : "✓ ", pieceTag(id)]);
      const tick = names.length
        ? make("span", { className: "good" }, ...names)
        : make("span", { className: "bad" }, say("worksheet.not-found"));
      const object = `pattern:${digitsOf(pattern.slice(0, fixed)).join("")}`;
      return row(
        object,
        roleName(needed, index),
        dots(pattern, fixed),
        isVeiled ? say("worksheet.hidden") : tick,
      );
    });
    const ticked = found.filter(({ length }) => length).length;
    const unused = pieces.map(({ id }) => id).filter((id) => !found.flat().includes(id));
    const [spare, alien] = [true, false].map((isOwn) =>
      unused.filter((id) => Boolean(sheet.signature[id].victim) === isOwn),
    );
    const others = [
      spare.length && say("worksheet.only-filters-can-use", { pieces: piecesNamed(spare) }),
      alien.length && say("worksheet.no-pattern-gives-defence", { pieces: piecesNamed(alien) }),
    ];
    const remark = say("worksheet.dashed-neuron-may-off");
    return [
      prose(say("worksheet.patterns-needed", { count: rows.length })),
      scrollingTable(
        say("worksheet.needed-patterns"),
        [say("worksheet.needed"), say("worksheet.pattern"), say("worksheet.piece")],
        rows,
      ),
      ...(sheet.hidden.length > 1 ? [prose(remark)] : []),
      prose(
        isVeiled
          ? say("worksheet.only-victim-weights-tell")
          : sentences(
              say("worksheet.patterns-found", { found: ticked, needed: rows.length }),
              ...others,
            ),
      ),
      prose(say("worksheet.neuron-layer-lemma-allows")),
      boundLine(study.run.victim.shape.slice(1, -1), sheet.patternBound),
    ];
  },
};
