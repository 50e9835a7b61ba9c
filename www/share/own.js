/** The visitor's own victims: a short list in the browser's storage, shown in the Gallery. */
/** @import { State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Box, Network } from "../types.js" */

import { hiddenWidths } from "../format.js";
import { demoIn } from "../state/link.js";
import { button, make } from "../ui/dom.js";
import { drawMiniature, glyph } from "../ui/thumbnail.js";
import { miniature } from "../views/miniature.js";
import { fragmentFor } from "./links.js";
import "./share.css";

const KEY = "hardlabel-victims";
const MOST_VICTIMS = 8;
/** A larger victim would take too long to cut for a thumbnail. */
const MOST_DRAWN_NEURONS = 48;

/** `work` tells one sitting in Draw, or one file, from another. @typedef {{ work: string, name: string, link: string, window: Box }} Kept */

/** Storage may be blocked, or hold anything. @returns {Kept[]} */
function read() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "[]").filter(Boolean);
  } catch {
    return [];
  }
}

/** Puts the victim of a state first, in place of its earlier version. @param {State} state */
export function keep(state) {
  const { job, run, entry } = state;
  const window = job.frame ?? run?.victim.picture.window;
  const name = "file" in job.source ? job.source.file.name : "Drawing";
  const work = `${performance.timeOrigin} ${entry}`;
  try {
    const link = fragmentFor(state, "start", "");
    const others = read().filter((kept) => kept.work !== work && kept.link !== link);
    const list = [{ work, name, link, window }, ...others].slice(0, MOST_VICTIMS);
    localStorage.setItem(KEY, JSON.stringify(list));
  } catch {
    // No link can hold it, or the storage is full or blocked. The list stays as it was.
  }
}

/** @param {Network} network @param {Box} window */
function pictureOf(network, window) {
  const neurons = hiddenWidths(network).reduce((sum, width) => sum + width, 0);
  const isFlat = network.layers[0].weight[0].length === 2 && neurons <= MOST_DRAWN_NEURONS;
  return isFlat ? drawMiniature(miniature(network, window)) : glyph("ƒ", "letter");
}

/** @param {HTMLElement} section @param {Store} store @param {HTMLDialogElement} gallery */
export function showOwn(section, store, gallery) {
  /** @param {Kept} kept @param {number} index */
  const tile = ({ name, link, window }, index) => {
    const { job } = demoIn(link);
    const network = /** @type {Network} */ (job.source);
    const { layers } = network;
    const shape = [layers[0].weight[0].length, ...layers.map(({ bias }) => bias.length)].join("-");
    const label = `${name}, ${shape}, number ${index + 1} of yours`;
    const pick = () => {
      gallery.close();
      store.act.reopen(job);
    };
    const forget = () => {
      localStorage.setItem(KEY, JSON.stringify(read().filter((kept) => kept.link !== link)));
      showOwn(section, store, gallery);
      (section.querySelector("button") ?? gallery.querySelector("button"))?.focus();
    };
    const open = button("", pick, { className: "example", ariaLabel: label });
    const words = [make("span", {}, name), make("span", { className: "note" }, shape)];
    open.append(pictureOf(network, window), ...words);
    const remove = button("Delete", forget, { className: "link", ariaLabel: `Delete ${label}` });
    return make("div", { className: "own" }, open, remove);
  };
  const tiles = read().flatMap((kept, index) => {
    try {
      return [tile(kept, index)];
    } catch {
      // One damaged entry does not take the others with it.
      return [];
    }
  });
  const heading = make("h3", {}, "Yours, kept in this browser alone");
  section.replaceChildren(...(tiles.length ? [heading, make("div", {}, ...tiles)] : []));
}
