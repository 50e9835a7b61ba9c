/** The lab: one dialog, with a tab for the race, the experiments and the paper's tables. */
/** @import { Store } from "../../state/store.js" */

import { box, button, byId, make } from "../../lib/dom.js";
import { LAB_TABS } from "../../state/options.js";
import { dialogHeader, openDialog } from "../../widgets/dialogs.js";
import { build as experiments } from "./experiments.js";
import { build as race } from "./race.js";
import { build as reproduce } from "./reproduce.js";
import { say } from "./text.js";

/** @typedef {(typeof LAB_TABS)[number]} Tab */

const BUILDERS = { race, experiments, reproduce };

/** @param {Store} store */
function buildLab(store) {
  const bodies = LAB_TABS.map((id) => make("section", { id, className: "lab-body" }));
  const tabs = LAB_TABS.map((id) => button(say(`lab.tab-${id}`), () => choose(id)));
  /** @param {Tab} tab */
  const choose = (tab) => {
    for (const [index, body] of bodies.entries()) {
      [body.hidden, tabs[index].ariaPressed] = [body.id !== tab, String(body.id === tab)];
      if (!body.hidden && !body.children.length) body.append(...BUILDERS[tab](store));
    }
  };
  const dialog = make(
    "dialog",
    { className: "lab", ariaLabel: say("page.lab") },
    dialogHeader(store, say("page.lab")),
    box("tabs", ...tabs),
    box("lab-bodies", ...bodies),
  );
  byId("demo").append(dialog);
  choose(LAB_TABS[0]);
  return { dialog, choose };
}

/** It stays in the page when it closes, so that its runs go on. @type {ReturnType<typeof buildLab> | undefined} */
let lab;

/** @param {Store} store @param {Tab} [tab] */
export function showLab(store, tab) {
  lab ??= buildLab(store);
  if (tab) lab.choose(tab);
  store.act.show({ playing: false });
  openDialog(store, lab.dialog);
}
