/** The ways on from a result and from the opening. */
/** @import { State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */

import { button, byId, inlineNote, make } from "../lib/dom.js";
import { resultOf } from "../state/derive.js";
import { succeeded } from "../story/verdict.js";
import { say } from "../text/say.js";
import { exampleNamed } from "../victim/examples.js";
import { glyph, thumbnail } from "../widgets/thumbnail.js";

/** @param {Store} store */
export function bindEnding(store) {
  const { act } = store;
  const [small, reader] = ["two-neurons", "mnist-parity-784-32-1"].map(exampleNamed);
  /** @type {(picture: Element, name: string, remark: string, open: () => void) => HTMLElement} */
  const door = (picture, name, remark, open) => {
    const element = button("", open, { className: "door", ariaLabel: name, title: remark });
    element.append(picture, make("strong", {}, name), inlineNote(remark));
    return element;
  };
  byId("doors").append(
    door(thumbnail(small), say("page.see-how-it-works"), say("page.paper-attack-five-steps"), () =>
      act.visit(small),
    ),
    door(
      glyph("H", "letter"),
      say("page.draw-your-own"),
      say("page.copy-follows-your-brush"),
      act.openDraw,
    ),
    door(thumbnail(reader), say("page.copy-digit-reader"), say("page.digit-reader-remark"), () =>
      act.pick(reader),
    ),
  );
  byId("try-walk").onclick = () => act.adjust({ attack: "walk" });
  byId("explain").onclick = () => act.retell(true);
  byId("details").onclick = () => act.show({ details: !store.state.showing.details });
  const long = byId("long", HTMLInputElement);
  long.onchange = () => act.retell(long.checked);
  store.watch(
    ({ chosen }) => chosen.long,
    (checked) => Object.assign(long, { checked }),
  );
}

/** @param {State} state */
export function showEnding(state) {
  const [result, { showing, job, drawing }] = [resultOf(state), state];
  const { intro, brief, details } = showing;
  const [{ classList }, focused] = [byId("demo"), document.activeElement];
  classList.toggle("intro", intro);
  classList.toggle("ended", result !== undefined);
  const isKeyedDoor = focused?.matches(".door:focus-visible");
  byId("punchline").classList.toggle("earned", result !== undefined && succeeded(result));
  byId("doors").hidden = !result && !intro;
  byId("try-walk").hidden = !result || succeeded(result) || job.settings.attack !== "paper";
  byId("explain").hidden = !brief || intro || drawing.isOpen;
  byId("details").hidden = byId("share-result").hidden = !result;
  byId("details").ariaPressed = String(details);
  // A button that leads on goes away, and would take the keyboard's place with it.
  if (focused?.closest(".below") && !focused.getClientRects().length) {
    byId(isKeyedDoor && !drawing.isOpen ? "play" : "demo").focus({ preventScroll: true });
  }
}
