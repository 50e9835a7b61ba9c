// Every check of the project, or with --quick those that need no browser and no release build.
// Stages run in turn, and the lanes of a stage side by side.

import { spawn } from "node:child_process";
import { findChromium } from "./browsers.js";
import { fail, root } from "./run.js";

/** @typedef {string | { command: string, env: Record<string, string> }} Check */

const STYLE = [["cargo fmt --all --check"], ["npx biome ci --error-on-warnings"]];
const CLIPPY = [
  "cargo clippy --locked --package hardlabel --package hardlabel-fuzz --all-targets -- -D warnings",
  "cargo clippy --locked --lib --target wasm32-unknown-unknown -- -D warnings",
];
/** These follow a build of the core, which writes its types. */
const SCRIPTS = ["npx tsc", "node --test --test-reporter=dot tests/unit/*.test.js"];

/** Two lanes never use one Cargo profile, since one would wait for the other's lock. @type {Check[][][]} */
const QUICK = [
  STYLE,
  [
    [...CLIPPY, "cargo test --locked --lib"],
    ["npm run -s wasm", ...SCRIPTS],
  ],
];

/** @type {Check[][][]} */
const ALL = [
  STYLE,
  [
    // The browser tests compare the page with the command that this builds.
    ["cargo test --locked --tests", "cargo test --locked --doc"],
    [
      "npm run -s build",
      ...SCRIPTS,
      // Clippy on what the build compiled: `cargo clippy` would check every dependency again.
      {
        command: "cargo rustc --locked --package hardlabel-bindgen --profile tool -- -D warnings",
        env: { RUSTC_WORKSPACE_WRAPPER: "clippy-driver" },
      },
    ],
  ],
  // Without a browser on the machine, Playwright fetches its own.
  [CLIPPY, [...(findChromium() ? [] : ["npx playwright install chromium"]), "npx playwright test"]],
];

/** @type {string[]} */
const failures = [];

/** Prints what a check said when it has ended, so that lanes do not mix. @param {Check} check */
async function perform(check) {
  const { command, env } = typeof check === "string" ? { command: check, env: {} } : check;
  console.log(`> ${command}`);
  const start = performance.now();
  const child = spawn(`${command} 2>&1`, {
    cwd: root,
    shell: true,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = new Promise((resolve) => child.on("close", resolve));
  const said = Buffer.concat(await child.stdout.toArray());
  const passed = (await ended) === 0;
  const seconds = Math.round((performance.now() - start) / 1000);
  console.log(`\n${said}${passed ? "Passed" : "FAILED"} in ${seconds} s: ${command}\n`);
  if (!passed) failures.push(command);
}

/** @param {Check[]} lane */
async function follow(lane) {
  for (const check of lane) if (!failures.length) await perform(check);
}

for (const lanes of process.argv.includes("--quick") ? QUICK : ALL)
  await Promise.all(lanes.map(follow));
// A long output may still be on its way down a pipe.
await new Promise((resolve) => process.stdout.write("", resolve));
if (failures.length) fail(`Failed: ${failures.join("; ")}`);
console.log("All checks passed.");
