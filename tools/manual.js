// Puts docs/ beside the page as HTML, so that its link to the manual works on any host, and offline.
/** @import { Plugin } from "vite" */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { root } from "./run.js";

const STYLE = `
:root { color-scheme: light dark; font: 17px / 1.55 system-ui, sans-serif; }
body { max-width: 46em; margin: auto; padding: 1em; }
nav { display: flex; flex-wrap: wrap; gap: 0.3em 1.2em; font-size: 0.85em; }
img { max-width: 100%; }
pre, table { display: block; overflow-x: auto; }
table { border-collapse: collapse; }
th, td { padding: 0.3em 0.6em; border-bottom: 1px solid #8884; text-align: left; vertical-align: top; }
`;

/** @param {string} path Within the repository. */
const read = (path) => readFileSync(join(root, path));

/** As GitHub names a heading. @param {string} html */
const anchorOf = (html) =>
  html
    .toLowerCase()
    .replace(/<.*?>|&.*?;|[^\w -]/g, "")
    .replaceAll(" ", "-");

/** @param {string} name */
const titleOf = (name) => /^# (.*)/.exec(`${read(`docs/${name}`)}`)?.[1];

/** @param {string} name @param {string[]} all The pages, in the README's order. */
function pageOf(name, all) {
  const links = all.map((each) => `<a href="${each}">${titleOf(each)}</a>`).join(" ");
  const text = marked.parse(`${read(`docs/${name}`)}`, { async: false });
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titleOf(name)} · Hard Label</title><link rel="icon" href="data:,"><style>${STYLE}</style>
<nav><a href="../"><b>Hard Label</b></a> ${links}</nav><main>${text}</main></html>`
    .replace(/<(h[23])>(.*?)<\//g, (_, tag, words) => `<${tag} id="${anchorOf(words)}">${words}</`)
    .replace(/(href="[\w-]+)\.md/g, "$1.html")
    .replace(/href="http:\/\/127\.0\.0\.1:5173\//g, 'href="../')
    .replace(/href="\.\.\/examples\/(.*?)"/g, 'href="$1.txt"');
}

/** @returns {Map<string, string | Buffer>} By their names within manual/. */
function files() {
  const names = readdirSync(join(root, "docs"));
  const table = `${read("README.md")}`.split("## Manual")[1];
  const pages = names
    .filter((name) => name.endsWith(".md"))
    .sort((a, b) => table.indexOf(`/${a}`) - table.indexOf(`/${b}`));
  /** @type {Map<string, string | Buffer>} */
  const all = new Map([["attack.py.txt", read("examples/attack.py")]]);
  for (const name of pages) all.set(name.replace(/md$/, "html"), pageOf(name, pages));
  for (const name of names) if (name.endsWith(".png")) all.set(name, read(`docs/${name}`));
  return all;
}

/** @returns {Plugin} */
export const manual = () => ({
  name: "manual",
  configureServer({ middlewares }) {
    middlewares.use("/manual", ({ url = "" }, response, next) => {
      const file = files().get(url.slice(1));
      if (!file) return next();
      if (url.endsWith(".html")) response.setHeader("content-type", "text/html");
      response.end(file);
    });
  },
  generateBundle() {
    for (const [name, source] of files())
      this.emitFile({ type: "asset", fileName: `manual/${name}`, source });
  },
});
