/** What step 2 has measured, and the patterns that step 3 needs of it. */
/** @import { Block, View } from "./types.js" */

import { make, math } from "../../lib/dom.js";
import { affine } from "../../story/paper/notation.js";
import { piecesNamed } from "../../story/paper/sentences.js";
import { plural } from "../../text/format.js";
import { count } from "../../text/say.js";
import { digitsOf, dots, line, neuronTag, pieceTag, row, scrollingTable } from "./parts.js";
import { prose } from "./terms.js";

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
    prose(`On piece ${piece.name}, the victim’s own model signature has`),
    line(outputOn(tuple, sheet.inputs, number)),
    prose(
      `Labels cannot show the size of f. Divided by ${number(tuple.victim?.factor ?? 1)}, it is row ${piece.name}.`,
    ),
  ];
}

/** @type {Block} */
export const signature = {
  id: "signature",
  name: "Signature",
  cites: "§3.2, §6.2, Definitions 12 and 13",
  write(view) {
    const { sheet, pieces, number, vector } = view;
    if (!pieces.length) return [prose("The attack measured no piece of boundary.")];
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
    const merged =
      points > pieces.length ? `, since ${count(points - pieces.length)} merged as duplicates` : "";
    return [
      prose("The normalized model signature, with ", math("Γ·x + B = 0"), "."),
      scrollingTable("Signature", ["Piece", "Slope Γ", "Offset B", "Seen"], rows),
      prose(`${plural(points, "boundary point")} gave ${plural(pieces.length, "piece")}${merged}.`),
      ...(isFlat ? [prose("A slope with nothing along x₁ is scaled to length 1 instead.")] : []),
      ...normalizing(view),
    ];
  },
};

/** Like "only neuron 2". @param {{ only?: [number, number] }} role @param {number} index Among the n+1. */
export const roleName = ({ only }, index, noun = "neuron ") =>
  only ? make("span", {}, "only ", neuronTag(index + 1, `${noun}${index + 1}`)) : "all on";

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
  name: "Patterns",
  cites: "§3.1, §5.2, Lemma 2",
  applies: ({ hidden }) => hidden.length > 0,
  write({ study, sheet, pieces, isVeiled }) {
    const found = sheet.needed.map((needed) => needed.pieces.filter((id) => id < pieces.length));
    const rows = sheet.needed.map((needed, index) => {
      const { only, pattern } = needed;
      const fixed = only ? only[0] + 1 : pattern.length;
      const names = found[index].flatMap((id, at) => [at ? ", " : "✓ ", pieceTag(id)]);
      const tick = names.length
        ? make("span", { className: "good" }, ...names)
        : make("span", { className: "bad" }, "✗ not found");
      const object = `pattern:${digitsOf(pattern.slice(0, fixed)).join("")}`;
      return row(object, roleName(needed, index), dots(pattern, fixed), isVeiled ? "hidden" : tick);
    });
    const ticked = found.filter(({ length }) => length).length;
    const unused = pieces.map(({ id }) => id).filter((id) => !found.flat().includes(id));
    const [spare, alien] = [true, false].map((isOwn) =>
      unused.filter((id) => Boolean(sheet.signature[id].victim) === isOwn),
    );
    const others = [
      spare.length ? ` Only the filters can use ${piecesNamed(spare)}.` : "",
      alien.length
        ? ` No pattern gives ${piecesNamed(alien)}: a defence or a coarse precision can cause that.`
        : "",
    ].join("");
    const remark = "A dashed neuron may be on or off (Remark 2).";
    return [
      prose(
        `The attack needs n + 1 = ${rows.length} activation patterns. A filled dot is a neuron that is on.`,
      ),
      scrollingTable("Needed patterns", ["Needed", "Pattern", "Piece"], rows),
      ...(sheet.hidden.length > 1 ? [prose(remark)] : []),
      prose(
        isVeiled
          ? "Only the victim’s weights tell which piece has which, and they are hidden."
          : `Found: ${ticked} of ${rows.length}, by the victim’s weights. The attacker must guess.${others}`,
      ),
      prose("With a neuron on in layer 1, Lemma 2 allows at most this many patterns:"),
      boundLine(study.run.victim.shape.slice(1, -1), sheet.patternBound),
    ];
  },
};
