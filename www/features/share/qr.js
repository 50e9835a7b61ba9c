/** A link as a QR code that fills the window. */
/** @import { Store } from "../../state/store.js" */

import { correction, generate } from "lean-qr";
import { make } from "../../lib/dom.js";
import { localPart } from "../../state/sharing.js";
import { count } from "../../text/say.js";
import { showSharing, warningLine } from "./controls.js";

/** The largest code holds this many bytes, with the least correction of errors. */
const MOST_BYTES = 2953;
/** A camera needs some three pixels for each square, and gets few of them from the back of a hall. */
const DENSE_SQUARES = 77;
const SHORTER = "A random victim or a digit reader has a short link.";

/** @param {Store} store @param {string} link In ASCII, as every address is. @param {string} title */
export function showCode(store, link, title) {
  if (link.length > MOST_BYTES) {
    const lengths = `it has ${count(link.length)} characters, and a code holds ${count(MOST_BYTES)}`;
    return showSharing(store, "QR code", "", [
      warningLine(
        `This link is too long for a QR code: ${lengths}. Copy the link instead. ${SHORTER}`,
      ),
    ]);
  }
  const code = generate(link, { minCorrectionLevel: correction.L });
  const canvas = make("canvas", { role: "img", ariaLabel: "The link as a QR code" });
  // Dark on light in either theme, since not every camera reads the reverse.
  code.toCanvas(canvas, { on: [0, 0, 0, 255], off: [255, 255, 255, 255], pad: 4 });
  const local = localPart(link);
  const warnings = [
    local && `This link names ${local}, so a phone cannot open it.`,
    code.size > DENSE_SQUARES && `This code is dense, and reads only from close by. ${SHORTER}`,
  ].filter((text) => typeof text === "string");
  return showSharing(store, title.trim() || "Scan to open", "qr", [
    canvas,
    ...warnings.map(warningLine),
  ]);
}
