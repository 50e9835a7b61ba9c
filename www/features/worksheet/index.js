/** The worksheet in the middle panel: it follows the story, or stays where the visitor holds it. */
/** @import { Store } from "../../state/store.js" */
/** @import { Page, Scene } from "../../story/scene.js" */
/** @import { Role, Run, Worksheet } from "../../types.js" */
/** @import { Panels } from "../../ui/panels.js" */
/** @import { Block, View } from "./types.js" */

import { box, button, byId, copy, download, inlineNote, make, setText } from "../../lib/dom.js";
import { figure, tuple } from "../../story/paper/notation.js";
import { bookmark, readBookmark } from "./bookmark.js";
import { filters } from "./filters.js";
import { guess } from "./guess.js";
import { latexOf } from "./latex.js";
import { Pointer } from "./pointer.js";
import { scale } from "./scale.js";
import { patterns, signature } from "./signature.js";
import { Study } from "./study.js";
import { biases, weights } from "./systems.js";
import { linked } from "./terms.js";
import { say } from "./text.js";
import "./worksheet.css";

const BLOCKS = [signature, patterns, guess, weights, biases, filters, scale];
/** Decimals near 1, and coordinates of a slope: as a rule, and in full. */
const [SHORT, FULL] = [
  { decimals: 3, most: 3 },
  { decimals: 8, most: Infinity },
];
const CONTROLS = "button, select, [tabindex]";

/** @type {(id: string, sheet: Worksheet) => Block | undefined} */
const blockOf = (id, sheet) =>
  BLOCKS.find((block) => block.id === id && (block.applies?.(sheet) ?? true));

/** @param {Element} control */
const nameOf = (control) => control.ariaLabel ?? control.textContent;

export class Reader {
  /** @type {Study | undefined} */
  #study;
  /** What the visitor holds open. @type {{ name: string, told: ReturnType<Study["tell"]> } | undefined} */
  #held;
  /** @type {{ block: Block, view: View } | undefined} */
  #open;
  /** What the leaf was written from. @type {unknown[]} */
  #written = [];
  #caption = "";
  #isFull = false;
  #tabs = BLOCKS.map((block) =>
    button(say(`worksheet.block-${block.id}`), () => this.#turn(block.id, this.#open?.view.roles)),
  );
  #leaf = box("leaf");
  #scroller = box("scroller");
  #cites = inlineNote();
  #pointer;
  #store;
  #panels;

