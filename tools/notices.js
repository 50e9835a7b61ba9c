// The licences of the Rust crates that the WebAssembly modules hold, and of the typeface, for notices.txt.

import { execSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./run.js";

/** @typedef {{ id: string, name: string, version: string, license: string, authors: string[], manifest_path: string, targets: { kind: string[] }[] }} Crate */
/** @typedef {{ id: string, deps: { pkg: string, dep_kinds: { kind: string | null }[] }[] }} Node */

/** Those that the library needs at run time. A macro leaves no code of its own behind. */
function crates() {
  const command =
    "cargo metadata --locked --format-version 1 --filter-platform wasm32-unknown-unknown";
  /** @type {{ packages: Crate[], resolve: { root: string, nodes: Node[] } }} */
  const { packages, resolve } = JSON.parse(
    `${execSync(command, { cwd: root, maxBuffer: 2 ** 26 })}`,
  );
  const linked = packages.filter(({ targets }) => !targets[0].kind.includes("proc-macro"));
  const needed = new Set([resolve.root]);
  for (const id of needed) {
    for (const { pkg, dep_kinds } of resolve.nodes.find((node) => node.id === id)?.deps ?? []) {
      const isLinked = linked.some((crate) => crate.id === pkg);
      if (isLinked && dep_kinds.some(({ kind }) => kind === null)) needed.add(pkg);
    }
  }
  return linked.filter(({ id }) => id !== resolve.root && needed.has(id));
}

/** Where a crate offers a choice of licences with MIT among them, that is the one taken. @param {Crate} crate */
function textsOf({ license, manifest_path }) {
  const folder = dirname(manifest_path);
  const files = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map(({ name }) => name);
  const mit = files.filter((name) => /mit|notice/i.test(name));
  const taken = mit.some((name) => /mit/i.test(name)) && !license.includes("AND") ? mit : files;
  return taken.sort().map((name) => readFileSync(join(folder, name), "utf8").trim());
}

/** In the layout of the notices that Vite writes for the JavaScript packages. */
export function crateNotices() {
  /** Each text stands once, under the first crate that has it. @type {Map<string, string>} */
  const first = new Map();
  const sections = crates().map((crate) => {
    const { name, version, license, authors } = crate;
    const texts = textsOf(crate).map((text) => {
      const words = text.replace(/\s+/g, " ");
      if (first.has(words)) return `The licence has the same text as that of ${first.get(words)}.`;
      first.set(words, name);
      return text;
    });
    const credit = authors.length ? [`By ${authors.join(", ").replace(/ <.*?>/g, "")}.`] : [];
    return [`## ${name} - ${version} (${license})`, ...credit, ...texts].join("\n\n");
  });
  return `\n# Rust crates\n\n${sections.join("\n\n")}\n`;
}

export function fontNotice() {
  const licence = join(root, "node_modules/@fontsource-variable/figtree/LICENSE");
  return `\n# Typeface\n\n## Figtree (OFL-1.1)\n\n${readFileSync(licence, "utf8")}`;
}
