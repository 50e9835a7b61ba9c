/** The ways in and out for files: Load, dropping them anywhere, and Export. */
/** @import { Store } from "../state/store.js" */

import { byId } from "../lib/dom.js";
import { say } from "../text/say.js";

/** @param {Store} store @param {(code: typeof import("../features/files/index.js")) => unknown} use */
export function withFiles({ act }, use) {
  import("../features/files/index.js")
    .then(use, () => act.complain(say("page.files-code-lost")))
    .catch(act.complain);
}

/** @param {Store} store */
export function bindFiles(store) {
  byId("export").onclick = async () => {
    byId("more").hidePopover();
    // The files are those of the run, which in Draw is still that of an earlier victim.
    if (store.state.drawing.isOpen) {
      store.act.closeDraw(false);
      await store.until(({ drawing, asked }) => !drawing.isLeaving && !asked);
      if (store.state.drawing.isOpen) return;
    }
    withFiles(store, ({ offerFiles }) => offerFiles(store));
  };

  /** @param {File[]} files */
  const take = (files) => withFiles(store, ({ loadFiles }) => loadFiles(files, store));
  const picker = byId("file", HTMLInputElement);
  for (const id of ["load", "load-rows"]) byId(id).onclick = () => picker.click();
  picker.onchange = () => {
    const files = [...(picker.files ?? [])];
    // Otherwise choosing the same file again would not count as a change.
    picker.value = "";
    if (files.length) take(files);
  };

  // A drag enters each element before it leaves the last one.
  let depth = 0;
  /** @param {"dragenter" | "dragover" | "dragleave" | "drop"} type @param {(files: File[]) => void} react */
  const on = (type, react) =>
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Or the browser would leave the page for the file.
      event.preventDefault();
      react([...event.dataTransfer.files]);
      document.body.classList.toggle("dropping", depth > 0);
    });
  on("dragenter", () => depth++);
  on("dragover", () => {});
  on("dragleave", () => {
    depth = Math.max(0, depth - 1);
  });
  on("drop", (files) => {
    depth = 0;
    if (files.length) take(files);
  });
}
