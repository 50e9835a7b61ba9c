/** Problems, which stay until they are dealt with, and notices, which fade. */
/** @import { Way } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */

import { button, byId } from "../lib/dom.js";
import { say } from "../text/say.js";
import { UNDEFENDED } from "../victim/defences.js";
import { exampleNamed } from "../victim/examples.js";
import { withFiles } from "./files.js";

const NOTICE_MILLISECONDS = 5000;

/** @type {Record<Way, (store: Store) => void>} */
const WAYS = {
  previous: ({ act }) => act.goBack(),
  example: ({ act }) => act.pick(exampleNamed("two-neurons")),
  walk: ({ act }) => act.adjust({ attack: "walk" }),
  undefend: ({ act }) => act.adjust(UNDEFENDED),
  save: (store) => withFiles(store, (code) => code.saveVictim(store)),
  load: () => byId("file").click(),
};

/** @param {Store} store */
export function bindMessages(store) {
  byId("dismiss").onclick = () => store.act.dismiss();
  store.watch(
    ({ problem }) => problem,
    (problem) => {
      const { text = "", ways = [], code = "" } = problem ?? {};
      byId("problem").hidden = !problem;
      byId("problem-text").textContent = text;
      Object.assign(byId("problem-code"), { textContent: code, hidden: !code });
      const buttons = ways.map((way) => button(say(`page.way-${way}`), () => WAYS[way](store)));
      byId("ways").replaceChildren(...buttons);
    },
  );
  let timer = 0;
  store.watch(
    ({ notice }) => notice,
    (notice) => {
      byId("notice").textContent = notice?.text ?? "";
      clearTimeout(timer);
      if (notice) timer = window.setTimeout(store.act.fade, NOTICE_MILLISECONDS);
    },
  );
}
