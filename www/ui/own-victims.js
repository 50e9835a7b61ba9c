/** The visitor's own victims, as the Gallery shows them. */
/** @import { Store } from "../state/store.js" */
/** @import { Kept, Label } from "../storage/shelf.js" */

import { box, button, byId, download, inlineNote, make } from "../lib/dom.js";
import { miniature } from "../render/miniature.js";
import { demoIn } from "../state/link.js";
import { backup } from "../storage/backup.js";
import { jobNamed, keptNamed, labels, put, remove } from "../storage/shelf.js";
import { messageOf } from "../text/errors.js";
import { say } from "../text/say.js";
import { neuronCount } from "../victim/network.js";
import { drawMiniature, glyph } from "../widgets/thumbnail.js";
import "./own-victims.css";

/** A larger victim would take too long to cut for a thumbnail. */
const MOST_DRAWN_NEURONS = 48;

/** @param {Label} label */
function pictureOf({ link, window }) {
  try {
    const source = link && demoIn(link).job.source;
    if (source && "layers" in source && window) {
      const neurons = neuronCount(source);
      const isFlat = source.layers[0].weight[0].length === 2 && neurons <= MOST_DRAWN_NEURONS;
      if (isFlat) return drawMiniature(miniature(source, window));
    }
  } catch {
    // One damaged entry does not take the others with it.
  }
  return glyph("ƒ", "letter");
}

/**
 * A deleted victim leaves its tile, with Undo in it. So nothing moves under a second click.
 * @param {Label} label
 * @param {number} index
 * @param {Store} store
 * @param {(work: () => Promise<unknown>) => () => unknown} attempt
 */
function tile(label, index, { act }, attempt) {
  const { id, name, shape, rows } = label;
  const size = rows ? say("page.shape-and-rows", { count: rows, shape }) : shape;
  const called = say("page.number-of-yours", { name, size, number: index + 1 });
  /** @type {Kept} */
  let deleted;
  const pick = attempt(async () => act.reopen(await jobNamed(id)));
  const forget = attempt(async () => {
    eraser.disabled = true;
    deleted = await keptNamed(id);
    await remove(id);
    element.replaceChildren(undo, inlineNote(say("page.is-deleted", { name })));
    undo.focus();
  });
  const bringBack = attempt(async () => {
    await put([deleted]);
    eraser.disabled = false;
    element.replaceChildren(open, eraser);
    open.focus();
  });
  const open = button("", pick, { className: "example", ariaLabel: called });
  open.append(pictureOf(label), make("span", {}, name), inlineNote(size));
  const eraser = button(say("page.delete"), forget, {
    className: "link",
    ariaLabel: say("page.delete-named", { victim: called }),
  });
  const undo = button(say("page.undo"), bringBack, {
    ariaLabel: say("page.undo-deletion", { victim: called }),
  });
  const element = box("own", open, eraser);
  return element;
}

/** Without storage, the section stays empty. @param {HTMLElement} section @param {Store} store */
export async function showOwn(section, store) {
  const problem = make("p", { className: "note", role: "alert" });
  /** The page's own messages lie under the Gallery. @param {() => Promise<unknown>} work */
  const attempt = (work) => () => {
    problem.textContent = "";
    return work().catch((error) => {
      problem.textContent = say("page.did-not-work", { cause: messageOf(error) });
    });
  };
  const tiles = (await labels()).map((label, index) => tile(label, index, store, attempt));
  const save = attempt(async () => download("hardlabel-victims.json", await backup()));
  const restore = () => byId("file").click();
  const ways = [
    ...(tiles.length ? [button(say("page.save-all-yours"), save, { className: "link" })] : []),
    button(say("page.restore-yours-file"), restore, { className: "link" }),
  ];
  const heading = make("h3", {}, say("page.yours-kept-browser-alone"));
  section.replaceChildren(
    ...(tiles.length ? [heading, make("div", {}, ...tiles)] : []),
    make("p", { className: "own-ways" }, ...ways),
    problem,
  );
}
