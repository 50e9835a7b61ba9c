/** The pictures of wide victims, whose painters are fetched when first needed. */
/** @import { Mark, MarkOf } from "../../story/scene.js" */
/** @import { Surface } from "../surface.js" */
/** @import { Cards } from "./cards.js" */

const KINDS = ["answers", "bins", "fold", "images", "inputs", "landmarks", "pairs", "vectors"];

/** @type {typeof import("./painters.js").PAINTERS | undefined} */
let painters;
/** @type {Promise<void> | undefined} */
let fetched;

export const cards = {
  hasArrived: false,
  /** Whom to tell. */
  changed: () => {},
  fetch() {
    fetched ??= import("./painters.js").then(({ PAINTERS }) => {
      [painters, cards.hasArrived] = [PAINTERS, true];
      cards.changed();
    }, reportError);
    return fetched;
  },
};

/** @param {Mark} mark @returns {mark is { [Kind in keyof Cards]: MarkOf<Kind> }[keyof Cards]} */
export const isCard = (mark) => KINDS.includes(mark.kind);

/** @param {Surface} surface @param {MarkOf<keyof Cards>} mark */
export function drawCard(surface, mark) {
  if (painters) painters[mark.kind](surface, /** @type {never} */ (mark));
  else cards.fetch();
}
