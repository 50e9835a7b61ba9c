/** Actions of Draw. An edit changes the job at once, and its story waits until Draw closes. */
/** @import { Activation, Job, Network, Victim } from "../types.js" */
/** @import { Copy, Snapshot } from "../wasm/hardlabel.js" */
/** @import { Drawing, Painting, State, Version } from "./state.js" */

import { START } from "../story/timeline.js";
import { messageOf } from "../text/errors.js";
import { say } from "../text/say.js";
import { activationOf, withActivation } from "../victim/activations.js";
import { canDraw, MOST_HIDDEN_LAYERS, MOST_NEURONS } from "../victim/edits.js";
import { TWO_NEURONS } from "../victim/examples.js";
import { BLANK, isPlain, NOTHING, PAINT_FRAME, paintingOf } from "../victim/painting.js";
import { isSameAxes, ownNetwork, rangeOf } from "../victim/units.js";
import { activationShown } from "./derive.js";
import { NOTHING_ASKED } from "./initial.js";
import { complain, dismiss } from "./messages.js";
import { ask } from "./request.js";

const MOST_VERSIONS = 200;

/** @type {(state: State, changes: Partial<Drawing>) => State} */
const setDraw = (state, changes) => ({ ...state, drawing: { ...state.drawing, ...changes } });

