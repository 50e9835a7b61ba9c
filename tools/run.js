import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

/** The project's folder. */
export const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * Ends this script with a message.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a command in the project's folder, and ends this script if it fails.
 * @param {string} command
 */
export function run(command) {
  // Through a shell, because npm and its programs are batch files on Windows.
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: "inherit" });
  if (status !== 0) fail(`Failed: ${command}`);
}

/** Like `run`, for commands that can work side by side. @param {string[]} commands */
export async function runTogether(...commands) {
  const ends = await Promise.all(
    commands.map((command) =>
      once(spawn(command, { cwd: root, shell: true, stdio: "inherit" }), "close"),
    ),
  );
  const failed = commands.find((_, index) => ends[index][0] !== 0);
  if (failed) fail(`Failed: ${failed}`);
}

/**
 * What a command prints, or null if it is missing or fails.
 * @param {string} command
 * @returns {string | null}
 */
export function output(command) {
  const { status, stdout } = spawnSync(command, { cwd: root, shell: true, encoding: "utf8" });
  return status === 0 ? stdout.trim() : null;
}

/** Where Cargo builds. @returns {string} */
export function targetFolder() {
  const metadata = output("cargo metadata --no-deps --format-version 1");
  if (metadata === null) fail("Cargo is not installed, or cannot read Cargo.toml.");
  return JSON.parse(metadata).target_directory;
}
