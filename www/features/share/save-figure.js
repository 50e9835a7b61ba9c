/** Save figure: this moment, for a slide or a paper. */
/** @import { Store } from "../../state/store.js" */
/** @import { Display } from "./studio.js" */

import { button, byId, download, make } from "../../lib/dom.js";
import { sentenceOf } from "../../state/messages.js";
import { choice, row, showDialog } from "./controls.js";
import { FIGURES } from "./layouts.js";
import { preview } from "./preview.js";
import { Studio } from "./studio.js";
import { SvgCanvas } from "./svg.js";

const PANELS = { all: "All three", victim: "Victim", attacker: "Attacker", recovered: "Recovered" };
/** A PNG is this wide, however many panels it has. */
const PIXELS = { all: 3600, one: 2400 };

/** @param {Store} store @param {Display} display @param {string} title */
export function offerFigure(store, display, title) {
  const { state } = store;
  const picture = preview(display, state, title);
  const panels = choice("Panels", PANELS, "all", refresh);
  const status = make("p", { className: "status", role: "status" });
  const problem = make("p", { className: "warning", role: "alert" });

  function refresh() {
    picture.show(FIGURES[panels.value]);
  }

  /** @param {ConstructorParameters<typeof Studio>[2]} options */
  async function shoot(options) {
    const studio = new Studio(display, FIGURES[panels.value], options);
    await studio.shoot(state).finally(() => studio.close());
    return studio.context.canvas;
  }

  const makers = {
    async svg() {
      const blank = () => /** @type {never} */ (new SvgCanvas());
      const canvas = /** @type {unknown} */ (await shoot({ density: 1, title, blank }));
      return /** @type {SvgCanvas} */ (canvas).toFile(byId("caption").textContent ?? "");
    },
    /** @returns {Promise<Blob | null>} */
    async png() {
      const density = PIXELS[panels.value === "all" ? "all" : "one"] / FIGURES[panels.value].width;
      const canvas = await shoot({ density, title });
      return new Promise((resolve) => canvas.toBlob(resolve));
    },
  };

  /** @param {keyof typeof makers} format */
  async function save(format) {
    const name = `hardlabel${panels.value === "all" ? "" : `-${panels.value}`}.${format}`;
    [status.textContent, problem.textContent] = ["", ""];
    try {
      const file = await makers[format]();
      if (!file) throw new Error("The browser had no room for a picture this large.");
      download(name, file);
      status.textContent = `Saved ${name}.`;
    } catch (error) {
      problem.textContent = sentenceOf(error);
    }
  }

  showDialog(store, "Save figure", "saving", [
    picture.element,
    panels.element,
    problem,
    row(
      status,
      button("Save SVG", () => save("svg")),
      button("Save PNG", () => save("png"), { className: "primary" }),
    ),
  ]);
  refresh();
}
