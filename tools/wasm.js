// Compiles the Rust core to www/wasm/: the module of the attacks, and in files/ that of the formats.
// With --release they are optimised apart. Otherwise one quick build serves as both.

import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, root, run, runTogether, targetFolder } from "./run.js";

const TARGET = "wasm32-unknown-unknown";
/** Less inlining and unrolling make the attacks a fifth smaller, and at most 5% slower. */
const COMPACT = "-C llvm-args=-inline-threshold=100 -C llvm-args=-unroll-runtime=false";
const isRelease = process.argv.includes("--release");
const profile = isRelease ? "wasm" : "wasm-dev";

/** The builds overwrite each other in Cargo's cache, so Cargo cannot tell that they are fresh. */
function fingerprint() {
  const hash = createHash("sha256").update(`${output("rustc -V")} ${process.env.RUSTFLAGS}`);
  const sources = ["src", ".cargo", "tools/bindgen"]
    .flatMap((name) => readdirSync(join(root, name), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const others = ["Cargo.toml", "Cargo.lock", "tools/wasm.js"].map((name) => join(root, name));
  for (const file of [...others, ...sources.sort()]) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

const target = targetFolder();
const built = join(target, TARGET, profile, "page");

/** @param {string} flags @param {string} into */
async function build(flags, into) {
  await runTogether(
    // The crate type is given here: in Cargo.toml, beside the rlib, it would turn LTO off.
    `cargo rustc --lib --crate-type cdylib --target ${TARGET} --profile ${profile} ${flags}`,
    "cargo build --quiet --package hardlabel-bindgen --profile tool",
  );
  const wasm = join(target, TARGET, profile, "hardlabel.wasm");
  run(`"${join(target, "tool", "hardlabel-bindgen")}" "${wasm}" "${join(built, into)}"`);
}

const [stamp, wanted] = [join(built, "fingerprint"), `${profile} ${fingerprint()}`];
/** @param {string} file */
const isFresh = (file) => existsSync(file) && readFileSync(file, "utf8") === wanted;

if (!isFresh(stamp)) {
  rmSync(built, { recursive: true, force: true });
  if (isRelease) {
    await build(`--no-default-features -- ${COMPACT}`, "attacks");
    await build("-- --cfg files_module -A unused -C opt-level=s", "files");
  } else await build("", "attacks");
  writeFileSync(stamp, wanted);
}

const folder = join(root, "www/wasm");
if (!isFresh(join(folder, "fingerprint"))) {
  cpSync(join(built, "attacks"), folder, { recursive: true });
  cpSync(join(built, isRelease ? "files" : "attacks"), join(folder, "files"), { recursive: true });
  cpSync(stamp, join(folder, "fingerprint"));
}
// It depends on the page's examples too, and takes a moment.
run(`"${process.execPath}" tools/record.js`);
