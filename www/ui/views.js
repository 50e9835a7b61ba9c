/** The controls of the landscape and of 3-D. */
/** @import { Key } from "../text/say.js" */
/** @import { State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */

import { button, byId } from "../lib/dom.js";
import { resultOf } from "../state/derive.js";
import { otherView, wantsSpace } from "../state/solid.js";
import { say } from "../text/say.js";

/** @type {{ name: Key, of: string, key: "landscape" | "flat", is: boolean }[]} */
const CHOICES = [
  { name: "page.view-map", of: "landscape", key: "landscape", is: false },
  { name: "page.view-landscape", of: "landscape", key: "landscape", is: true },
  { name: "page.view-slice", of: "space", key: "flat", is: true },
  { name: "page.view-space", of: "space", key: "flat", is: false },
];

/** A phone has no room for the choice above the panels, so More has it too. */
const groups = () => ["views", "more-views"].map((id) => byId(id));

/** @param {Store} store */
export function bindViews(store) {
  const { show } = store.act;
  /** @param {(typeof CHOICES)[number]} choice */
  const choose = ({ key, is }) => {
    // A slice and the cube have coordinates of their own.
    show(
      key === "flat" ? { flat: is, camera: undefined, worksheet: undefined } : { landscape: is },
    );
    byId("more").hidePopover();
  };
  for (const group of groups()) {
    group.append(...CHOICES.map((choice) => button(say(choice.name), () => choose(choice))));
  }
  const [bend, slice] = ["bend", "slice"].map((id) => byId(id, HTMLInputElement));
  bend.oninput = () => show({ bend: bend.valueAsNumber || undefined });
  // At the bottom, the plane is out of the picture.
  slice.oninput = () =>
    show({ slice: slice.value === slice.min ? undefined : slice.valueAsNumber });
  byId("planes").onclick = () => show({ planes: !store.state.showing.planes });
}

/** @param {State} state */
export function showViews(state) {
  const [{ showing, run }, other] = [state, otherView(state)];
  for (const group of groups()) {
    group.hidden = !other;
    for (const [index, choice] of [...group.querySelectorAll("button")].entries()) {
      const { of, key, is } = CHOICES[index];
      const isSo = key === "flat" ? !wantsSpace(state) : showing.landscape;
      Object.assign(choice, { hidden: of !== other, ariaPressed: String(isSo === is) });
    }
  }
  byId("inside").hidden = wantsSpace(state);
  byId("in-space").hidden = !wantsSpace(state) || showing.hidden;
  byId("planes").ariaPressed = String(showing.planes);
  byId("slice", HTMLInputElement).valueAsNumber = showing.slice ?? -1;

  const { stops = [], home = 0 } = (other && resultOf(state) && run?.ambiguity) || {};
  byId("ambiguity").hidden = stops.length < 2;
  const range = { min: -home, max: stops.length - 1 - home, value: showing.bend ?? 0 };
  if (stops.length) Object.assign(byId("bend"), range);
}
