/** The Gallery of examples. */
/** @import { Store } from "../state/store.js" */

import { button, byId, inlineNote, make } from "../lib/dom.js";
import { say } from "../text/say.js";
import { exampleNamed, GROUPS } from "../victim/examples.js";
import { dialogHeader, openDialog } from "../widgets/dialogs.js";
import { thumbnail } from "../widgets/thumbnail.js";

/** @param {Store} store */
export function bindGallery(store) {
  const { act } = store;
  const dialog = byId("gallery", HTMLDialogElement);
  /** @param {string} id */
  const choice = (id) => {
    const example = exampleNamed(id);
    const pick = () => {
      act.pick(example);
      act.closeDialog();
    };
    const title = say("page.name-and-remark", { name: example.name, remark: example.remark });
    const element = button("", pick, { className: "example", ariaLabel: example.name, title });
    element.append(thumbnail(example), example.title, inlineNote(example.shape));
    return element;
  };
  const own = make("section");
  const fill = () => {
    const groups = GROUPS.flatMap(([name, ids]) => [
      make("h3", {}, say(name)),
      make("div", {}, ...ids.map(choice)),
    ]);
    dialog.append(dialogHeader(store, say("page.pick-a-victim"), "gallery-title"), own, ...groups);
  };
  const open = () => {
    if (!dialog.children.length) fill();
    openDialog(store, dialog);
    // The examples do as well without the visitor's own.
    import("./own-victims.js").then(({ showOwn }) => showOwn(own, store)).catch(() => {});
  };
  byId("open-gallery").onclick = open;
}
