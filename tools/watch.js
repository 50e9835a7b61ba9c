// While `npm start` serves the page, an edit of the Rust core reaches it by itself.
/** @import { Plugin } from "vite" */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { root } from "./run.js";

/** Vite reloads the page when the bindings are rewritten. @returns {Plugin} */
export const rust = () => ({
  name: "rust",
  configureServer({ watcher }) {
    /** @type {Promise<unknown>} */
    let building = Promise.resolve();
    // A build that finds nothing new ends at once.
    const build = () =>
      once(spawn(process.execPath, ["tools/wasm.js"], { cwd: root, stdio: "inherit" }), "close");
    watcher.on("change", (file) => {
      if (/\.rs$|Cargo\.toml$/.test(file)) building = building.then(build);
    });
  },
});
