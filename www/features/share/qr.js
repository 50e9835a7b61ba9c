/** A link as a QR code that fills the window. */
/** @import { Store } from "../../state/store.js" */

import { correction, generate } from "lean-qr";
import { make } from "../../lib/dom.js";
import { localPart } from "../../state/sharing.js";
import { sentences } from "../../text/say.js";
import { showSharing, warningLine } from "./controls.js";
import { say } from "./text.js";

/** The largest code holds this many bytes, with the least correction of errors. */
const MOST_BYTES = 2953;
/** A camera needs some three pixels for each square, and gets few of them from the back of a hall. */
const DENSE_SQUARES = 77;

/** @param {Store} store @param {string} link In ASCII, as every address is. @param {string} title */
export function showCode(store, link, title) {
  if (link.length > MOST_BYTES) {
    return showSharing(store, say("share.qr-code"), "", [
      warningLine(
        sentences(
          say("share.too-long-for-code", { length: link.length, most: MOST_BYTES }),
          say("share.short-links"),
        ),
      ),
    ]);
  }
  const code = generate(link, { minCorrectionLevel: correction.L });
  const canvas = make("canvas", { role: "img", ariaLabel: say("share.link-qr-code") });
  // Dark on light in either theme, since not every camera reads the reverse.
  code.toCanvas(canvas, { on: [0, 0, 0, 255], off: [255, 255, 255, 255], pad: 4 });
  const local = localPart(link);
  const warnings = [
    local &&
      (local.isFile
        ? say("share.code-names-file")
        : say("share.code-names-this-computer", { hostname: local.hostname })),
    code.size > DENSE_SQUARES &&
      sentences(say("share.code-dense-reads-only"), say("share.short-links")),
  ].filter((text) => typeof text === "string");
  return showSharing(store, title.trim() || say("share.scan-to-open"), "qr", [
    canvas,
    ...warnings.map(warningLine),
  ]);
}
