/**
 * Makes a picture of any state. The page's own screen draws it, with the panels sent to stages, and
 * the words are read off the page: so a picture shows whatever the page would.
 */
/** @import { Panel, State } from "../../state/state.js" */
/** @import { Stage } from "../../render/stage.js" */
/** @import { Layout, Rect } from "./layouts.js" */

import { byId, contextOf } from "../../lib/dom.js";
import { readPalette } from "../../render/palette.js";
import { PANELS, stages } from "../../render/stage.js";
import { cuts } from "../../worker/cuts.js";
import { letter } from "./lettering.js";
import { say } from "./text.js";

/** The page's screen: `draw` shows a state now, and `redraw` goes back to the true one. @typedef {{ draw(state: State): void, redraw(): void }} Display */

const HEADER = 30;
const NOTE = 36;

let made = 0;

/** @param {string} id */
const wordsOf = (id) => (byId(id).hidden ? "" : (byId(id).textContent ?? ""));

const newCanvas = () => document.createElement("canvas");

export class PictureMaker {
  /** By the id of the page's canvas. @type {Map<string, Stage>} */
  #stages = new Map();
  #colour = readPalette(document.documentElement);
  #display;
  #layout;
  #density;
  #title;
  #font;

  /**
   * @param {Display} display
   * @param {Layout} layout
   * @param {{ density: number, title: string, font?: string, blank?: () => HTMLCanvasElement }} options `blank` makes something to draw on.
   */
  constructor(display, layout, { density, title, font = "font", blank = newCanvas }) {
    this.#display = display;
    this.#layout = layout;
    this.#density = density;
    this.#font = font;
    this.#title = title || say("share.untitled");
    /** @param {number} width @param {number} height */
    const sheet = (width, height) => {
      const size = { width: Math.round(width * density), height: Math.round(height * density) };
      return contextOf(Object.assign(blank(), size), { willReadFrequently: true });
    };
    /** @param {string} id @param {number} width @param {number} height */
    const stage = (id, width, height) => {
      const context = sheet(width, height);
      this.#stages.set(id, { id: ++made, context, width, height, density, covered: 0, font });
    };
    this.context = sheet(layout.width, layout.height);
    for (const panel of PANELS) {
      // A panel that is left out still has a view, which the others may ask about.
      const [, , width, height] = layout.panels[panel] ?? Object.values(layout.panels)[0];
      stage(panel, width, height - HEADER - layout.strip);
      stage(`${panel}-strip`, width - 20, layout.strip);
    }
  }

  /** Draws a state on `context`, once all its regions have been cut. @param {State} state */
  async shoot(state) {
    // The caveats and the worksheet are texts to scroll, and would take the attacker's title.
    const bare = { ...state, showing: { ...state.showing, details: false, worksheet: "off" } };
    this.#drawPanels(bare);
    while (cuts.pending) {
      await cuts.pending;
      this.#drawPanels(bare);
    }
    this.#compose();
  }

  /** Gives the screen back to the page. */
  close() {
    this.#display.redraw();
  }

  /** @param {State} state */
  #drawPanels(state) {
    const victim = /** @type {Stage} */ (this.#stages.get("victim"));
    for (const [id, stage] of this.#stages) stages.set(byId(id, HTMLCanvasElement), stage);
    try {
      this.#display.draw(state);
      // Only now is it known whether a note lies over the victim, which labels must avoid.
      const covered = wordsOf("plane") ? NOTE : 0;
      if (covered === victim.covered) return;
      victim.covered = covered;
      this.#display.draw(state);
    } finally {
      stages.clear();
    }
  }

  #compose() {
    const [{ context }, layout, density] = [this, this.#layout, this.#density];
    context.setTransform(density, 0, 0, density, 0, 0);
    this.#fill([0, 0, layout.width, layout.height], "page");
    this.#write(this.#title, layout.title, { size: 19, weight: 700, isCentred: true });
    const brand = { size: 14, weight: 700, tone: "accent", isCentred: true };
    this.#write("Hard Label", layout.brand, { ...brand, align: "right" });
    for (const panel of PANELS) {
      const place = layout.panels[panel];
      if (place) this.#frame(panel, place);
    }
    const [x, y, width, height] = layout.words;
    const formulas = [...byId("formulas").children].map((each) => each.textContent).join(" \u2003");
    const room = formulas ? 0.3 * height : 0;
    const used = this.#write(wordsOf("caption"), [x, y, width, height - room], { size: 21 });
    const maths = { size: 19, tone: "accent", font: "math-font", style: "italic" };
    this.#write(formulas, [x, y + used + 2, width, height - used - 2], maths);
  }

  /** @param {Panel} panel @param {Rect} place */
  #frame(panel, [x, y, width, height]) {
    const [{ context }, { strip }] = [this, this.#layout];
    const outline = () => {
      context.beginPath();
      context.roundRect(x, y, width, height, 12);
    };
    /** @type {Rect} */
    const plane = [x, y + HEADER, width, height - HEADER - strip];
    context.save();
    outline();
    context.clip();
    this.#fill([x, y, width, height], "panel");
    this.#copy(panel, x, y + HEADER);
    if (strip) {
      this.#copy(`${panel}-strip`, x + 10, y + height - strip);
      this.#fill([x, y + height - strip, width, 1], "line");
    }
    const small = { size: 12, tone: "muted", isCentred: true };
    if (panel === "victim" && wordsOf("veil")) {
      this.#fill(plane, "track");
      this.#write(wordsOf("veil"), plane, { ...small, size: 14, align: "center" });
    } else if (panel === "victim" && wordsOf("plane")) {
      this.#fill([x, y + HEADER, width, NOTE], "panel");
      this.#write(wordsOf("plane"), [x + 12, y + HEADER - 2, width - 24, NOTE], small);
    }
    context.restore();
    outline();
    Object.assign(context, { strokeStyle: this.#colour("line"), lineWidth: 1 }).stroke();

    const title = wordsOf(`${panel}-title`);
    const bold = { size: 13, weight: 700, isCentred: true };
    this.#write(title, [x + 12, y, width - 24, HEADER], bold);
    const taken = context.measureText(title).width + 20;
    /** @type {Rect} */
    const corner = [x + taken, y, Math.max(40, width - taken - 12), HEADER];
    this.#write(wordsOf(`${panel}-note`), corner, { ...small, align: "right" });
  }

  /** @param {string} id @param {number} x @param {number} y */
  #copy(id, x, y) {
    const { context, width, height } = /** @type {Stage} */ (this.#stages.get(id));
    this.context.drawImage(context.canvas, x, y, width, height);
  }

  /** @param {Rect} rect @param {string} tone */
  #fill(rect, tone) {
    Object.assign(this.context, { fillStyle: this.#colour(tone) }).fillRect(...rect);
  }

  /** @param {string} text @param {Rect} rect @param {import("./lettering.js").Type} type */
  #write(text, rect, type) {
    return letter(this.context, this.#colour, text, rect, { font: this.#font, ...type });
  }
}
