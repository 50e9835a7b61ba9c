/** Links a neuron's node, line and corners in all panels, by mouse, touch and keyboard. */
/** @import { Mark } from "../story/scene.js" */
/** @import { Network, Point } from "../types.js" */
/** @import { Surface } from "../render/surface.js" */

import { byId, make } from "../lib/dom.js";
import { distance } from "../lib/geometry.js";
import { layOut } from "../render/diagram.js";
import { ARROWS } from "../render/gestures.js";
import { neuronNear, twinOf } from "../render/neuron.js";
import { say } from "../text/say.js";
import { neuronCount } from "../victim/network.js";

/** @typedef {"victim" | "recovered"} Owner */

/** @type {Owner[]} */
const OWNERS = ["victim", "recovered"];
/** How many pixels a pointer may miss a line by. */
const REACH = { mouse: 6, touch: 16 };
const MOST_BUTTONS = 128;

export class Spotlight {
  /** @type {{ owner: Owner, number: number } | undefined} */
  #lit;
  /** The network whose neurons each panel shows. @type {Partial<Record<Owner, Network>>} */
  #networks = {};
  /** Whether a pointer on the victim's panel is a brush. */
  #isPainting = false;
  /** What each panel's buttons were placed for. @type {Partial<Record<Owner, string>>} */
  #placed = {};
  #surfaces;
  #strips;
  #changed;

  /** @param {Record<Owner, Surface>} surfaces @param {Record<Owner, Surface>} strips Hold the diagrams. @param {() => void} changed */
  constructor(surfaces, strips, changed) {
    this.#strips = strips;
    this.#surfaces = surfaces;
    this.#changed = changed;
    for (const owner of OWNERS) this.#bind(owner);
  }

  /** The neuron that is lit, in whichever network. */
  get number() {
    return this.#lit?.number;
  }

  /**
   * Takes note of what the panels are about to show.
   * @param {Record<Owner, Mark[]>} marks
   * @returns {(panel: Owner | "attacker", marks: Mark[]) => Mark[]} Lights up a panel's marks.
   */
  aim(marks) {
    this.#isPainting = marks.victim.some(({ kind }) => kind === "painting");
    for (const owner of OWNERS) {
      const own = marks[owner].filter((mark) => mark.kind === "diagram");
      this.#networks[owner] = own.find((mark) => mark.known)?.network;
    }
    const network = this.#lit && this.#networks[this.#lit.owner];
    const { dataset } = byId("demo");
    if (!this.#lit || !network) {
      delete dataset.neuron;
      return (_, marks) => marks;
    }
    const { owner, number } = this.#lit;
    const text = say(`page.neuron-of-${owner}`, { number });
    dataset.neuron = text;
    return (panel, marks) => {
      const other = panel !== "attacker" && this.#networks[panel];
      const twin = other ? twinOf(this.#surfaces[owner], { network, number }, other) : undefined;
      const lit = panel === owner ? number : twin;
      return [
        ...marks.map((mark) => (mark.kind === "diagram" ? { ...mark, lit } : mark)),
        { kind: "spotlight", network, number, text },
      ];
    };
  }

  /** Lays a button over each node, for the keyboard. Call after the panels are drawn. */
  placeButtons() {
    for (const owner of OWNERS) {
      const { width, height, inputs } = this.#strips[owner];
      const widths = this.#networks[owner]?.layers.map(({ bias }) => bias.length);
      const layout = [inputs, widths, width, height].join();
      if (this.#placed[owner] === layout) continue;
      this.#placed[owner] = layout;
      const [group, drawn] = [byId(`${owner}-nodes`), this.#nodesOf(owner)];
      const nodes = drawn.length ? drawn : this.#cornerNodes(owner);
      group.classList.toggle("bare", !drawn.length);
      group.hidden = !nodes.length;
      if (group.children.length !== nodes.length) {
        group.replaceChildren(...nodes.map((_, index) => this.#button(owner, index + 1)));
      }
      for (const [index, button] of [...group.querySelectorAll("button")].entries()) {
        button.style.translate = `${nodes[index].at[0]}px ${nodes[index].at[1]}px`;
      }
    }
  }

  /** @param {Owner} owner */
  #nodesOf(owner) {
    const network = this.#networks[owner];
    const layout = network && layOut(this.#strips[owner], network);
    return layout?.flat().filter((node) => node.number) ?? [];
  }

  /** Without a diagram, all the buttons share one corner. @param {Owner} owner */
  #cornerNodes(owner) {
    const network = this.#networks[owner];
    const neurons = network ? neuronCount(network) : 0;
    const at = [14, 14];
    return Array.from({ length: Math.min(neurons, MOST_BUTTONS) }, () => ({ at }));
  }

  /** The nodes of a diagram are one stop for Tab, and arrows move between them. @param {Owner} owner @param {number} number */
  #button(owner, number) {
    const button = make("button", {
      type: "button",
      textContent: String(number),
      ariaLabel: say(`page.show-neuron-of-${owner}`, { number }),
      tabIndex: number === 1 ? 0 : -1,
      onfocus: () => this.#light(owner, number),
      onclick: () => this.#light(owner, number),
      onblur: () => this.#light(owner, undefined),
    });
    button.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      const next = arrow[0] > arrow[1] ? button.nextElementSibling : button.previousElementSibling;
      if (!(next instanceof HTMLElement)) return;
      [button.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    };
    return button;
  }

  /** A finger cannot hover, so what it touches stays lit until the next touch. @param {Owner} owner */
  #bind(owner) {
    const [plane, strip] = [this.#surfaces[owner], this.#strips[owner]];
    for (const surface of [plane, strip]) {
      /** @param {PointerEvent} event */
      const point = (event) => {
        const reach = event.pointerType === "touch" ? REACH.touch : REACH.mouse;
        const [pixel, network] = [surface.pixelOf(event), this.#networks[owner]];
        if (surface === strip) this.#light(owner, this.#nodeAt(owner, pixel, reach));
        else if (owner === "victim" && this.#isPainting) this.#light(owner, undefined);
        else if (!plane.eye)
          this.#light(owner, network && neuronNear(plane, network, pixel, reach));
      };
      surface.canvas.addEventListener("pointerdown", point);
      surface.canvas.addEventListener("pointermove", (event) => {
        if (!event.buttons) point(event);
      });
      surface.canvas.addEventListener("pointerleave", (event) => {
        if (event.pointerType !== "touch") this.#light(owner, undefined);
      });
    }
  }

  /** @param {Owner} owner @param {Point} pixel @param {number} reach */
  #nodeAt(owner, pixel, reach) {
    return this.#nodesOf(owner)
      .filter((node) => distance(node.at, pixel) < reach + 8)
      .sort((a, b) => distance(a.at, pixel) - distance(b.at, pixel))[0]?.number;
  }

  /** @param {Owner} owner @param {number | undefined} number */
  #light(owner, number) {
    if (number === this.#lit?.number && (!number || owner === this.#lit?.owner)) return;
    this.#lit = number ? { owner, number } : undefined;
    this.#changed();
  }
}