  /** @param {Store} store @param {Panels} panels @param {() => void} redraw */
  constructor(store, panels, redraw) {
    this.#store = store;
    this.#panels = panels;
    const areas = [byId("worksheet"), byId("caption")];
    this.#pointer = new Pointer(areas, panels.surfaces, redraw);
    const toggle = () => {
      this.#isFull = !this.#isFull;
      full.ariaPressed = String(this.#isFull);
      redraw();
    };
    const full = button(say("worksheet.in-full"), toggle, {
      className: "link",
      ariaPressed: "false",
      title: say("worksheet.more-digits-more-inputs"),
    });
    const latex = button(say("worksheet.copy-latex"), () => this.#copy(), { className: "link" });
    this.#scroller.append(this.#leaf, box("foot", this.#cites, full, latex));
    areas[0].append(
      make("nav", { ariaLabel: say("worksheet.blocks-worksheet") }, ...this.#tabs),
      this.#scroller,
    );
  }

  /**
   * The sentence and the scene, with the worksheet open.
   * @param {Run} run
   * @param {Worksheet} sheet Its result's.
   * @param {string | undefined} name The bookmark at which the visitor holds it.
   * @param {{ caption: string, scene: Scene }} telling The story's.
   */
  tell(run, sheet, name, telling) {
    if (this.#study?.sheet !== sheet) {
      this.#study?.close();
      [this.#study, this.#held] = [new Study(run, sheet), undefined];
    }
    const study = this.#study;
    if (name && name !== this.#held?.name) {
      const { block, roles } = readBookmark(name, sheet);
      this.#held = { name, told: study.tell((blockOf(block, sheet) ?? signature).id, roles) };
    }
    const held = name ? this.#held?.told : undefined;
    const { caption, scene } = held ?? telling;
    const { block, ...page } = /** @type {Page} */ (scene.page);
    const { decimals, most } = this.#isFull ? FULL : SHORT;
    /** @type {View} */
    const view = {
      ...{ study, sheet, ...page },
      roles: held?.roles ?? page.solved?.working.roles,
      failure: held?.failure,
      isVeiled: this.#store.state.showing.hidden,
      isFull: this.#isFull,
      number: (value) => figure(value, decimals),
      vector: (values, whole) => tuple(values, most, whole, decimals),
      guess: (roles) => this.#turn(block, roles, true),
    };
    this.#open = { block: blockOf(block, sheet) ?? signature, view };
    return { caption, scene: this.#pointer.aim(scene, view) };
  }

  /** Call once the caption is written. @param {boolean} isWanted Whether `tell` was called for it. */
  show(isWanted) {
    if (!isWanted || !this.#open) {
      if (this.#open) this.#pointer.rest();
      this.#open = undefined;
      [this.#written, this.#caption] = [[], ""];
      return;
    }
    const [caption, { block, view }] = [byId("caption"), this.#open];
    const text = caption.textContent ?? "";
    if (text !== this.#caption || !caption.childElementCount) {
      const nodes = linked(text);
      if (nodes.length > 1) caption.replaceChildren(...nodes);
    }
    this.#caption = text;
    const { study, pieces, roles, layer, filters, isVeiled, isFull } = view;
    const sources = [
      block,
      study,
      pieces,
      roles,
      layer,
      filters,
      isVeiled,
      isFull,
      byId("worksheet").hidden,
    ];
    if (sources.some((source, index) => source !== this.#written[index])) {
      this.#write(block, view, block !== this.#written[0]);
    }
    this.#written = sources;
    this.#pointer.mark(this.#panels.litNeuron);
  }

  /** @param {Block} block @param {View} view @param {boolean} isNew */
  #write(block, view, isNew) {
    const [leaf, focused] = [this.#leaf, document.activeElement];
    const name = focused && leaf.contains(focused) ? nameOf(focused) : undefined;
    leaf.replaceChildren(...block.write(view));
    setText(
      this.#cites,
      say("worksheet.in-the-paper", { name: say(`worksheet.cites-${block.id}`) }),
    );
    for (const [index, tab] of this.#tabs.entries()) {
      tab.hidden = !blockOf(BLOCKS[index].id, view.sheet);
      tab.ariaCurrent = BLOCKS[index] === block ? "true" : null;
    }
    const tab = this.#tabs[BLOCKS.indexOf(block)];
    if (name !== undefined) {
      const twin = [...leaf.querySelectorAll(CONTROLS)].find((each) => nameOf(each) === name);
      (twin instanceof HTMLElement ? twin : tab).focus({ preventScroll: true });
    }
    // Not `scrollIntoView`, which would move the page too.
    const current = leaf.querySelector(".current");
    if (current instanceof HTMLElement) this.#scroller.scrollTop = current.offsetTop - 8;
    else if (isNew) this.#scroller.scrollTop = 0;
    if (isNew) tab.parentElement?.scrollTo(tab.offsetLeft - 2 * tab.offsetWidth, 0);
  }

  /** @param {string} block @param {Role[]} [roles] @param {boolean} [isChosen] Whether even the best guess gets a sentence of its own. */
  #turn(block, roles, isChosen = false) {
    const isUsual = !isChosen && this.#study?.isFirst(roles);
    this.#store.act.study(bookmark(block, isUsual ? [] : roles));
  }

  async #copy() {
    if (!this.#open) return;
    const { id } = this.#open.block;
    const text = latexOf(this.#leaf, say(`worksheet.cites-${id}`));
    try {
      await copy(Promise.resolve(text));
      this.#store.act.notify(say("worksheet.copied-block-latex"));
    } catch {
      download(`${id}.tex`, new Blob([text], { type: "text/plain" }));
      this.#store.act.notify(say("worksheet.clipboard-not-available-block", { id }));
    }
  }
}
