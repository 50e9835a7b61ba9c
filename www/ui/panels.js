/** @import { Camera, State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Mark, Scene } from "../story/scene.js" */
/** @import { Network, Picture, Run } from "../types.js" */

import { clampOn, defenceTags } from "../defences.js";
import { exampleOf } from "../examples.js";
import { cameraOf, resultOf } from "../state/derive.js";
import { describePlane } from "../story/index.js";
import { networkMarks } from "../story/parts.js";
import { underClamp } from "../views/clamp.js";
import { bindGestures } from "../views/gestures.js";
import { update } from "../views/paint.js";
import { crowdsLowerLeft } from "../views/regions.js";
import { Surface } from "../views/surface.js";
import { cuts } from "../worker/cuts.js";
import { inWords } from "./alternatives.js";
import { byId, setText } from "./dom.js";
import { Sheet } from "./sheet.js";
import { Spotlight } from "./spotlight.js";

const PLANE_NAMES = { whole: "secret", line: "secret", rows: "2-D view", slice: "2-D slice" };
const AXES = { whole: ["x₁", "x₂"], line: ["x₁", ""], rows: ["u", "v"], slice: ["u", "v"] };
const TITLES = { victim: "The victim", attacker: "What the attacker sees", recovered: "Recovered" };

/** The three panels. */
export class Panels {
  /** The victim for which the diagrams were placed. @type {Network | undefined} */
  #placedFor;
  #spotlight;
  #sheet;

  /** @param {Store} store @param {() => void} redraw */
  constructor(store, redraw) {
    const { show } = store.act;
    cuts.changed = redraw;
    /** @param {((camera: Camera) => Camera) | undefined} move */
    const look = (move) => show({ camera: move?.(cameraOf(store.state)) });
    const [victim, attacker, recovered] = ["victim", "attacker", "recovered"].map((id) => {
      const surface = new Surface(byId(id, HTMLCanvasElement));
      bindGestures(surface, look);
      new ResizeObserver(redraw).observe(surface.canvas);
      return surface;
    });
    this.surfaces = { victim, attacker, recovered };
    this.#spotlight = new Spotlight({ victim, recovered }, redraw);
    this.#sheet = new Sheet(store);
    addEventListener("themechange", redraw);
    byId("reset-view").onclick = () => look(undefined);
    byId("hide").onclick = () => show({ hidden: !store.state.showing.hidden });
  }

  /** @param {State} state @param {Run} run @param {{ scene: Scene, picture: Picture, camera: Camera }} frame */
  show(state, run, { scene, picture, camera }) {
    const { drawing, showing, job } = state;
    const { kind, network } = picture;
    const names = exampleOf(job.source)?.labels;
    const inputs = drawing.isOpen ? 2 : run.victim.shape[0];
    for (const surface of Object.values(this.surfaces)) {
      Object.assign(surface, { axes: AXES[kind], names, inputs, camera });
    }
    if (network !== this.#placedFor && !drawing.isOpen) {
      this.#placedFor = network;
      const right = crowdsLowerLeft(network, picture.window);
      for (const surface of Object.values(this.surfaces)) surface.diagramRight = right;
    }
    const plane = byId("plane");
    setText(plane, describePlane(run, picture));
    plane.hidden = kind === "whole" || scene.victim !== undefined;
    this.surfaces.victim.covered = plane.offsetHeight;
    const isVeiled = showing.hidden && !drawing.isOpen;
    const classes = network.layers[network.layers.length - 1].bias.length;
    /** @type {Record<"victim" | "attacker" | "recovered", Mark[]>} */
    const marks = {
      victim: isVeiled ? [] : (scene.victim ?? networkMarks(network)),
      attacker: [...scene.attacker],
      recovered: scene.recovered,
    };
    if (classes > 2) marks.attacker.push({ kind: "legend", classes });
    const light = this.#spotlight.aim(marks);
    const clamp = clampOn({ ...run, settings: job.settings }, picture, drawing.isOpen);
    for (const panel of /** @type {const} */ (["victim", "attacker", "recovered"])) {
      const [surface, lit] = [this.surfaces[panel], light(panel, marks[panel])];
      const shown = clamp ? underClamp(lit, clamp) : lit;
      update(surface, shown);
      const label = `${TITLES[panel]}: ${inWords(shown)}`;
      if (surface.canvas.ariaLabel !== label) surface.canvas.ariaLabel = label;
    }
    this.#spotlight.placeButtons();

    const isGallery = scene.victim?.[0]?.kind === "gallery";
    const note = isGallery ? "weights" : defenceTags(job.settings) || PLANE_NAMES[kind];
    setText(byId("victim-note"), note);
    setText(byId("no"), names?.[0] ?? "no");
    setText(byId("yes"), names?.[1] ?? "yes");
    setText(byId("recovered-note"), scene.note);
    byId("veil").hidden = !isVeiled;
    byId("hide").ariaPressed = String(showing.hidden);
    setText(byId("hide"), showing.hidden ? "show" : "hide");
    byId("reset-view").hidden = !showing.camera || (drawing.isOpen && drawing.tab === "paint");
    byId("legend").hidden = resultOf(state) !== undefined || drawing.isOpen || classes > 2;
    const sheet = this.#sheet.show(state, run) ?? (drawing.isOpen ? "Draw a victim" : undefined);
    setText(byId("attacker-title"), sheet ?? TITLES.attacker);
    byId("attacker").inert = sheet !== undefined;
  }
}
