/** Actions that choose a victim and its attack, and those by which a run reports back. */
/** @import { Example } from "../examples.js" */
/** @import { AttackEvent, Job, Result, Run, Score, Settings, Source, Victim } from "../types.js" */
/** @import { Choices, Request, State, Way } from "./state.js" */

import { defencesOf } from "../defences.js";
import { DEFAULT_SETTINGS } from "../examples.js";
import { isDeadEnd, isTooLarge, needsOneOutput } from "../story/verdict.js";
import { RESULT, START, startOf } from "../timeline.js";
import { timelineOf, wanted } from "./derive.js";
import { complain, dismiss, notify } from "./messages.js";
import { ask } from "./request.js";

const SUBSTITUTE =
  "Found no victim of this shape that meets the paper’s conditions, so here is one that does not.";
const SET_ASIDE = "This example sets your defences aside. They return with the next victim.";
const ONE_BACK = "The browser’s Back button returns to the victim that you drew.";

/** A new victim gets the visitor's settings. @type {(state: State, source: Source, attack?: Settings["attack"]) => State} */
function open(state, source, attack = wanted(state).job.settings.attack) {
  const settings = { ...DEFAULT_SETTINGS, ...state.chosen.settings, attack };
  return ask(state, { source, settings });
}

/** @type {(state: State, widths: number[], seed: number) => State} */
function randomize(state, widths, seed) {
  const { attack } = wanted(state).job.settings;
  const conditions = attack === "paper" && state.chosen.conditions;
  return open(state, { random: { shape: widths.join("-"), seed, conditions } });
}

/** @type {(state: State, example: Example) => State} */
const pick = (state, { source, settings }) => open(state, source, settings.attack);

/** A job just as a text describes it, from one of its steps. @type {(state: State, job: Job, step?: string) => State} */
function visit(state, job, step) {
  const place = step ? startOf(step) : START;
  const next = ask(state, job, { place, hidden: false }, { isNew: true });
  const chosen = defencesOf({ ...DEFAULT_SETTINGS, ...state.chosen.settings }).join();
  return chosen && chosen !== defencesOf(job.settings).join() ? notify(next, SET_ASIDE) : next;
}

/** An entry of the history, or a link. @type {(state: State, entry: number, demo: Omit<Request, "isNew">, chosen?: Choices) => State} */
function restore(state, entry, { job, showing, ...rest }, chosen) {
  const { attack, patience, ...settings } = job.settings;
  chosen ??= { ...state.chosen, settings };
  return ask({ ...state, entry, chosen }, job, showing, { ...rest, isNew: false });
}

/** The history has moved to an entry that cannot be opened, so it gets the current demo. @type {(state: State, entry: number) => State} */
const stay = (state, entry) => ({ ...state, entry });

/** Attacks the same victim in another way. @type {(state: State, changes: Partial<Settings>) => State} */
function adjust(state, changes) {
  const before = wanted(state);
  // A longer search is asked for one run at a time.
  const { patience, ...lasting } = changes;
  const settings = { ...before.job.settings, ...lasting, patience };
  const job = { ...before.job, settings };
  const chosen = { ...state.chosen, settings: { ...state.chosen.settings, ...lasting } };
  if (state.drawing.isOpen) return { ...dismiss(state), chosen, job };

  const isSwitch = Object.keys(lasting).every((key) => key === "attack");
  const isOther = settings.attack !== before.job.settings.attack;
  const { result } = (!state.asked && state.run) || {};
  const { attack } = before.job.settings;
  const own = result && { attack, outcome: result.outcome, queries: result.queries };
  const rival = isOther ? own : (state.asked ?? state).rival;
  const compare = isSwitch && rival !== undefined;
  const isNew = state.asked?.isNew ?? false;
  const rest = { isNew, rival: compare ? rival : undefined };
  return ask({ ...state, chosen }, job, { compare, brief: before.showing.brief }, rest);
}

/** @type {(state: State, conditions: boolean) => State} */
const keepConditions = (state, conditions) => ({
  ...state,
  chosen: { ...state.chosen, conditions },
});

/** @type {(state: State) => State} */
const again = (state) => ask(state, state.job, { brief: state.showing.brief });

/** @type {(state: State) => State} */
const goBack = (state) => (state.previous ? ask(state, state.previous) : state);

/** @type {(state: State) => State} */
function cancel(state) {
  const { run } = state;
  if (run?.status !== "running") return { ...state, asked: undefined };
  const showing = { ...state.showing, place: RESULT, playing: false };
  return { ...state, asked: undefined, showing, run: { ...run, status: "stopped" } };
}

/** The victim that was asked for has opened. @type {(state: State, victim: Victim, substitute?: Source) => State} */
function opened(state, victim, substitute) {
  if (!state.asked) return state;
  const { showing, isNew, rival, drawing } = state.asked;
  const job = { ...state.asked.job, source: substitute ?? state.asked.job.source };
  const leaves = state.run && job.source !== state.job.source && !isDeadEnd(state.run);
  /** @type {State} */
  const next = {
    ...state,
    ...{ job, showing, rival, asked: undefined },
    run: { ...job, victim, events: [], status: "running" },
    previous: leaves ? state.job : state.previous,
    entry: state.entry + Number(isNew && state.run !== undefined),
    drawing: drawing ?? { ...state.drawing, isOpen: false, lesson: undefined, isLeaving: false },
  };
  if (substitute) return notify(next, SUBSTITUTE);
  const wasDrawn = state.drawing.kept.length > 1 && state.job.source === state.drawing.now.network;
  return isNew && wasDrawn ? notify(next, ONE_BACK) : next;
}

/** @type {(state: State, cause: string) => State} */
const refused = (state, cause) => complain({ ...state, asked: undefined }, cause);

/** A playing story keeps its pace while its last sentence grows. @type {(state: State, changes: Partial<Run>) => State} */
function grow(state, changes) {
  if (!state.run) return state;
  const next = { ...state, run: { ...state.run, ...changes } };
  const { place, playing } = state.showing;
  const before = playing ? timelineOf(state) : undefined;
  const moved = before?.has(place) && timelineOf(next)?.placeAt(before.timeOf(place));
  return moved ? { ...next, showing: { ...next.showing, place: moved } } : next;
}

/** @type {(state: State, events: AttackEvent[]) => State} */
const heard = (state, events) => grow(state, { events: state.run?.events.concat(events) });

/** A run with no story goes straight to its reason, and the ways on. @type {(state: State, result: Result) => State} */
function finished(state, result) {
  const next = grow(state, { result, status: "done" });
  const { run } = next;
  if (!run || !isDeadEnd(run) || next.drawing.isOpen) return next;
  /** @type {Way[]} */
  const ways = [next.previous ? "previous" : "example"];
  if (needsOneOutput(run) || (run.settings.attack === "paper" && isTooLarge(run)))
    ways.push("walk");
  if (defencesOf(run.settings).length) ways.push("undefend");
  const showing = { ...next.showing, place: RESULT, playing: false };
  return complain({ ...next, showing }, result.reason, ways);
}

/** @type {(state: State, cause: string) => State} */
const broke = (state, cause) => complain(grow(state, { status: "stopped" }), cause);

/** @type {(state: State, rival: Score) => State} */
const compared = (state, rival) => ({ ...state, rival });

export const actions = {
  ...{ open, randomize, pick, visit, restore, stay, adjust, keepConditions, again, goBack, cancel },
  ...{ opened, refused, heard, finished, broke, compared },
};
