import { defineConfig } from "vite";
import { manual } from "./tools/manual.js";
import { words } from "./tools/markup.js";
import { singleFile, site } from "./tools/ship.js";
import { rust } from "./tools/watch.js";

export default defineConfig(({ mode }) => ({
  plugins: [words(), mode === "single" ? singleFile() : [site(), manual(), rust()]],
  // Relative addresses let dist/ be served from any folder of any static host.
  base: "./",
  // A missing file is a 404, as on a static host, and not the page again.
  appType: "mpa",
  publicDir: "www/public",
  worker: { format: "es" },
  build: { target: "es2022" },
  optimizeDeps: { entries: ["index.html"] },
  server: { host: "127.0.0.1", watch: { ignored: ["**/target/**"] } },
  preview: { host: "127.0.0.1" },
}));
