/** Share, and what a sender added to the link that opened the page. */
/** @import { Display } from "./picture-maker.js" */
/** @import { Store } from "../../state/store.js" */

import { byId, copy } from "../../lib/dom.js";
import { isOnSlide } from "../../state/deck.js";
import { isAtEnd } from "../../state/derive.js";
import { addressOf, fragmentFor } from "../../state/sharing.js";
import { say, sentences } from "../../text/say.js";

/** What the visitor has made, once a field has been left and training is over. @param {Store} store @param {Promise<void>} core Has started. */
async function finishedWork(store, core) {
  // A tap on a button does not take the focus from a field in every browser.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  await core;
  await store.until(({ drawing }) => !drawing.training);
  const { state } = store;
  // The sheet speaks of this moment, so it must stay on screen.
  store.act.show({ playing: false });
  /** A link to the result would spoil the ending. @type {"deck" | "start" | "moment"} */
  const kind = isOnSlide(state) ? "deck" : isAtEnd(state) ? "start" : "moment";
  return { state, kind };
}

/** @param {Store} store @param {Promise<void>} core Has started. @param {Display} display */
async function share(store, core, display) {
  const { act } = store;
  const work = finishedWork(store, core);
  const link = work.then(({ state, kind }) => addressOf(location.href, fragmentFor(state, kind)));
  const code = import("./sheet.js");
  const [made, copied, sheet] = await Promise.allSettled([link, copy(link), code]);
  const [{ state, kind }, isCopied] = [await work, copied.status === "fulfilled"];
  if (made.status === "rejected") act.complain(made.reason, ["save"]);
  else act.notify(say(isCopied ? `page.copied-${kind}` : "page.link-in-address-bar"));
  if (sheet.status === "fulfilled")
    sheet.value.openSheet({ store, display, state, kind, isCopied });
  else if (made.status === "fulfilled")
    act.complain(sentences(isCopied && say("page.link-copied"), say("page.sharing-lost")));
}

/** @param {Store} store @param {Promise<void>} core Has started. @param {Display} display */
export function bindShare(store, core, display) {
  const { complain } = store.act;
  byId("share").onclick = () => share(store, core, display).catch(complain);
  store.watch(
    ({ showing }) => showing.title,
    (title = "") => {
      byId("title").textContent = title;
      byId("sent-title").hidden = !title;
    },
  );
  store
    .until(({ deck }) => deck !== undefined)
    .then(() => import("./deck.js"))
    .then(
      ({ mountDeck }) => mountDeck(store),
      () => complain(say("page.sharing-lost")),
    );
}
