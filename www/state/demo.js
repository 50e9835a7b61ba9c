/** Actions that choose a victim and its attack, and those by which a run reports back. */
/** @import { Example } from "../victim/examples.js" */
/** @import { Activation, AttackEvent, Job, Result, Run, Score, Settings, Source, Victim } from "../types.js" */
/** @import { Choices, Entry, State, Way } from "./state.js" */

import { total } from "../lib/values.js";
import { RESULT, START, startOf } from "../story/timeline.js";
import { isDeadEnd } from "../story/verdict.js";
import { say, textOf } from "../text/say.js";
import { defencesOf } from "../victim/defences.js";
import { DEFAULT_SETTINGS, exampleOf, OPENING } from "../victim/examples.js";
import { setSlides } from "./deck.js";
import { timelineOf, wanted } from "./derive.js";
import { NOTHING_ASKED } from "./initial.js";
import { complain, dismiss, notify } from "./messages.js";
import { ask } from "./request.js";

const PAPER_NEURONS = 4;

/** The paper's attack takes few neurons in layers that do not widen, and one output. @param {number[]} widths */
const suitsPaper = (widths) =>
  widths.at(-1) === 1 &&
  widths.every((width, layer) => width <= (widths[layer - 1] ?? width)) &&
  total(widths.slice(1, -1)) <= PAPER_NEURONS;

/** A new victim gets the visitor's settings, and its shape is hidden if the last one's was. @type {(state: State, source: Source, own?: Partial<Settings>) => State} */
function open(state, source, own) {
  const { hideShape } = wanted(state).job.settings;
  /** @type {Settings} */
  const settings = {
    ...DEFAULT_SETTINGS,
    attack: "walk",
    ...state.chosen.settings,
    hideShape,
    ...own,
  };
  // A digit reader ends on the pad, which is in the details.
  const details = exampleOf(source) !== undefined;
  return ask(state, { source, settings }, { brief: !state.chosen.long, details });
}

/** Unless the visitor chose, the paper's attack stays on for as long as it suits. @type {(state: State, widths: number[], seed: number, activation?: Activation) => State} */
function randomize(state, widths, seed, activation = "relu") {
  const { settings, conditions: isKept } = state.chosen;
  const isRelu = activation === "relu";
  const attack =
    settings.attack ?? (isRelu && suitsPaper(widths) ? wanted(state).job.settings.attack : "walk");
  const random = {
    shape: widths.join("-"),
    seed,
    conditions: attack === "paper" && isKept && isRelu,
  };
  return open(state, { random: isRelu ? random : { ...random, activation } }, { attack });
}

/** @type {(state: State, example: Example) => State} */
const pick = (state, { source, settings: { attack, hideShape } }) =>
  open(state, source, { attack, hideShape });

/** One of the visitor's own victims, in the frame and with the range and rows that it had. @type {(state: State, job: Job) => State} */
function reopen(state, { source, frame, settings: { attack, range, data } }) {
  const settings = { ...DEFAULT_SETTINGS, ...state.chosen.settings, attack, range, data };
  return ask(state, { source, frame, settings }, { brief: !state.chosen.long });
}

/** The opening, from a recording of its run if there is one. @type {(state: State, recorded?: Pick<Run, "victim" | "events" | "result">) => State} */
function welcome(state, recorded) {
  const place = state.calm ? RESULT : START;
  const next = ask(state, OPENING, { place, brief: true, intro: true });
  if (!recorded?.result) return next;
  return finished(heard(opened(next, recorded.victim), recorded.events), recorded.result);
}

/** A job just as a text describes it, from one of its steps. @type {(state: State, job: Job, step?: string) => State} */
function visit(state, { source, settings }, step) {
  const job = { source, settings };
  const place = step ? startOf(step) : START;
  const hidden = state.showing.hidden && source === state.job.source;
  const next = ask(state, job, { place, hidden }, { isNew: true });
  const chosen = defencesOf({ ...DEFAULT_SETTINGS, ...state.chosen.settings }).join();
  return chosen && chosen !== defencesOf(job.settings).join()
    ? notify(next, say("page.defences-set-aside"))
    : next;
}

