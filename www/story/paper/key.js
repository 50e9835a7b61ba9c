/** The paper's key idea, shown on the victim: a piece slides onto the line that it is parallel to. */
/** @import { Plane } from "../../types.js" */
/** @import { Beat, Mark } from "../scene.js" */
/** @import { Ledger } from "./ledger.js" */

import { between, ease, foot } from "../../lib/geometry.js";
import { neuronTone } from "../../render/palette.js";
import { say } from "../../text/say.js";

/** Lines that no picture could tell from parallel. */
const PARALLEL = 1e-4;

/** @type {(first: Plane, second: Plane) => boolean} */
const isParallel = ([a, b], [c, d]) =>
  Math.abs(a * d - b * c) < PARALLEL * Math.hypot(a, b) * Math.hypot(c, d);

/** @param {Ledger} ledger @returns {Beat[]} */
export function keyBeats(ledger) {
  const [{ weight, bias }] = ledger.outline.layers;
  const pairs = weight.flatMap(([a, b], row) => {
    /** @type {Plane} */
    const line = [a, b, bias[row]];
    const piece = ledger.pieces.find((piece) => isParallel(piece.plane, line));
    return piece ? [{ piece, line, tone: neuronTone(row + 1) }] : [];
  });
  if (!pairs.length) return [];
  const still = ledger.still();
  /** @param {number} progress */
  const scene = (progress) => {
    /** @type {Mark[]} */
    const onVictim = pairs.flatMap(({ piece: { name, plane, at }, line, tone }, turn) => {
      // One after another, and at rest for the last fifth.
      const to = between(at, foot(line, at), ease(1.25 * progress * pairs.length - turn));
      const [a, b] = plane;
      return [
        { kind: "line", plane, tone, text: say("story.piece", { name }), short: name, near: at },
        { kind: "line", plane: [a, b, -a * to[0] - b * to[1]], tone },
        { kind: "segment", from: at, to, strong: true },
        { kind: "found", at },
      ];
    });
    return { ...still(), onVictim };
  };
  const caption = say("story.key-idea");
  return [{ step: "weights", lead: "victim", seconds: 7, caption, scene }];
}
