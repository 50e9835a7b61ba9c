/** The victim's own weights in the paper's scale, a line for each neuron. */
/** @import { Block } from "./types.js" */

import { make, math } from "../../lib/dom.js";
import { neuronNumber } from "../../victim/network.js";
import { row, scrollingTable, symbol, unitName } from "./parts.js";
import { prose } from "./terms.js";
import { say } from "./text.js";

/** @type {Block} */
export const scale = {
  id: "scale",
  applies: ({ scale }) => scale.length > 0,
  write({ sheet, number, vector }) {
    const layers = [...sheet.hidden, 1].flatMap((width, layer) => Array(width).fill(layer));
    const rows = sheet.scale.map(({ weights, bias, divisor, scaledWeights, scaledBias }, index) => {
      const layer = layers[index];
      const whole = layer ? weights.length : sheet.inputs;
      /** @type {(weight: number, column: number) => string} */
      const raised = (weight, column) =>
        `${number(weight)} × ${number(sheet.scale[neuronNumber(sheet.hidden, layer - 1, column) - 1].divisor)}`;
      const own = layer ? `(${weights.map(raised).join(", ")})` : vector(weights, whole);
      const by = ` ÷ ${number(divisor)} = `;
      const sums = make(
        "td",
        {},
        make(
          "div",
          {},
          math(
            symbol("w", index + 1, sheet),
            ` = ${own}${by}`,
            make("strong", {}, vector(scaledWeights, whole)),
          ),
          " ",
        ),
        make(
          "div",
          {},
          math(
            symbol("b", index + 1, sheet),
            ` = ${number(bias)}${by}`,
            make("strong", {}, number(scaledBias)),
          ),
        ),
      );
      const object = index + 1 < sheet.needed.length ? `neuron:${index + 1}` : undefined;
      return row(object, unitName(index + 1, sheet), sums);
    });
    return [
      prose(say("worksheet.how-to-scale")),
      scrollingTable(
        say("worksheet.scales"),
        [say("worksheet.of"), say("worksheet.draw-file-result")],
        rows,
      ),
    ];
  },
};