/** @type {(state: State, now: Version) => State} */
function put(state, now) {
  const { job } = state;
  const { network, axes, frame } = now;
  if (network === state.drawing.now.network) return setDraw(state, { now });
  // The attack might not find a changed victim where it found the first, so it is told the range.
  const isUntold = axes && !job.settings.range && !job.settings.data;
  const settings = isUntold ? { ...job.settings, range: rangeOf(axes) } : job.settings;
  return {
    ...setDraw(state, { now }),
    job: { source: network, settings, frame: axes ? undefined : frame },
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

/** Undo goes back no further than this version. @type {(state: State, now: Version) => State} */
const startFrom = (state, now) => setDraw(state, { now, kept: [now] });

/** For a victim that Draw cannot edit. Its range and its rows go with it. @type {(state: State, victim: Victim) => State} */
function startAfresh(state, { shape, isSecret }) {
  const remark = isSecret
    ? say("page.cannot-draw-hidden")
    : say(shape[0] === 2 ? "page.cannot-draw-large" : "page.cannot-draw-inputs", {
        mostHiddenLayers: MOST_HIDDEN_LAYERS,
        mostNeurons: MOST_NEURONS,
        shape: shape.join("-"),
      });
  const network = withActivation(TWO_NEURONS, state.drawing.activation);
  const now = { network, frame: PAINT_FRAME, painting: BLANK, remark };
  const settings = { ...state.job.settings, range: undefined, data: undefined };
  return startFrom(put({ ...state, job: { ...state.job, settings } }, now), now);
}

/** A victim that was drawn without a range stays in its frame, wherever an attack went. @type {(job: Job, victim: Victim) => Version["axes"]} */
const axesOf = ({ frame, settings }, { picture }) =>
  frame && !settings.range && !settings.data ? undefined : picture.axes;

/** It shows the victim where it lives, with the painting that made it if there is one. @type {(state: State) => State} */
function openDraw(state) {
  const { run, job, drawing } = state;
  if (!run || drawing.isOpen) return state;
  const opened = {
    ...setDraw(dismiss(state), {
      isOpen: true,
      tab: "paint",
      activation: activationShown(state),
      copy: undefined,
    }),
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
  const [{ network, shape, picture }, axes] = [run.victim, axesOf(job, run.victim)];
  const isLatest = job.source === drawing.now.network && isSameAxes(axes, drawing.now.axes);
  if (isLatest && drawing.kept.length) return opened;
  if (!network || !canDraw(shape)) return startAfresh(opened, run.victim);
  const now = { network, axes, frame: (!axes && job.frame) || picture.window };
  // The brush adds to a victim that someone drew, loaded or placed, and paints over any other.
  const isOwn = job.frame || axes || "file" in job.source;
  if (!isOwn) return startFrom(opened, { ...now, painting: BLANK });
  // Only the lines' view can go to a boundary that lies beyond the painting.
  const isInView = new Set(paintingOf(now)).size > 1;
  return startFrom(setDraw(opened, { tab: isInView ? "paint" : "lines" }), now);
}

/** Goes on to the story of the victim, once it has learnt the painting. @type {(state: State, playing?: boolean) => State} */
export function closeDraw(state, playing = true) {
  if (!state.drawing.isOpen) return state;
  if (state.drawing.training) return setDraw(state, { isLeaving: true });
  const closed = setDraw(keep(state), { isOpen: false, isLeaving: false });
  const { camera, brief } = state.showing;
  const view = state.drawing.tab === "lines" ? camera : undefined;
  return ask(closed, state.job, { playing, brief, camera: view }, { isNew: false });
}

/** A change ends training, and with it the wait to leave. @type {(state: State) => State} */
const interrupt = (state) => setDraw(dismiss(state), { training: undefined, isLeaving: false });

/** A change of the weights, which may be halfway through a drag. @type {(state: State, network: Network) => State} */
function edit(state, network) {
  const { frame, axes } = state.drawing.now;
  return put(interrupt(state), { network, frame, axes });
}

/** A change of the painting, which may be halfway through a stroke. @type {(state: State, painting: Painting) => State} */
function paint(state, painting) {
  const { now } = state.drawing;
  if (painting === paintingOf(now)) return state;
  const { network, frame, axes } = now;
  return setDraw(interrupt(state), { now: { network, frame, axes, painting } });
}

/** Takes the victim away with its painting. @type {(state: State) => State} */
function clear(state) {
  const { now } = state.drawing;
  if (now.network === NOTHING && now.painting === BLANK) return state;
  const blank = { network: NOTHING, frame: PAINT_FRAME, axes: now.axes, painting: BLANK };
  const activation = activationShown(state);
  return keep(put(setDraw(interrupt(state), { activation, copy: undefined }), blank));
}

/** Starts to train a victim on the painting. Trained victims all but never meet the paper's conditions. @type {(state: State) => State} */
function learn(state) {
  const { now, kept, training } = state.drawing;
  if (training || now === kept.at(-1)) return state;
  const painting = paintingOf(now);
  if (isPlain(painting)) return clear(state);
  return setDraw(state, { training: { painting, activation: activationShown(state) } });
}

/** A painting is learnt again by the other kind of neurons. Any other victim keeps its weights. @type {(state: State, activation: Activation) => State} */
function activate(state, activation) {
  const next = setDraw(interrupt(state), { activation });
  const { network, frame, axes, painting } = state.drawing.now;
  if (activationOf(network)) {
    const attack = state.chosen.settings.attack ?? "walk";
    next.job = { ...next.job, settings: { ...next.job.settings, attack } };
  }
  const now = { network: withActivation(network, activation), frame, axes, painting };
  const changed = activationOf(network) ? put(next, now) : next;
  if (!painting || isPlain(painting)) return keep(changed);
  return setDraw(changed, { training: { painting, activation } });
}

/** @type {(state: State, snapshot: Snapshot) => State} */
function learnt(state, { network, overlap, done }) {
  const { now } = state.drawing;
  const own = ownNetwork(network, now.axes);
  const next = put(state, { ...now, network: own, overlap, frame: PAINT_FRAME });
  next.job = { ...next.job, settings: { ...next.job.settings, attack: "walk" } };
  if (!done) return next;
  const trained = keep(setDraw(next, { training: undefined }));
  return trained.drawing.isLeaving ? closeDraw(trained) : trained;
}

/** @type {(state: State, cause: unknown) => State} */
const trainingFailed = (state, cause) =>
  complain(
    setDraw(state, { training: undefined, isLeaving: false }),
    say("page.training-failed", { cause: messageOf(cause) }),
  );

/** @type {(state: State) => State} */
function undo(state) {
  const all = keep(state).drawing.kept;
  if (all.length < 2) return state;
  const kept = all.slice(0, -1);
  return put(setDraw(interrupt(state), { kept }), kept[kept.length - 1]);
}

/** @type {(state: State, copy: Copy) => State} */
const copied = (state, copy) => setDraw(state, { copy });

export const actions = {
  ...{ openDraw, closeDraw, setDraw, edit, paint, clear, keep, undo },
  ...{ activate, learn, learnt, trainingFailed, copied },
};
