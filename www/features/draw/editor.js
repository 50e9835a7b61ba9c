/** Draw's sheet, with its two tabs, and its tools on the victim's panel. */
/** @import { State } from "../../state/state.js" */
/** @import { Store } from "../../state/store.js" */
/** @import { Surface } from "../../render/surface.js" */

import { box, button, byId } from "../../lib/dom.js";
import { Brush } from "./brush.js";
import { Handles } from "./handles.js";
import { PaintTab } from "./paint-tab.js";
import { WeightTable } from "./table.js";
import { say } from "./text.js";

export class Editor {
  #tabs;
  #undo;
  #handles;
  #table;
  #paintTab;

  /** @param {Surface} surface The victim's panel. @param {Store} store @param {() => void} redraw */
  constructor(surface, store, redraw) {
    const { act } = store;
    this.brush = new Brush(surface, store, redraw);
    this.#handles = new Handles(surface, store, redraw);
    this.#table = new WeightTable(store, (row) => this.#handles.select(row));
    this.#paintTab = new PaintTab(store);
    this.#tabs = {
      paint: button(say("draw.paint"), () => act.setDraw({ tab: "paint" })),
      lines: button(say("draw.lines-and-weights"), () => act.setDraw({ tab: "lines" })),
    };
    this.#undo = button(say("page.undo"), act.undo);
    const attack = button(say("draw.attack-it"), () => act.closeDraw(), { className: "primary" });
    byId("editor").append(
      box("tabs", ...Object.values(this.#tabs)),
      this.#table.element,
      this.#paintTab.element,
      box("actions", this.#undo, attack),
    );
    byId("draw").onclick = () => (store.state.drawing.isOpen ? act.closeDraw() : act.openDraw());
    addEventListener("keydown", (event) => {
      const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !event.shiftKey;
      // A field has its own undo. But a letter is a step of the drawing as soon as it is typed.
      const isTyping = event.target instanceof HTMLInputElement && event.target.id !== "letter";
      if (!isUndo || !store.state.drawing.isOpen || isTyping) return;
      event.preventDefault();
      act.undo();
    });
  }

  /** Call before the panels are drawn, since it changes their size. @param {State} state */
  show({ drawing }) {
    const { isOpen, tab, now, kept } = drawing;
    byId("editor").hidden = !isOpen;
    byId("draw").ariaPressed = String(isOpen);
    byId("demo").classList.toggle("drawing", isOpen);
    byId("demo").classList.toggle("painting", isOpen && tab === "paint");
    if (!isOpen) return;
    for (const [name, each] of Object.entries(this.#tabs)) each.ariaPressed = String(name === tab);
    this.#table.element.hidden = tab !== "lines";
    this.#paintTab.element.hidden = tab !== "paint";
    this.#undo.disabled = kept.length < 2 && now === kept[0];
    if (tab === "lines") this.#table.show(now.network);
    else this.#paintTab.show(drawing);
  }

  /** Call after the victim's panel is drawn. */
  placeHandles() {
    this.#handles.show();
  }
}
