/** @import { Camera, Orbit, Panel, State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Mark, Scene } from "../story/scene.js" */
/** @import { Picture, Run } from "../types.js" */

import { byId, setText } from "../lib/dom.js";
import { underClamp } from "../render/clamp.js";
import { bindGestures } from "../render/gestures.js";
import { withGlow } from "../render/glow.js";
import { update } from "../render/paint.js";
import { PANELS, stages } from "../render/stage.js";
import { Surface } from "../render/surface.js";
import { cards } from "../render/wide/index.js";
import { cameraOf, eyeOf } from "../state/derive.js";
import { describePlane } from "../story/index.js";
import { blankDiagram, networkMarks } from "../story/parts.js";
import { say } from "../text/say.js";
import { activationName, activationsOf } from "../victim/activations.js";
import { clampOn, defenceTags } from "../victim/defences.js";
import { exampleOf } from "../victim/examples.js";
import { labelCount } from "../victim/network.js";
import { axesOf } from "../widgets/names.js";
import { cuts } from "../worker/cuts.js";
import { inWords } from "./alternatives.js";
import { Probe } from "./probe.js";
import { Sheet } from "./sheet.js";
import { Spotlight } from "./spotlight.js";

/** @param {Mark} mark */
const isForStrip = ({ kind }) => kind === "diagram" || kind === "legend";

/** @param {Mark} mark */
const isBlank = (mark) => mark.kind === "pointer" || (mark.kind === "traced" && !mark.edges.length);

/** @template Value @param {(panel: Panel) => Value} make */
const forEachPanel = (make) =>
  /** @type {Record<Panel, Value>} */ (Object.fromEntries(PANELS.map((id) => [id, make(id)])));

/** The three panels: each has a plane, and a strip under it. */
export class Panels {
  surfaces = forEachPanel((id) => new Surface(byId(id, HTMLCanvasElement)));
  #strips = forEachPanel((id) => new Surface(byId(`${id}-strip`, HTMLCanvasElement)));
  #spotlight;
  #probe;
  #sheet;

