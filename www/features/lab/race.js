/** "Why not just train a copy?": the walk against training, on the demo's victim. */
/** @import { Store } from "../../state/store.js" */
/** @import { CsvRow } from "./controls.js" */
/** @import { Lap, Runner } from "./laps.js" */

import { box, details, make, tint } from "../../lib/dom.js";
import { neuronTone } from "../../render/palette.js";
import { networkMarks } from "../../story/parts.js";
import { messageOf } from "../../text/errors.js";
import { percent } from "../../text/format.js";
import { count } from "../../text/say.js";
import { Figure } from "../../widgets/figure.js";
import { table } from "../../widgets/table.js";
import { runJob } from "../../worker/jobs.js";
import { downloadCsv } from "./controls.js";
import { costsOf, lapsOf, verdictOf, withLap } from "./laps.js";
import { markerKey, racePlot } from "./plot.js";
import { say } from "./text.js";
import "./lab.css";
import "./plot.css";
import "./race.css";

/** @type {Runner[]} */
const runners = ["train", "walk"];

/** One runner's latest copy. @param {Runner} runner */
function lane(runner) {
  const canvas = make("canvas", {
    role: "img",
    ariaLabel: say("lab.the-copy-of", { attack: say(`lab.runner-${runner}`) }),
  });
  const score = make("small");
  const caption = make(
    "figcaption",
    {},
    markerKey(runner),
    ` ${say(`lab.runner-${runner}`)}`,
    score,
  );
  const element = make("figure", {}, canvas, caption);
  const figure = new Figure(element);
  /** @param {Lap} [lap] */
  const show = (lap) => {
    score.textContent = say("lab.no-copy-yet");
    const found = lap?.run.result.found;
    if (!lap || !found) return figure.show([]);
    const { picture, shape } = lap.run.victim;
    if (shape[0] > 2) figure.surface.axes = ["", ""];
    const [regions, boundary] = networkMarks(found.picture, true);
    figure
      .frame(picture.window)
      .show([
        regions,
        { kind: "disagreement", networks: [picture.network, found.picture] },
        boundary,
      ]);
    const same = percent(found.audit.agreement.share);
    score.textContent = say("lab.same-answers-after-questions", { count: lap.queries, same });
  };
  return { element, show };
}

/** What each step of a walk cost, as parts of one bar. @param {Lap} lap */
function costBar({ run, queries }) {
  const costs = costsOf(run);
  /** @type {(tag: "span" | "li", index: number, ...words: string[]) => HTMLElement} */
  const toned = (tag, index, ...words) => {
    const element = tint(make(tag, {}, ...words), neuronTone(index + 1));
    element.style.setProperty("--share", String(costs[index].queries));
    return element;
  };
  return [
    make("h3", {}, say("lab.what-walk-questions-bought", { count: queries })),
    box("cost-bar", ...costs.map((_, index) => toned("span", index))),
    make(
      "ul",
      { className: "cost-keys" },
      ...costs.map(({ name, queries }, index) => toned("li", index, `${name}: ${count(queries)}`)),
    ),
  ];
}

/** @param {Lap[]} laps */
function tableOf(laps) {
  const heads = [say("lab.method"), say("lab.questions"), say("lab.different-answers")];
  const rows = laps.map(({ runner, queries, wrong, tested }) => [
    say(`lab.runner-${runner}`),
    count(queries),
    say("page.part-of-whole", { part: wrong, whole: tested }),
  ]);
  return table(heads, rows, { ariaLabel: say("lab.the-race") });
}

/** The content of the section. @param {Store} store */
export function build(store) {
  /** @type {Lap[]} */
  let laps = [];
  /** @type {AbortController | undefined} */
  let stop;
  const starter = make("button", { type: "button", className: "primary" });
  const save = make("button", { type: "button" }, say("lab.export-csv"));
  const status = make("span", { className: "note", role: "status" });
  const problem = make("p", { role: "alert" });
  const [chart, costs, numbers] = [box("plot"), make("div"), make("div")];
  const [finding, lanes] = [make("p", { className: "finding" }), runners.map(lane)];

  /** @param {Runner} runner */
  const latest = (runner) => laps.filter((lap) => lap.runner === runner).at(-1);
  const draw = () => chart.clientWidth && chart.replaceChildren(racePlot(laps, chart.clientWidth));
  const show = () => {
    starter.textContent = say(stop ? "lab.stop-the-race" : "lab.start-the-race");
    save.disabled = !laps.length;
    draw();
    for (const [index, runner] of runners.entries()) lanes[index].show(latest(runner));
    const walk = latest("walk");
    costs.replaceChildren(...(walk ? costBar(walk) : []));
    numbers.replaceChildren(tableOf(laps));
    finding.textContent = verdictOf(laps);
  };
  /** @param {string} text */
  const end = (text) => {
    stop?.abort();
    [stop, status.textContent] = [undefined, text];
    show();
  };
  const race = async () => {
    const [{ job }, own] = [store.state, new AbortController()];
    [stop, laps, problem.textContent] = [own, [], ""];
    show();
    const stages = lapsOf(job, (stage) => {
      const { attack, maxQueries = 0 } = stage.settings;
      status.textContent = say("lab.with-questions", {
        count: maxQueries,
        attack: say(`lab.runner-${attack === "walk" ? attack : "train"}`),
      });
      return runJob(stage, own.signal);
    });
    try {
      for await (const lap of stages) {
        laps = withLap(laps, lap);
        show();
      }
      end(say("lab.race-victim-over", { shape: laps[0].run.victim.shape.join("-") }));
    } catch (error) {
      if (own.signal.aborted) return;
      problem.textContent = messageOf(error);
      end("");
    }
  };
  starter.onclick = () => (stop ? end(say("lab.stopped")) : race());
  save.onclick = () => {
    /** @type {CsvRow[]} */
    const rows = laps.map(({ runner, queries, wrong, tested }) => [runner, queries, wrong, tested]);
    downloadCsv("race.csv", [["attack", "queries", "different", "tested"], ...rows]);
  };
  // The words say "the victim on screen", so a race does not outlive its victim.
  store.watch(
    ({ job }) => job.source,
    () => {
      laps = [];
      end("");
    },
  );
  new ResizeObserver(draw).observe(chart);
  show();
  return [
    make("p", {}, say("lab.race-introduction")),
    box(
      "lab-card race",
      box("lab-controls", starter, save, status),
      problem,
      box("race-track", chart, ...lanes.map(({ element }) => element)),
      finding,
      costs,
      details(say("lab.table"), numbers),
    ),
  ];
}
