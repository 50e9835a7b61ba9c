/** The choice of attack, and the Settings form. A field takes effect as soon as it is changed. */
/** @import { State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Settings } from "../types.js" */

import { anchorMenu, byId } from "../lib/dom.js";
import { wanted } from "../state/derive.js";
import { rangeText } from "../text/format.js";
import { readDecimal, readWhole } from "../text/numbers.js";
import { say } from "../text/say.js";
import { parseRange } from "../wasm/hardlabel.js";

const LARGEST_WHOLE = 2 ** 32 - 1;

const ATTACKS = /** @type {const} */ (["paper", "walk"]);

/** @param {string} text @param {string} name @param {string} least @param {string} most As they are typed. */
function within(text, name, least, most) {
  const value = readDecimal(text, name);
  if (value >= Number(least) && value <= Number(most)) return value;
  throw new Error(say("page.must-lie-between", { name, least, most }));
}

/**
 * How each field shows the settings, and what a change of it means.
 * @type {Record<string, { show: (settings: Settings) => string, read: (box: HTMLInputElement) => Partial<Settings> }>}
 */
const FIELDS = {
  range: {
    show: ({ range = [] }) => rangeText(range),
    read: ({ value }) => ({ range: value.trim() ? parseRange(value) : undefined }),
  },
  precision: {
    show: ({ precision }) => precision.toExponential(),
    read: ({ value }) => ({
      precision: within(value, say("page.the-precision"), "1e-18", "1e-2"),
    }),
  },
  seed: {
    show: ({ seed }) => String(seed),
    read: ({ value }) => ({ seed: readWhole(value, say("page.the-seed"), 0, LARGEST_WHOLE) }),
  },
};

/** @param {string} id */
const box = (id) => byId(id, HTMLInputElement);
const choice = () => byId("attack", HTMLSelectElement);

/** @param {State} state @param {Element | null} [busy] A field that is being typed in. */
function showSettings(state, busy) {
  const { settings } = wanted(state).job;
  for (const name of ATTACKS) byId(`attack-${name}`).ariaPressed = String(name === settings.attack);
  choice().value = state.chosen.settings.attack ?? "";
  byId("drop-rows", HTMLButtonElement).disabled = !settings.data;
  box("conditions").checked = state.chosen.conditions;
  for (const [id, { show }] of Object.entries(FIELDS)) {
    if (box(id) !== busy) box(id).value = show(settings);
  }
}

/** @param {Store} store */
export function bindSettings(store) {
  const { act } = store;
  for (const attack of ATTACKS) byId(`attack-${attack}`).onclick = () => act.adjust({ attack });
  byId("drop-rows").onclick = () => act.adjust({ data: undefined, range: undefined });
  box("conditions").onchange = () => act.choose({ conditions: box("conditions").checked });
  for (const [id, { read }] of Object.entries(FIELDS)) {
    box(id).onchange = () => {
      try {
        act.adjust(read(box(id)));
      } catch (error) {
        act.complain(error);
      }
      showSettings(store.state);
    };
  }
  const form = byId("settings");
  anchorMenu(form, "open-more");
  byId("open-settings").onclick = () => {
    byId("more").hidePopover();
    form.showPopover();
    choice().focus();
  };
  choice().onchange = () => {
    const attack = ATTACKS.find((name) => name === choice().value);
    if (attack) act.adjust({ attack });
    else act.choose({ settings: { ...store.state.chosen.settings, attack } });
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    form.hidePopover();
  };
  const update = () => showSettings(store.state, document.activeElement);
  form.addEventListener("toggle", () => showSettings(store.state));
  // An open sheet lies over the whole page, so it takes the messages in with it.
  const messages = /** @type {HTMLElement} */ (byId("problem").parentElement);
  form.addEventListener("beforetoggle", ({ newState }) =>
    newState === "open" ? form.append(messages) : form.after(messages),
  );
  store.watch((state) => wanted(state).job.settings, update);
  store.watch(({ chosen }) => chosen, update);
}