  /** @param {Store} store @param {() => void} redraw */
  constructor(store, redraw) {
    const [{ show, enlarge }, { victim, attacker }] = [store.act, this.surfaces];
    cuts.changed = cards.changed = redraw;
    this.#probe = new Probe([victim, attacker], store, redraw);
    this.#spotlight = new Spotlight(this.surfaces, this.#strips, redraw);
    this.#sheet = new Sheet(store, redraw);
    /** @param {((camera: Camera) => Camera) | undefined} move */
    const look = (move) =>
      show(
        move ? { camera: move(cameraOf(store.state)) } : { camera: undefined, orbit: undefined },
      );
    /** @param {Orbit} orbit */
    const turn = (orbit) => show({ orbit });
    for (const panel of PANELS) {
      const surface = this.surfaces[panel];
      bindGestures(surface, look, turn, panel === "recovered" ? () => false : this.#probe.asks);
      new ResizeObserver(redraw).observe(surface.canvas);
      this.#strips[panel].isPlane = false;
      byId(`enlarge-${panel}`).onclick = () => enlarge(panel);
    }
    addEventListener("themechange", redraw);
    byId("reset-view").onclick = () => look(undefined);
    byId("hide").onclick = () => show({ hidden: !store.state.showing.hidden });
  }

  get litNeuron() {
    return this.#spotlight.number;
  }

  /** @param {State} state @param {Run} run @param {{ scene: Scene, picture: Picture, camera: Camera }} frame */
  show(state, run, { scene, picture, camera }) {
    const [{ drawing, showing, job }, { kind }] = [state, picture];
    const isGallery = scene.victim?.[0]?.kind === "gallery";
    const isVeiled = (showing.hidden || (isGallery && run.victim.isSecret)) && !drawing.isOpen;
    const sheet =
      this.#sheet.show(state, run) ?? (drawing.isOpen ? say("page.draw-a-victim") : undefined);
    const title =
      sheet ?? (byId("worksheet").hidden ? undefined : say("page.the-attacker-worksheet"));
    setText(byId("attacker-title"), title ?? say("page.panel-attacker"));
    byId("demo").classList.toggle("sheeted", sheet !== undefined);
    byId("attacker").inert = title !== undefined;
    const eye = eyeOf(state);
    // A saved picture, which is drawn on stages, cannot be turned.
    const usual = say(
      eye && !stages.size ? "page.drag-to-turn" : `page.plane-${kind === "line" ? "whole" : kind}`,
    );
    const tags = [
      ...new Set(
        activationsOf(picture.network)
          .filter((each) => each !== "relu")
          .map(activationName),
      ),
      job.settings.hideShape && say("page.tag-shape-hidden"),
      defenceTags(job.settings),
    ];
    const note = isGallery ? say("page.weights") : tags.filter(Boolean).join(" · ") || usual;
    setText(byId("victim-note"), note);
    setText(byId("attacker-note"), title ? "" : say("page.n-questions", { count: scene.queries }));
    setText(byId("recovered-note"), scene.note);
    byId("veil").hidden = !isVeiled;
    byId("hide").ariaPressed = String(showing.hidden);
    setText(byId("hide"), say(showing.hidden ? "page.show" : "page.hide"));
    byId("reset-view").hidden =
      !(showing.camera || (eye && showing.orbit)) || (drawing.isOpen && drawing.tab === "paint");
    const plane = byId("plane");
    setText(plane, describePlane(run, picture));
    plane.hidden = kind === "whole" || isGallery;
    this.surfaces.victim.covered = plane.hidden ? 0 : plane.offsetHeight;

    const names = exampleOf(job.source)?.labels;
    const inputs = drawing.isOpen ? 2 : run.victim.shape[0];
    const classes = Math.max(2, run.victim.shape.at(-1) ?? 2);
    const marks = this.#marksOf(state, run, scene, picture);
    if (inputs > 2) cards.fetch();
    if (isVeiled) marks.victim = [];
    const light = this.#spotlight.aim(marks);
    const clamp = clampOn({ ...run, settings: job.settings }, picture, drawing.isOpen);
    for (const panel of PANELS) {
      const [surface, strip] = [this.surfaces[panel], this.#strips[panel]];
      for (const each of [surface, strip])
        Object.assign(each, { axes: axesOf(picture, job.settings.data?.names), names, inputs });
      Object.assign(surface, { camera, eye, classes, units: picture.axes });
      const lit = light(panel, marks[panel]);
      const shown = (clamp ? underClamp(lit, clamp) : lit).filter((mark) => !isForStrip(mark));
      if (panel !== "victim" && shown.every(isBlank))
        shown.push({ kind: "vacancy", text: say(`page.vacant-${panel}`) });
      update(surface, withGlow(surface, shown));
      update(strip, lit.filter(isForStrip));
      const label = say(`page.${eye?.look.kind ?? "map"}-shows`, {
        panel: say(`page.panel-${panel}`),
        marks: inWords(shown),
      });
      if (surface.canvas.ariaLabel !== label) surface.canvas.ariaLabel = label;
    }
    this.#spotlight.placeButtons();
  }

  /** @param {State} state @param {Run} run @param {Scene} scene @param {Picture} picture @returns {Record<Panel, Mark[]>} */
  #marksOf(state, run, scene, picture) {
    const [{ drawing, showing, job }, { kind, network }] = [state, picture];
    // Defences act on the inputs themselves, which a plane through more than two does not have.
    const isBare =
      (kind === "whole" && !picture.axes) ||
      !(job.settings.defences?.clamp || job.settings.defences?.float32);
    const isHome = drawing.isOpen
      ? drawing.tab === "lines"
      : picture === run.victim.picture && !scene.victim && !eyeOf(state);
    const { marks, firing } = this.#probe.show(
      state,
      this.surfaces.victim,
      isBare && isHome ? network : undefined,
    );
    // A brief story keeps to the shape, until the visitor looks inside.
    const hasLines = !showing.brief || showing.details || scene.page || firing !== undefined;
    const victim = (scene.victim ?? networkMarks(network))
      .filter((mark) => hasLines || drawing.isOpen || mark.kind !== "neurons")
      .map((mark) => (mark.kind === "diagram" ? { ...mark, ...firing } : mark));
    const classes = labelCount(network);
    const { landmarks } = picture;
    /** @type {(shown: Mark[]) => Mark[]} */
    const digits = (shown) =>
      landmarks && shown.some(({ kind }) => kind === "regions")
        ? [{ kind: "landmarks", landmarks }]
        : [];
    // The opening's large strip does not go blank while the copy is only an outline.
    const lacksDiagram = showing.intro && !scene.recovered.some(({ kind }) => kind === "diagram");
    const nodes = lacksDiagram ? [blankDiagram(network)] : [];
    return {
      victim: [...victim, ...digits(victim), ...(scene.onVictim ?? []), ...marks],
      attacker: [...scene.attacker, ...marks, { kind: "legend", classes }],
      recovered: [...scene.recovered, ...digits(scene.recovered), ...nodes],
    };
  }
}
