/** Draws the state. It reads the state and changes nothing but what is on screen. */
/** @import { State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Picture, Result } from "../types.js" */

import { Editor } from "../features/draw/editor.js";
import { drawingPicture, drawingScene } from "../features/draw/scene.js";
import { byId } from "../lib/dom.js";
import { cameraOf, momentOf, positionOf, resultOf, runShown, timelineOf } from "../state/derive.js";
import { stepsOf } from "../story/index.js";
import { succeeded } from "../story/verdict.js";
import { waiting } from "../story/waiting.js";
import { say } from "../text/say.js";
import { bindTerms } from "../widgets/terms.js";
import { Announcer } from "./announcer.js";
import { showEnding } from "./ending.js";
import { narrate } from "./narration.js";
import { Panels } from "./panels.js";
import { Rail } from "./rail.js";
import { showTransport } from "./transport.js";
import { showViews } from "./views.js";
import { WorksheetHost } from "./worksheet.js";

/** Why the opening matters. @param {Result} result */
const moral = ({ queries }) => say("page.moral", { count: queries });

export class Screen {
  #announcer = new Announcer();
  #rail;
  #panels;
  #editor;
  #worksheet;

  /** @param {Store} store @param {() => void} redraw For what changes outside the state, such as a pointer. */
  constructor(store, redraw) {
    this.#rail = new Rail(store.act.jump);
    this.#panels = new Panels(store, redraw);
    this.#editor = new Editor(this.#panels.surfaces.victim, store, redraw);
    this.#worksheet = new WorksheetHost(store, this.#panels, redraw);
    bindTerms(byId("demo"), () => store.act.show({ playing: false }));
    new MutationObserver(redraw).observe(document.documentElement, {
      attributeFilter: ["data-lit"],
    });
  }

  /** @param {State} state */
  draw(state) {
    showTransport(state);
    showEnding(state);
    this.#editor.show(state);
    showViews(state);
    const [{ showing, drawing }, run, timeline, moment] = [
      state,
      runShown(state),
      timelineOf(state),
      momentOf(state),
    ];
    if (!run || !timeline || !moment) return;

    const [{ beat }, result] = [moment, resultOf(state)];
    const told = showing.intro && result && succeeded(result) ? moral(result) : beat.caption;
    const hasCaughtUp = !timeline.isComplete && showing.playing && positionOf(state) === 1;
    const isWaiting = hasCaughtUp || !timeline.has(showing.place);
    const telling = drawing.isOpen
      ? drawingScene(state, this.#editor.brush.tip)
      : isWaiting
        ? waiting(run, moment.scene)
        : { caption: told, scene: moment.scene };
    const { caption, scene, leads } = this.#worksheet.tell(state, run, telling);
    const isHome = "isHome" in telling;
    /** @type {Picture} */
    const picture = drawing.isOpen
      ? drawingPicture(drawing.now)
      : (!isHome && beat.picture) || run.victim.picture;

    narrate(caption, scene, result, showing.intro || state.loops);
    this.#announcer.say(caption, showing.playing);
    this.#rail.show(stepsOf(run), timeline, moment);
    const lead =
      result && showing.details
        ? "attacker"
        : (state.enlarged ?? (leads ? "attacker" : isWaiting ? "recovered" : beat.lead));
    byId("demo").dataset.lead = drawing.isOpen ? "victim" : (lead ?? "attacker");
    this.#worksheet.show();
    const camera = cameraOf(state, isHome ? { ...moment, window: picture.window } : moment);
    this.#panels.show(state, run, { scene, picture, camera });
    this.#editor.placeHandles();
  }
}
