/** The WebAssembly modules. Each is fetched when first needed, and compiled once for all workers. */

import init from "../wasm/hardlabel.js";
import { core } from "./core.js";
import { bytesOf } from "./site.js";

/** @typedef {"attacks" | "files"} ModuleName tools/wasm.js builds them. */

/** @type {Map<ModuleName, Promise<WebAssembly.Module>>} */
const modules = new Map();

/** @param {ModuleName} name */
export function compiled(name) {
  let module = modules.get(name);
  if (!module) {
    module = bytesOf(name).then((bytes) => WebAssembly.compile(bytes));
    modules.set(name, module);
    // The next job tries again.
    module.catch(() => modules.delete(name));
  }
  return module;
}

/** Starts the core on the page's own thread, for links and pictures. */
export async function startCore() {
  await init({ module_or_path: await compiled("attacks") });
  core.hasStarted = true;
}
