// Builds what the benchmark measures. It is loaded only then, since it imports the built core.

import { run } from "../run.js";

if (!process.argv.includes("--no-build")) {
  // Standard output is kept for the tables.
  run("npm run -s build 1>&2 && cargo build --locked --release --example bench");
}
await import("./index.js");
