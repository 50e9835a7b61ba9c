/** Each answer halves the gap between a yes and a no. */
/** @import { Mark } from "../../story/scene.js" */
/** @import { Point } from "../../types.js" */
/** @import { Stage } from "./stage.js" */

import { between, distance } from "../../lib/geometry.js";
import { labelTone } from "../../render/palette.js";
import { labelName } from "../../text/format.js";
import { inside } from "../../wasm/hardlabel.js";
import { AROUND, ISLAND } from "./island.js";
import { say } from "./text.js";

/** @type {[Point, Point]} */
const [NO, YES] = [
  [-3, 2.4],
  [1.2, -1.1],
];
const HALVINGS = 20;

/** @param {number} t */
function ask(t) {
  const at = between(NO, YES, t);
  return { t, at, label: inside(ISLAND, ...at).label };
}

/** All that was asked, and the nearest no and yes. @param {number} halvings */
function search(halvings) {
  const asked = [ask(0), ask(1)];
  const ends = [...asked];
  while (asked.length < 2 + halvings) {
    const middle = ask((ends[0].t + ends[1].t) / 2);
    asked.push(middle);
    ends[middle.label] = middle;
  }
  return { asked, ends };
}

/** @param {ReturnType<typeof search>} search @returns {Mark[]} */
function marksOf({ asked, ends }) {
  const [centre, span] = [(ends[0].t + ends[1].t) / 2, ends[1].t - ends[0].t];
  return [
    { kind: "segment", from: NO, to: YES },
    { kind: "segment", from: ends[0].at, to: ends[1].at, strong: true },
    ...asked.map(
      ({ at, label }) =>
        /** @type {Mark} */ ({ kind: "query", at, label, strong: true, radius: 6 }),
    ),
    ...asked.slice(0, 2).map(
      ({ at, label }) =>
        /** @type {Mark} */ ({
          kind: "name",
          at,
          text: labelName(label, 2),
          tone: `${labelTone(label)}-text`,
        }),
    ),
    {
      kind: "magnifier",
      at: between(NO, YES, centre),
      direction: [YES[0] - NO[0], YES[1] - NO[1]],
      width: span * distance(NO, YES),
      probes: asked.map(({ t, label }) => ({ offset: (t - centre) / span, label })),
    },
  ];
}

/** @param {Stage} stage */
export function halving(stage) {
  const figure = stage.figure().frame(AROUND);
  let done = 0;
  /** @param {number} halvings */
  const show = (halvings) => {
    done = halvings;
    const [found, isOver] = [search(done), done === HALVINGS];
    /** @type {Mark[]} */
    const unseen = isOver
      ? [{ kind: "boundary", network: ISLAND, tone: "muted", style: "dashed" }]
      : [];
    figure.show([...unseen, ...marksOf(found)]);
    figure.entitle(say(isOver ? "page.panel-victim" : "page.panel-attacker"));
    if (isOver) stage.key("yes", "no", "gap", "hidden");
    else stage.key("yes", "no", "gap");
    const answer = labelName(found.asked[found.asked.length - 1].label, 2);
    const key = isOver ? "path.halved-enough" : done ? "path.halved" : "path.not-halved";
    stage.tell(say(key, { number: done, answer, parts: 2 ** done }));
  };
  stage.button(say("path.ask-in-the-middle"), () => show((done + 1) % (HALVINGS + 1)));
  const finish = () => {
    const from = done % HALVINGS;
    stage.play(0.3 * (HALVINGS - from), (share) =>
      show(from + Math.floor(share * (HALVINGS - from))),
    );
  };
  stage.button(say("path.let-the-attacker-finish"), finish, "primary");
  show(0);
}
