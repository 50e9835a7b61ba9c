/** One thing about a defended victim: its plane, its answers on that, or its two scores. */
/** @import { Box, Task } from "../types.js" */

import { post, serve, weightsOf } from "./serve.js";
import { modelOf } from "./victim.js";

/** A picture of a wide victim gets fewer pixels, so that it takes about so many products. */
const MOST_PRODUCTS = 4e7;
const FEWEST_PIXELS = 3000;

/** @typedef {{ window: Box, width: number, height: number }} Patch A part of the plane, in pixels. */

/** @param {Task & { wants: "plane" | "score" | Patch[] }} task */
async function work({ source, settings, address, wants }) {
  const model = modelOf(source, await weightsOf(source, address));
  const bare = { ...settings, defences: {}, maxQueries: undefined };
  if (wants === "score") return model.tradeOff(settings);
  const shape = model.shape();
  if (wants === "plane") return { shape, picture: model.portrait(bare).picture };
  const weights = shape.slice(1).reduce((sum, width, layer) => sum + width * shape[layer], 0);
  const most = Math.max(FEWEST_PIXELS, MOST_PRODUCTS / weights);
  return wants.map(({ window, ...size }) => {
    const share = Math.min(1, Math.sqrt(most / size.width / size.height), 1000 / size.width);
    const [width, height] = [size.width, size.height].map((side) => Math.ceil(side * share));
    const [given, own] = [settings, bare].map((each) => model.answers(each, window, width, height));
    return { window, width, height, given, own };
  });
}

serve(async (task) => post(await work(task)));
