import { byId, make } from "../ui/dom.js";

/** Shows a modal dialog in place of the last one. Closing it removes it. @param {string} title @param {HTMLElement[]} parts */
export function showDialog(title, parts) {
  closeDialog();
  const heading = make("h2", { id: "files-title" }, title);
  const dialog = make("dialog", { className: "files" }, heading, ...parts);
  dialog.setAttribute("aria-labelledby", heading.id);
  dialog.addEventListener("close", () => dialog.remove());
  byId("demo").append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialog() {
  const dialog = document.querySelector("dialog.files");
  if (dialog instanceof HTMLDialogElement) dialog.close();
  dialog?.remove();
}
