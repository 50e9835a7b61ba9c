/** Save figure: this moment, for a slide or a paper. */
/** @import { Store } from "../../state/store.js" */
/** @import { Display } from "./picture-maker.js" */

import { button, byId, download } from "../../lib/dom.js";
import { messageOf } from "../../text/errors.js";
import { choice, row, showSharing, statusLine, warningLine } from "./controls.js";
import { FIGURES } from "./layouts.js";
import { PictureMaker } from "./picture-maker.js";
import { preview } from "./preview.js";
import { SvgCanvas } from "./svg.js";
import { say } from "./text.js";

const panelNames = () => ({
  all: say("share.all-three"),
  victim: say("page.victim"),
  attacker: say("share.attacker"),
  recovered: say("share.recovered"),
});
/** A PNG is this wide, however many panels it has. */
const PIXELS = { all: 3600, one: 2400 };

/** @param {Store} store @param {Display} display @param {string} title */
export function offerFigure(store, display, title) {
  const { state } = store;
  const picture = preview(display, state, title);
  const panels = choice(say("share.panels"), panelNames(), "all", refresh);
  const status = statusLine();
  const problem = warningLine();

  function refresh() {
    picture.show(FIGURES[panels.value]);
  }

  /** @param {ConstructorParameters<typeof PictureMaker>[2]} options */
  async function shoot(options) {
    // Whatever opens an SVG lacks the page's typeface.
    const font = "system-font";
    const maker = new PictureMaker(display, FIGURES[panels.value], { ...options, font });
    await maker.shoot(state).finally(() => maker.close());
    return maker.context.canvas;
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
      if (!file) throw new Error(say("share.browser-had-no-room"));
      download(name, file);
      status.textContent = say("share.saved", { name });
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  }

  showSharing(store, say("share.save-figure"), "saving", [
    picture.element,
    panels.element,
    problem,
    row(
      status,
      button(say("share.save-svg"), () => save("svg")),
      button(say("share.save-png"), () => save("png"), { className: "primary" }),
    ),
  ]);
  refresh();
}
