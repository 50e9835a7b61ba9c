/** Step 5: the candidates that the filters leave, and the test of the one that remains. */

import { ease, mix } from "../../lib/geometry.js";
import { say } from "../../text/say.js";
import { networkMarks, tally, verifyBeat } from "../parts.js";
import { aboutFilters } from "./sentences.js";

/** @type {import("./index.js").Teller} */
export function filterBeats(events, ledger, winner) {
  const filtered = events.find((event) => event.type === "filtered");
  if (!filtered || (!winner && !ledger.brief && ledger.timesTold("empty filter") > 0)) return [];
  const still = ledger.worked("filters");
  const counts = [filtered.candidates, filtered.signature, filtered.sign, filtered.agreeing];
  const names = [
    say("story.candidates"),
    say("story.measured-pieces"),
    say("story.have-consistent-signs"),
    say("story.agree-answers"),
  ];
  /** @param {number} progress */
  const scene = (progress) => {
    const stage = Math.min(progress * 4.5, 4);
    const rows = counts.slice(0, Math.max(1, Math.ceil(stage))).map((left, row) => {
      const falling = mix(counts[row - 1] ?? left, left, ease((stage - row) * 1.5));
      return {
        text: names[row],
        count: Math.round(falling),
        share: falling / Math.max(1, counts[0]),
      };
    });
    const scene = still({ filters: rows.length - 1, solved: winner });
    scene.attacker.push({ kind: "fade" }, { kind: "bars", rows });
    scene.figures = [
      tally(counts[0], "story.tally-candidates"),
      tally(rows[rows.length - 1].count, "story.tally-candidates-left"),
    ];
    return winner
      ? { ...scene, recovered: networkMarks(winner.picture), note: say("story.the-best-candidate") }
      : scene;
  };
  const caption = aboutFilters(counts);
  return [{ step: "filter", seconds: winner ? 4 : 3, caption, scene }];
}

/** @type {import("./index.js").Teller} */
export function verifyBeats(events, ledger, winner) {
  const verified = events.find((event) => event.type === "verified");
  if (!verified) return [];
  const before = ledger.still();
  const still = () =>
    winner ? { ...before(), recovered: networkMarks(winner.picture) } : before();
  return [verifyBeat(verified, { step: "filter", subject: "survivor", still })];
}
