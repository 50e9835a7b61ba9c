/** @import { Network, Run } from "../../types.js" */

import { spawn } from "../../worker/spawn.js";
import Slider from "./leeway.js?worker";

/** Once aborted, it never answers. @param {Network} network @param {AbortSignal} [signal] @returns {Promise<Run["leeway"]>} */
export const leewayOf = (network, signal) =>
  new Promise((receive, fail) => {
    if (signal?.aborted) return;
    const { end } = spawn(Slider, { task: network, isLast: () => true, receive, fail });
    signal?.addEventListener("abort", end);
  });
