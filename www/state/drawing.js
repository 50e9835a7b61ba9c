/** Actions of Draw. An edit changes the job at once, and its story waits until Draw closes. */
/** @import { Network } from "../types.js" */
/** @import { Copy, Snapshot } from "../wasm/hardlabel.js" */
/** @import { Drawing, Painting, State, Version } from "./state.js" */

import { canDraw } from "../draw/edits.js";
import { BLANK, isPlain, PAINT_FRAME } from "../draw/painting.js";
import { TWO_NEURONS } from "../examples.js";
import { START } from "../timeline.js";
import { NOTHING_ASKED } from "./initial.js";
import { complain, dismiss } from "./messages.js";
import { ask } from "./request.js";

const MOST_VERSIONS = 200;

/** @type {(state: State, changes: Partial<Drawing>) => State} */
const setDraw = (state, changes) => ({ ...state, drawing: { ...state.drawing, ...changes } });

/** @type {(state: State, now: Version) => State} */
function put(state, now) {
  const { job } = state;
  if (now.network === state.drawing.now.network) return setDraw(state, { now });
  return {
    ...setDraw(state, { now }),
    job: { ...job, source: now.network, frame: now.frame },
    rival: undefined,
  };
}

/** Makes what is on screen a step that Undo can take back. @type {(state: State) => State} */
function keep(state) {
  const { now, kept } = state.drawing;
  return now === kept.at(-1)
    ? state
    : setDraw(state, { kept: [...kept, now].slice(-MOST_VERSIONS) });
}

/** It opens on the brush, with the painting that made this victim if there is one. @type {(state: State) => State} */
function openDraw(state) {
  const { run, job, drawing } = state;
  if (!run || drawing.isOpen) return state;
  const opened = {
    ...setDraw(dismiss(state), { isOpen: true, tab: "paint", copy: undefined }),
    asked: undefined,
    // A drawing has an entry of its own, so Back returns to the moment before it.
    entry: state.entry + 1,
    own: NOTHING_ASKED,
    run: run.status === "running" ? { ...run, status: /** @type {const} */ ("stopped") } : run,
    showing: {
      ...state.showing,
      place: START,
      playing: false,
      compare: false,
      intro: false,
      title: undefined,
      brief: !state.chosen.long,
    },
  };
  // Draw works in the victim's own units.
  if (job.settings.range || job.settings.data) {
    opened.job = { ...job, settings: { ...job.settings, range: undefined, data: undefined } };
  }
  if (job.source === drawing.now.network && drawing.kept.length) return opened;
  const { network, shape, picture } = run.victim;
  if (network && canDraw(shape)) {
    const now = { network, frame: job.frame ?? picture.window, painting: BLANK };
    return keep(setDraw(opened, { now }));
  }
  return keep(put(opened, { network: { ...TWO_NEURONS }, frame: PAINT_FRAME, painting: BLANK }));
}

/** Goes on to the story of the victim, once it has learnt the painting. @type {(state: State, playing?: boolean) => State} */
export function closeDraw(state, playing = true) {
  if (!state.drawing.isOpen) return state;
  if (state.drawing.lesson) return setDraw(state, { isLeaving: true });
  const closed = setDraw(keep(state), { isOpen: false, isLeaving: false });
  const { camera, brief } = state.showing;
  const view = state.drawing.tab === "lines" ? camera : undefined;
  return ask(closed, state.job, { playing, brief, camera: view }, { isNew: false });
}

/** A change of the weights, which may be halfway through a drag. @type {(state: State, network: Network) => State} */
function edit(state, network) {
  const now = { ...state.drawing.now, network, overlap: undefined };
  return put(setDraw(dismiss(state), { lesson: undefined }), now);
}

/** A change of the painting, which may be halfway through a stroke. @type {(state: State, painting: Painting) => State} */
function paint(state, painting) {
  const { now } = state.drawing;
  if (painting === now.painting) return state;
  return setDraw(dismiss(state), {
    now: { ...now, painting, overlap: undefined },
    lesson: undefined,
  });
}

/** Starts to train a victim on the painting. Trained victims all but never meet the paper's conditions. @type {(state: State) => State} */
function learn(state) {
  const { now, kept, lesson } = state.drawing;
  if (lesson || now === kept.at(-1)) return state;
  if (isPlain(now.painting)) return keep(state);
  return setDraw(state, { lesson: now.painting });
}

/** @type {(state: State, snapshot: Snapshot) => State} */
function learnt(state, { network, overlap, done }) {
  const next = put(state, { ...state.drawing.now, network, overlap, frame: PAINT_FRAME });
  next.job = { ...next.job, settings: { ...next.job.settings, attack: "walk" } };
  if (!done) return next;
  const trained = keep(setDraw(next, { lesson: undefined }));
  return trained.drawing.isLeaving ? closeDraw(trained) : trained;
}

/** @type {(state: State, cause: string) => State} */
const flunked = (state, cause) =>
  complain(setDraw(state, { lesson: undefined, isLeaving: false }), `Training failed: ${cause}`);

/** @type {(state: State) => State} */
function undo(state) {
  const all = keep(state).drawing.kept;
  if (all.length < 2) return state;
  const kept = all.slice(0, -1);
  const stopped = setDraw(dismiss(state), { kept, lesson: undefined, isLeaving: false });
  return put(stopped, kept[kept.length - 1]);
}

/** @type {(state: State, copy: Copy) => State} */
const copied = (state, copy) => setDraw(state, { copy });

export const actions = {
  ...{ openDraw, closeDraw, setDraw, edit, paint, keep, undo },
  ...{ learn, learnt, flunked, copied },
};
