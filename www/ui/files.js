/** The two ways to give the page files: Load, and dropping them anywhere. */

import { byId } from "./dom.js";

/** @param {(files: File[]) => void} take */
export function bindPicker(take) {
  const picker = byId("file", HTMLInputElement);
  byId("load").onclick = () => picker.click();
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
