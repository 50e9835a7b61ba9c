/** The runs of a race between the walk and training, and what they show. */
/** @import { Job, Result, Run } from "../../types.js" */

import { stepsOf } from "../../story/index.js";
import { succeeded } from "../../story/verdict.js";
import { sentences } from "../../text/say.js";
import { say } from "./text.js";

/** @typedef {"train" | "walk"} Runner */
/**
 * @typedef {object} Lap One run, and how its copy did in the audit.
 * @property {Runner} runner
 * @property {Run & { result: Result }} run
 * @property {number} queries
 * @property {number} wrong
 * @property {number} tested
 */

/** 30, 100, 300 and so on, to ten million. */
const BUDGETS = [1, 2, 3, 4, 5, 6].flatMap((power) => [3 * 10 ** power, 10 ** (power + 1)]);

/**
 * Runs the walk on growing budgets until one is enough, and training on as many questions.
 * @param {Job} job Its victim, range and seed are used, and not its defences.
 * @param {(job: Job) => Promise<Lap["run"]>} finish
 * @returns {AsyncGenerator<Lap>}
 */
export async function* lapsOf({ source, settings: { seed, precision, range } }, finish) {
  /** @type {(runner: Runner, maxQueries: number) => Promise<Lap>} */
  const lap = async (runner, maxQueries) => {
    const settings = { attack: runner, seed, precision, range, maxQueries };
    const run = await finish({ source, settings });
    const { found, queries, summary } = run.result;
    if (!found) throw summary;
    const { share, samples: tested } = found.audit.agreement;
    return { runner, run, queries, wrong: Math.round((1 - share) * tested), tested };
  };
  for (const budget of BUDGETS) {
    const walk = await lap("walk", budget);
    yield walk;
    const isLast = walk.run.result.stop !== "budget";
    yield await lap("train", isLast ? walk.queries : budget);
    if (isLast) return;
  }
}

/**
 * A walk with a larger budget may need fewer questions than the last one spent. Its stage then
 * takes the place of those that asked as many, so that the race only goes forward.
 * @param {Lap[]} laps Each walk, and then the training of its stage. @param {Lap} lap
 */
export function withLap(laps, lap) {
  const late = lap.runner === "walk" ? laps.findIndex(({ queries }) => queries >= lap.queries) : -1;
  return [...(late < 0 ? laps : laps.slice(0, late - (late % 2))), lap];
}

/** @param {Lap[]} laps */
function countsOf(laps) {
  return [...new Set(laps.map(({ queries }) => queries))].sort((a, b) => a - b);
}

/** Who was ahead, and where. A lead counts if it is more than twice the audit's own scatter. @param {Lap[]} laps */
export function verdictOf(laps) {
  const stages = laps.flatMap((train, index) =>
    index % 2 ? [{ walk: laps[index - 1], train }] : [],
  );
  /** @type {(a: Lap, b: Lap) => boolean} */
  const beats = (a, b) => b.wrong - a.wrong > 2 * Math.sqrt(a.wrong + b.wrong);
  /** @type {(runner: Runner, won: Lap[]) => string} */
  const leads = (runner, won) =>
    say(`lab.race-${runner}-${won.length ? "leads" : "never-leads"}`, { counts: countsOf(won) });
  const last = stages.at(-1);
  if (!last) return "";
  const told = [
    leads(
      "train",
      stages.flatMap(({ walk, train }) => (beats(train, walk) ? [train] : [])),
    ),
    leads(
      "walk",
      stages.flatMap(({ walk, train }) => (beats(walk, train) ? [walk] : [])),
    ),
  ];
  const same = stages.flatMap(({ walk, train }) =>
    walk.run.result.found?.json === train.run.result.found?.json ? [walk] : [],
  );
  if (same.length) {
    told.unshift(say("lab.same-run", { counts: countsOf(same) }));
  }
  if (succeeded(last.walk.run.result)) {
    const { wrong, tested } = last.train;
    told.push(say("lab.walk-passed-its-tests", { count: last.walk.queries, wrong, tested }));
  }
  return sentences(...told);
}

/** The questions of each step, in the order of the story. @param {Lap["run"]} run */
export function costsOf(run) {
  const starts = run.events.filter((event) => event.type === "step");
  const costs = stepsOf(run).map(({ id, name }) => ({ id, name, queries: 0 }));
  for (const [index, { step, queries }] of starts.entries()) {
    // The ridges' own fit counts as part of reading neurons.
    const cost = costs.find(({ id }) => id === step) ?? costs.find(({ id }) => id === "neurons");
    if (cost) cost.queries += (starts[index + 1] ?? run.result).queries - queries;
  }
  const before = {
    name: say("lab.measure-the-rounding"),
    queries: (starts[0] ?? run.result).queries,
  };
  return [before, ...costs].filter(({ queries }) => queries > 0);
}