/** A link's deck replaces the visitor's, with an Undo. Back never takes back a change of it. @type {(state: State, entry: Entry) => State} */
function withDeck(state, { deck, isLink }) {
  if (!deck) return state;
  if (state.deck?.slides.join() === deck.slides.join()) return { ...state, deck };
  if (isLink) return { ...setSlides(state, deck.slides), deck };
  return state.deck || state.earlierSlides.length ? state : { ...state, deck };
}

/** An entry of the history, or a link. @type {(state: State, entry: number, demo: Entry, chosen?: Choices) => State} */
function restore(state, entry, demo, chosen) {
  const { job, showing, hide = state.hide, rival, drawing, own, stopped } = demo;
  const { attack, patience, range, data, hideShape, ...settings } = job.settings;
  chosen ??= { ...state.chosen, settings };
  const there = { ...withDeck(state, demo), entry, chosen, hide };
  // The Gallery may have been opened while the page was still loading.
  const dialog = state.run ? undefined : state.dialog;
  const next = { ...ask(there, job, showing, { rival, drawing, own, isNew: false }), dialog };
  return stopped ? { ...opened(next, stopped.victim), run: stopped } : next;
}

/** The history has moved to an entry that cannot be opened, so it gets the current demo. @type {(state: State, entry: number) => State} */
const stay = (state, entry) => ({ ...state, entry });

/** Attacks the same victim in another way. @type {(state: State, changes: Partial<Settings>) => State} */
function adjust(state, changes) {
  const before = wanted(state);
  // A longer search is asked for one run at a time, and a range or rows belong to their victim.
  const { patience, range, data, hideShape, ...lasting } = changes;
  const settings = { ...before.job.settings, ...changes, patience };
  const job = {
    ...before.job,
    settings,
    frame: data || "range" in changes ? undefined : before.job.frame,
  };
  const chosen = { ...state.chosen, settings: { ...state.chosen.settings, ...lasting } };
  const isOther = settings.attack !== before.job.settings.attack;
  if (!isOther && Object.keys(changes).join() === "attack") return { ...state, chosen };
  if (state.drawing.isOpen && !range && !data) return { ...dismiss(state), chosen, job };

  const isSwitch = Object.keys(changes).every((key) => key === "attack" || key === "patience");
  const { result } = (!state.asked && state.run) || {};
  const { attack } = before.job.settings;
  const own = result && { attack, outcome: result.outcome, queries: result.queries };
  const rival = isOther ? own : (state.asked ?? state).rival;
  const compare = isSwitch && rival !== undefined;
  const isNew = isOther || (state.asked?.isNew ?? false);
  const rest = { isNew, rival: compare ? rival : undefined };
  return ask(
    { ...state, chosen },
    job,
    { compare, brief: before.showing.brief, details: compare || before.showing.details },
    rest,
  );
}

/** Hides the shape from the attack, or tells it. Unless the visitor chose, the walk takes over. @type {(state: State, isHidden: boolean) => State} */
function conceal(state, isHidden) {
  const { chosen } = state;
  const attack = isHidden ? (chosen.settings.attack ?? "walk") : wanted(state).job.settings.attack;
  return { ...adjust(state, { attack, hideShape: isHidden || undefined }), chosen };
}

/** @type {(state: State, choices: Partial<Choices>) => State} */
const choose = (state, choices) => ({ ...state, chosen: { ...state.chosen, ...choices } });

/** Tells this story again, and later ones, at length or briefly. @type {(state: State, long: boolean) => State} */
function retell(state, long) {
  const { job, showing } = wanted(state);
  const next = choose(state, { long });
  const changes = { place: START, playing: !state.calm, brief: !long, intro: false };
  if (state.drawing.isOpen) return { ...next, showing: { ...showing, brief: !long } };
  // The opening's recording holds only what its brief telling needs.
  if (state.asked || showing.intro) return ask(next, job, changes, { isNew: true });
  return { ...next, showing: { ...showing, ...changes, worksheet: undefined } };
}

