// Writes the service worker of a built site, with the list of its files.
//
// With a connection, the page comes from the host, so a new version shows at the next load. Its
// cache is filled whole or not at all, and each file is checked against its hash: a host that is
// halfway through an upload, or rewrites files, installs nothing. Scripts are named by their
// content, and the old cache stays until its last tab has closed, so no tab gets another version's
// code.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { root } from "./run.js";

const WORKER = "offline.js";
/** The page never asks for these. */
const UNUSED = [WORKER, "hardlabel.html", "card.png", "notices.txt"];

/** @param {string | Buffer} content */
const hash = (content) => createHash("sha256").update(content).digest("base64");

/** @param {string} folder */
export function writeWorker(folder) {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => !UNUSED.includes(name) && statSync(join(folder, name)).isFile())
    .sort()
    .map((name) => [
      name === "index.html" ? "./" : name.replaceAll(sep, "/"),
      `sha256-${hash(readFileSync(join(folder, name)))}`,
    ]);
  const site = JSON.stringify({ version: hash(files.join()), files });
  const source = readFileSync(join(root, "www/storage", WORKER), "utf8");
  const blank = /^const SITE = .*$/m;
  if (!blank.test(source)) throw new Error(`${WORKER} has no line for the site's files.`);
  writeFileSync(join(folder, WORKER), source.replace(blank, `const SITE = ${site};`));
}
