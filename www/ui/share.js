/** @import { Store } from "../state/store.js" */

import { fragmentOf } from "../state/link.js";
import { byId } from "./dom.js";

/** The link to what the visitor has made, once a field has been left and training is over. @param {Store} store @param {Promise<void>} core Has started. */
export async function linkOf(store, core) {
  // A tap on a button does not take the focus from a field in every browser.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  await core;
  await store.until(({ drawing }) => !drawing.lesson);
  return new URL(`#${fragmentOf(store.state)}`, location.href).href;
}

/** Safari lets a click fill the clipboard later only by way of a promise. @param {Promise<string>} text */
export async function copy(text) {
  const blob = text.then((text) => new Blob([text], { type: "text/plain" }));
  // Whoever made the text reports its failure.
  blob.catch(() => {});
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}

/** @param {Store} store @param {Promise<void>} core Has started. */
export function bindShare(store, core) {
  byId("share").onclick = byId("share-result").onclick = async () => {
    const link = linkOf(store, core);
    const [made, copied] = await Promise.allSettled([link, copy(link)]);
    if (made.status === "rejected") return store.act.complain(made.reason, ["save"]);
    store.act.notify(
      copied.status === "fulfilled"
        ? "Link copied. It opens this victim at this very moment."
        : "The link is in the address bar: copy it from there.",
    );
  };
}
