/** The visitor walks round the island, and sees a neuron switch at every bend. */
/** @import { Mark } from "../../story/scene.js" */
/** @import { Point } from "../../types.js" */
/** @import { Stage } from "./stage.js" */

import { between, distance, distanceToSegment } from "../../lib/geometry.js";
import { neuronTone } from "../../render/palette.js";
import { networkMarks } from "../../story/parts.js";
import { neuronName } from "../../text/format.js";
import { sentences } from "../../text/say.js";
import { exampleNamed } from "../../victim/examples.js";
import { inside, regions } from "../../wasm/hardlabel.js";
import { runJob } from "../../worker/jobs.js";
import { filmOf, plain, verdictOf } from "./film.js";
import { AROUND, ISLAND } from "./island.js";
import { say } from "./text.js";

/** @param {Point} point */
const angleOf = ([x, y]) => Math.atan2(y, x);

/** The pieces in order round the island, each with the neuron that switches at its end. */
function coast() {
  const pieces = regions(ISLAND, AROUND)
    .boundary.map(([a, b]) => {
      const [from, to] = a[0] * b[1] > a[1] * b[0] ? [a, b] : [b, a];
      const middle = between(from, to, 0.5);
      return { from, to, angle: angleOf(middle), on: inside(ISLAND, ...middle).pattern };
    })
    .sort((a, b) => a.angle - b.angle);
  return pieces.map((piece, index) => {
    const { on } = pieces[(index + 1) % pieces.length];
    return { ...piece, neuron: on.findIndex((isOn, each) => isOn !== piece.on[each]) };
  });
}

/** @param {number} neuron From 0. @returns {Mark} */
function lineOf(neuron) {
  const [{ weight, bias }] = ISLAND.layers;
  const [[a, b], number] = [weight[neuron], neuron + 1];
  return {
    kind: "line",
    plane: [a, b, bias[neuron]],
    tone: neuronTone(number),
    text: neuronName(number),
  };
}

/** @param {Stage} stage */
export function bends(stage) {
  const [figure, diagram, pieces] = [stage.figure().frame(AROUND), stage.figure("inset"), coast()];
  /** @param {number} way In pieces, from the middle of the first. */
  const walk = (way) => {
    const passed = pieces.slice(0, Math.floor(way + 0.5));
    const { from, to, on } = pieces[passed.length % pieces.length];
    /** @param {number} neuron */
    const isFixed = (neuron) => passed.filter((piece) => piece.neuron === neuron).length > 1;
    figure.entitle(say("page.panel-victim"));
    stage.key("boundary", "bend");
    figure.show([
      ...networkMarks(ISLAND, true),
      ...[...on.keys()].filter(isFixed).map(lineOf),
      ...passed.map(
        ({ to, neuron }) =>
          /** @type {Mark} */ ({
            kind: "ring",
            at: to,
            radius: 6,
            fill: [neuronTone(neuron + 1), 1],
          }),
      ),
      {
        kind: "ring",
        at: between(from, to, (way + 0.5) % 1),
        fill: ["ink", 1],
        pen: { tone: "panel", width: 3 },
      },
    ]);
    diagram.show([{ kind: "diagram", network: ISLAND, known: true, on }]);
    const neuron = passed.at(-1)?.neuron;
    if (neuron === undefined) return stage.tell(say("path.on-a-piece"));
    const switched = say(on[neuron] ? "path.switched-on" : "path.switched-off", {
      number: neuron + 1,
    });
    stage.tell(sentences(switched, isFixed(neuron) && say("path.second-bend")));
  };
  const slider = stage.slider(say("path.walk-round"), [0, pieces.length, 0.1], 0, walk);
  figure.canvas.classList.add("turns");
  figure.canvas.onpointerdown = figure.canvas.onpointermove = (event) => {
    if (!event.buttons) return;
    const at = figure.surface.pointOf(event);
    const gaps = pieces.map(({ from, to }) => distanceToSegment(at, [from, to]));
    const index = gaps.indexOf(Math.min(...gaps));
    const [back, on] = [pieces[index].from, pieces[index].to].map((end) => distance(at, end));
    slider.valueAsNumber = (index + back / (back + on) - 0.5 + pieces.length) % pieces.length;
    slider.dispatchEvent(new Event("input"));
  };

  const attack = async () => {
    const run = await runJob(
      { source: ISLAND, settings: exampleNamed("star").settings },
      stage.signal,
    );
    const [film, { found, queries }] = [filmOf(run), run.result];
    const walked = run.events.find(({ type }) => type === "traced")?.queries ?? 0;
    stage.play(9, (share) => {
      const isWalking = share < 0.6;
      const { scene } = isWalking
        ? film(share / 0.6, "seeds", "trace")
        : film((share - 0.6) / 0.4, "fit");
      const marks =
        share === 1 && found
          ? networkMarks(found.picture)
          : scene[isWalking ? "attacker" : "recovered"];
      figure.entitle(say(isWalking ? "page.panel-attacker" : "page.panel-recovered"));
      figure.show(plain(marks));
      if (isWalking) stage.key("yes", "no", "found");
      else stage.key("boundary", "neuron");
      diagram.show(
        [...marks, ...scene.recovered].filter(({ kind }) => kind === "diagram").slice(0, 1),
      );
      const going = say(isWalking ? "path.attacker-walks" : "path.attacker-fits");
      stage.tell(
        share < 1
          ? going
          : verdictOf(run.result, say("path.island-copied", { walked, rest: queries - walked })),
      );
    });
  };
  stage.button(say("path.let-the-attacker"), attack, "primary");
  stage.link(say("path.watch-a-star"), exampleNamed("star"));
  walk(0);
}