/** @type {(state: State) => State} */
const again = (state) =>
  ask(state, state.job, { brief: state.showing.brief, intro: state.showing.intro });

/** @type {(state: State) => State} */
function goBack(state) {
  if (!state.previous) return state;
  const { job, ...showing } = state.previous;
  return ask(state, job, showing);
}

/** @type {(state: State) => State} */
function cancel(state) {
  const { run } = state;
  if (run?.status !== "running") return { ...state, asked: undefined };
  const showing = { ...state.showing, place: RESULT, playing: false, cancelled: run.events.length };
  return { ...state, asked: undefined, showing, run: { ...run, status: "stopped" } };
}

/** The victim that was asked for has opened. @type {(state: State, victim: Victim, substitute?: Source) => State} */
function opened(state, victim, substitute) {
  if (!state.asked) return state;
  const { showing, isNew, rival, drawing, own } = state.asked;
  const job = { ...state.asked.job, source: substitute ?? state.asked.job.source };
  const answersAnew =
    job.settings.defences !== state.job.settings.defences ||
    String(victim.picture.axes) !== String(state.run?.victim.picture.axes);
  const isSame = job.source === state.job.source;
  const leaves = state.run && !isSame && !isDeadEnd(state.run);
  const { brief, hidden } = state.showing;
  /** @type {State} */
  const next = {
    ...state,
    ...{ job, showing, rival, asked: undefined },
    run: { ...job, victim, events: [], status: "running" },
    own: own ?? (isSame && !answersAnew ? state.own : NOTHING_ASKED),
    enlarged: undefined,
    previous: leaves ? { job: state.job, brief, hidden } : state.previous,
    entry: state.entry + Number(isNew && state.run !== undefined),
    drawing: drawing ?? { ...state.drawing, isOpen: false, training: undefined, isLeaving: false },
  };
  if (substitute) return notify(next, say("page.substitute-victim"));
  const wasDrawn = state.drawing.kept.length > 1 && state.job.source === state.drawing.now.network;
  return isNew && !isSame && wasDrawn ? notify(next, say("page.back-returns-to-drawing")) : next;
}

/** @type {(state: State, cause: unknown) => State} */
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

/** The repeat of a cancelled run stops where that did. @type {(state: State, news: AttackEvent[]) => State} */
function heard(state, news) {
  const [events, { cancelled = Infinity }] = [state.run?.events.concat(news) ?? [], state.showing];
  if (events.length < cancelled) return grow(state, { events });
  return grow(state, { events: events.slice(0, cancelled), status: "stopped" });
}

/** A run with no story goes straight to its reason, and the ways on. @type {(state: State, result: Result) => State} */
function finished(state, result) {
  if (state.showing.cancelled !== undefined) return grow(state, { status: "stopped" });
  const next = grow(state, { result, status: "done" });
  const { run } = next;
  // An alert would stay over the run that has been asked for meanwhile.
  if (!run || next.asked || next.drawing.isOpen || !isDeadEnd(run)) return next;
  /** @type {Way[]} */
  const ways = [next.previous ? "previous" : "example"];
  if (run.settings.attack === "paper" && result.stop !== "no-boundary") ways.push("walk");
  if (defencesOf(run.settings).length) ways.push("undefend");
  const showing = { ...next.showing, place: RESULT, playing: false };
  return complain({ ...next, showing }, textOf(result.summary), ways);
}

/** @type {(state: State, cause: unknown) => State} */
const broke = (state, cause) => complain(grow(state, { status: "stopped" }), cause);

/** @type {(state: State, rival: Score) => State} */
const compared = (state, rival) => ({ ...state, rival });

/** @type {(state: State, credits: Run["credits"]) => State} */
const credited = (state, credits) => grow(state, { credits });

export const actions = {
  ...{
    welcome,
    open,
    randomize,
    pick,
    reopen,
    visit,
    restore,
    stay,
    adjust,
    conceal,
    choose,
    retell,
    again,
    goBack,
    cancel,
  },
  ...{ opened, refused, heard, finished, broke, compared, credited },
};
