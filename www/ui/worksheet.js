/** Opens and closes the worksheet, whose own code is fetched when a run first needs it. */
/** @import { State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Scene } from "../story/scene.js" */
/** @import { Run } from "../types.js" */
/** @import { Reader } from "../features/worksheet/index.js" */
/** @import { Panels } from "./panels.js" */

import { byId, setText } from "../lib/dom.js";
import { resultOf } from "../state/derive.js";
import { say } from "../text/say.js";

export class WorksheetHost {
  /** @type {Reader | undefined} */
  #reader;
  /** @type {Promise<void> | undefined} */
  #fetched;
  /** Whether the story or the visitor has it open. */
  #isWanted = false;
  /** Whether the story would have it open. */
  #isTold = false;
  /** Whether the result offers it. */
  #hasDoor = false;
  #fetch;

  /** @param {Store} store @param {Panels} panels @param {() => void} redraw */
  constructor(store, panels, redraw) {
    const { show, study, complain } = store.act;
    this.#fetch = () =>
      import("../features/worksheet/index.js").then(
        ({ Reader }) => {
          this.#reader = new Reader(store, panels, redraw);
          redraw();
        },
        () => complain(say("page.worksheet-code-lost")),
      );
    byId("open-worksheet").onclick = () => study("signature");
    byId("turn").onclick = () => {
      if (this.#isWanted) show({ worksheet: this.#isTold ? "off" : undefined });
      else if (this.#isTold) show({ worksheet: undefined });
      else study("signature");
    };
  }

  /**
   * The sentence and the scene as the worksheet changes them, and whether it is the panel to watch.
   * @param {State} state @param {Run} run @param {{ caption: string, scene: Scene }} telling
   */
  tell(state, run, telling) {
    const [{ worksheet, brief, details }, { page }] = [state.showing, telling.scene];
    const [isEnded, isHeld] = [
      resultOf(state) !== undefined,
      ![undefined, "off"].includes(worksheet),
    ];
    const sheet = state.drawing.isOpen ? undefined : run.result?.worksheet;
    const isOffered = sheet !== undefined && !(isEnded && details);
    this.#isTold = page !== undefined;
    this.#isWanted =
      isOffered && this.#reader !== undefined && (isHeld || (this.#isTold && !worksheet));
    if (run.settings.attack === "paper" && (isHeld || !brief)) this.#fetched ??= this.#fetch();
    byId("turn").hidden = !isOffered;
    this.#hasDoor = sheet !== undefined && isEnded && !this.#isWanted;
    const held = isHeld ? worksheet : undefined;
    const told =
      (this.#isWanted && sheet && this.#reader?.tell(run, sheet, held, telling)) || telling;
    return { ...told, leads: this.#isWanted && (isHeld || !page?.yieldsOnPhone) };
  }

  /** Call once the caption is written and the large panel is chosen. */
  show() {
    const [sheet, door, demo] = [byId("worksheet"), byId("open-worksheet"), byId("demo")];
    // A phone's small panel has no room for it.
    const isOpen = this.#isWanted && !byId("enlarge-attacker").offsetWidth;
    if (!isOpen && sheet.contains(document.activeElement)) demo.focus({ preventScroll: true });
    if (isOpen && document.activeElement === door) byId("turn").focus({ preventScroll: true });
    [sheet.hidden, door.hidden] = [!isOpen, !this.#hasDoor];
    demo.classList.toggle("worked", isOpen);
    setText(byId("turn"), say(isOpen ? "page.show-the-questions" : "page.show-worksheet"));
    this.#reader?.show(this.#isWanted);
  }
}
