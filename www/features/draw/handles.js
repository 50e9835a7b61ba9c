/** Two buttons on each line of the first layer: one moves it and one turns it. */
/** @import { Store } from "../../state/store.js" */
/** @import { Network, Point } from "../../types.js" */
/** @import { Surface } from "../../render/surface.js" */

import { byId, make, tint } from "../../lib/dom.js";
import { along, distance, foot } from "../../lib/geometry.js";
import { ARROWS } from "../../render/gestures.js";
import { neuronTone } from "../../render/palette.js";
import { angleOf, lineOf, moveLine, setLine, turnLine } from "../../victim/edits.js";
import { shownNetwork } from "../../victim/units.js";
import { say } from "./text.js";

const ARM_PIXELS = 56;
const GRAB_PIXELS = 10;
const KEY_PIXELS = 6;
const KEY_ANGLE = Math.PI / 60;
/** With more lines than this, only the selected one shows its handles. */
const MOST_HANDLED = 4;

export class Handles {
  /** Where each line was last held. @type {Map<number, Point>} */
  #held = new Map();
  /** @type {HTMLElement[][]} */
  #pairs = [];
  #selected = 0;
  #surface;
  #store;
  #redraw;

  /** @param {Surface} surface @param {Store} store @param {() => void} redraw */
  constructor(surface, store, redraw) {
    this.#surface = surface;
    this.#store = store;
    this.#redraw = redraw;
    // Capturing, so that a line is grabbed before the view starts to pan.
    surface.canvas.addEventListener("pointerdown", (event) => this.#grabLine(event), {
      capture: true,
    });
  }

  /** @param {number} row */
  select(row) {
    this.#selected = row;
    this.#redraw();
  }

  show() {
    const network = this.#draft;
    const rows = network?.layers[0].bias.length ?? 0;
    if (rows !== this.#pairs.length) {
      this.#held.clear();
      this.#selected = Math.max(0, Math.min(this.#selected, rows - 1));
      this.#pairs = Array.from({ length: rows }, (_, row) => [
        this.#make(row, "move"),
        this.#make(row, "turn"),
      ]);
      byId("handles").replaceChildren(...this.#pairs.flat());
    }
    if (!network) return;
    for (const [row, pair] of this.#pairs.entries()) {
      const centre = this.#surface.toPixel(this.#anchor(network, row));
      const angle = angleOf(lineOf(network, row));
      for (const [arm, handle] of pair.entries()) {
        const [x, y] = along(centre, [Math.cos(angle), -Math.sin(angle)], arm * ARM_PIXELS);
        // A neuron whose weights are both zero has no line, and no pixel that shows.
        handle.hidden = !this.#surface.shows([x, y]) && handle !== document.activeElement;
        handle.classList.toggle("resting", rows > MOST_HANDLED && row !== this.#selected);
        handle.style.translate = `${x}px ${y}px`;
      }
    }
  }

  /** The victim as the panel shows it, while its lines can be held. */
  get #draft() {
    const { isOpen, tab, now } = this.#store.state.drawing;
    return isOpen && tab === "lines" ? shownNetwork(now.network, now.axes) : undefined;
  }

  /** Takes one line from a changed draft, so that the other weights keep their digits. @param {number} row @param {Network} draft */
  #edit(row, draft) {
    const { network, axes } = this.#store.state.drawing.now;
    this.#store.act.edit(setLine(network, row, lineOf(draft, row), axes));
  }

  /** The place of the move handle on its line. @param {Network} network @param {number} row */
  #anchor(network, row) {
    const line = lineOf(network, row);
    const held = this.#held.get(row);
    if (held && this.#surface.shows(this.#surface.toPixel(held))) return foot(line, held);
    // Off the middle, where lines tend to cross.
    const { width, height, scale } = this.#surface;
    const angle = angleOf(line);
    const middle = foot(line, this.#surface.toWorld([width / 2, height / 2]));
    return along(middle, [Math.cos(angle), Math.sin(angle)], Math.min(width, height) / 7 / scale);
  }

  /** @param {number} row @param {"move" | "turn"} kind */
  #make(row, kind) {
    const ariaLabel = say(kind === "move" ? "draw.move-neuron" : "draw.turn-neuron", {
      number: row + 1,
    });
    const face = kind === "move" ? String(row + 1) : "↻";
    const handle = make(
      "button",
      { type: "button", className: `handle ${kind}`, ariaLabel, title: ariaLabel },
      face,
    );
    handle.onpointerdown = (event) => this.#drag(event, handle, row, kind);
    handle.onfocus = () => this.select(row);
    handle.onkeydown = (event) => this.#press(event, row, kind);
    return tint(handle, neuronTone(row + 1));
  }

  /** @param {PointerEvent} event */
  #grabLine(event) {
    const draft = this.#draft;
    if (!draft) return;
    const at = this.#surface.pointOf(event);
    const near = GRAB_PIXELS / this.#surface.scale;
    const gaps = this.#pairs.map((_, row) => distance(foot(lineOf(draft, row), at), at));
    const row = gaps.indexOf(Math.min(...gaps.filter((gap) => gap < near)));
    if (row < 0) return;
    event.preventDefault();
    this.#held.set(row, at);
    this.select(row);
    this.#drag(event, this.#surface.canvas, row, "move");
  }

  /** @param {PointerEvent} down @param {HTMLElement} target @param {number} row @param {"move" | "turn"} kind */
  #drag(down, target, row, kind) {
    const start = this.#draft;
    if (!start || down.button !== 0) return;
    const about = this.#anchor(start, row);
    const dragging = new AbortController();
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (event.pointerId !== down.pointerId) return;
      const at = this.#surface.pointOf(event);
      const angle = Math.atan2(at[1] - about[1], at[0] - about[0]);
      this.#held.set(row, kind === "move" ? at : about);
      this.#edit(
        row,
        kind === "move" ? moveLine(start, row, at) : turnLine(start, row, about, angle),
      );
    };
    const drop = () => {
      dragging.abort();
      this.#store.act.keep();
    };
    target.setPointerCapture(down.pointerId);
    target.addEventListener("pointermove", follow, { signal: dragging.signal });
    target.addEventListener("lostpointercapture", drop, { signal: dragging.signal });
  }

  /** @param {KeyboardEvent} event @param {number} row @param {"move" | "turn"} kind */
  #press(event, row, kind) {
    const [arrow, draft] = [ARROWS[event.key], this.#draft];
    if (!arrow || !draft) return;
    event.preventDefault();
    const size = event.shiftKey ? 5 : 1;
    const anchor = this.#anchor(draft, row);
    const at =
      kind === "move" ? along(anchor, arrow, (size * KEY_PIXELS) / this.#surface.scale) : anchor;
    const angle = angleOf(lineOf(draft, row)) + size * KEY_ANGLE * (arrow[1] - arrow[0]);
    this.#held.set(row, at);
    this.#edit(row, kind === "move" ? moveLine(draft, row, at) : turnLine(draft, row, at, angle));
    this.#store.act.keep();
  }
}
