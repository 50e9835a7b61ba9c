/** The two sides, each a picture over a score. */
/** @import { Scored } from "../../wasm/hardlabel.js" */

import { box, make, note } from "../../lib/dom.js";
import { lostOf } from "../../story/trade-off.js";
import { percent } from "../../text/format.js";
import { DefendedPair } from "../../widgets/defended.js";
import { Figure } from "../../widgets/figure.js";
import { say } from "./text.js";

/** @param {string} id Of its score. @param {string} title @param {string} picture What it shows. @param {string} measure What the score is. */
function side(id, title, picture, measure) {
  const [score, remark] = [make("strong", { id }), note()];
  const element = box(
    "side",
    make("h3", {}, title),
    box("view", make("canvas", { role: "img", ariaLabel: picture })),
    box("score", make("p", {}, make("span", {}, measure), " ", score), remark),
  );
  return { element, score, remark, figure: new Figure(element) };
}

/** @param {(error: unknown) => void} fail */
export function panels(fail) {
  const users = side(
    "lost",
    say("defend.what-you-answer"),
    say("defend.answers-picture"),
    say("defend.honest-users-lose"),
  );
  const attacker = side(
    "agreement",
    say("defend.the-attackers-copy"),
    say("defend.copy-picture"),
    say("defend.the-copy-agrees"),
  );
  return {
    element: box("sides", users.element, attacker.element),
    pictures: new DefendedPair(users.figure, attacker.figure, fail),
    /** @param {Scored} [scored] @param {Scored} [bare] */
    show(scored, bare) {
      users.score.textContent = scored ? percent(lostOf(scored)) : "–";
      attacker.score.textContent = scored?.gain.network ? percent(scored.gain.agreement) : "–";
      users.remark.textContent = attacker.remark.textContent = "";
      if (!scored || !bare) return;
      users.remark.textContent = say("defend.changed-and-refused", {
        changed: percent(scored.loss.changed),
        refused: percent(scored.loss.refused),
      });
      attacker.remark.textContent = say("defend.for-comparison", {
        constant: percent(scored.constant),
        bare: percent(bare.gain.agreement),
      });
    },
  };
}
