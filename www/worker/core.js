/** @import { Regions } from "../types.js" */

/** The page moves before its WebAssembly has arrived, with regions that the build has cut. */
export const core = {
  hasStarted: false,
  /** By the network's JSON. @type {Map<string, Regions>} */
  precut: new Map(),
};
