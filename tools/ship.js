// Vite plugins for what `npm run build` ships: a site, and the same page as one file.
/** @import { Plugin } from "vite" */

import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { bytesOf } from "../www/worker/single.js";
import { cardTags, writeCard } from "./card.js";
import { crateNotices, fontNotice } from "./notices.js";
import { writeWorker } from "./offline.js";
import { root } from "./run.js";

export const SINGLE_FILE = "hardlabel.html";
/** The licences of the packages and crates in a build. */
const NOTICES = "notices.txt";

const MODULES = { attacks: "hardlabel_bg.wasm", files: "files/hardlabel_bg.wasm" };

/** As `bytesOf` reads it. @param {string} name @param {string | Buffer} content */
function packed(name, content) {
  const text = gzipSync(content, { level: 9 }).toString("base64");
  return `<script type="application/gzip" id="packed-${name}">${text}</script>`;
}

/** Starts the single file's script, which the policy knows by its hash. */
const UNPACK = `
const text = new TextDecoder().decode(await (${bytesOf})("page"));
document.head.append(Object.assign(document.createElement("script"), { type: "module", text }));
`.replaceAll("\r", "");

/**
 * Puts a content security policy before everything that it governs. Inline code is allowed by its
 * hash alone.
 * @param {string} html
 * @param {{ own: string, workers: string, scripts?: string[], styles?: string[] }} sources
 */
function withPolicy(html, { own, workers, scripts = [], styles = [] }) {
  /** @param {string[]} texts */
  const hashes = (texts) =>
    texts.map((text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`);
  const policy = [
    ["default-src", "'none'"],
    ["script-src", own, ...hashes(scripts), "'wasm-unsafe-eval'"],
    ["style-src", own, ...hashes(styles)],
    ["img-src", own, "data:"],
    ["font-src", own || "data:"],
    ["connect-src", own || "'none'"],
    ["worker-src", workers],
    ["base-uri", "'none'"],
    ["form-action", "'none'"],
  ].map((words) => words.filter(Boolean).join(" "));
  const tag = `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`;
  const charset = /<meta charset[^>]*>/;
  if (!charset.test(html)) throw new Error("The policy follows <meta charset>, which is missing.");
  return html.replace(charset, (found) => `${found}\n    ${tag}`);
}

/** The texts of a page's inline scripts and styles. @param {string} html */
function inlineIn(html) {
  const [scripts, styles] = [/<script[^>]*>(.*?)<\/script>/gs, /<style>(.*?)<\/style>/gs].map(
    (tag) => [...html.matchAll(tag)].map(([, text]) => text).filter(Boolean),
  );
  return { scripts, styles };
}

/** Both modules leave the bindings generator under one name. @param {{ originalFileNames: string[] }} asset */
function assetFileNames({ originalFileNames: [source] }) {
  const module = Object.entries(MODULES).find(([, file]) => source === `www/wasm/${file}`);
  return `assets/${module?.[0] ?? "[name]"}-[hash][extname]`;
}

/** The dev server injects styles, so only a build has the policy. @returns {Plugin} */
export const site = () => ({
  name: "site",
  apply: "build",
  config: () => ({
    build: { license: { fileName: NOTICES }, rolldownOptions: { output: { assetFileNames } } },
  }),
  transformIndexHtml: {
    order: "post",
    handler: (html) => ({
      html: withPolicy(html, { own: "'self'", workers: "'self'", ...inlineIn(html) }),
      tags: process.env.VITE_SITE ? cardTags(process.env.VITE_SITE) : [],
    }),
  },
  async writeBundle({ dir = "dist" }) {
    appendFileSync(join(dir, NOTICES), crateNotices() + fontNotice());
    writeWorker(dir);
    if (process.env.VITE_SITE) await writeCard(dir);
  },
});

/** @returns {Plugin[]} */
export const singleFile = () => [
  {
    name: "single-file-sources",
    enforce: "pre",
    config: () => ({
      publicDir: false,
      resolve: { alias: { "./site.js": join(root, "www/worker/single.js") } },
      // Chromium starts no module worker from a blob on file://.
      worker: { format: "iife" },
      build: {
        emptyOutDir: false,
        license: { fileName: NOTICES },
        cssCodeSplit: false,
        modulePreload: false,
        assetsInlineLimit: () => true,
        rolldownOptions: { output: { codeSplitting: false } },
      },
    }),
    // The style sheet holds the typeface itself.
    transformIndexHtml: {
      order: "pre",
      handler: (html) => html.replace(/<link rel="preload"[^>]*>/, ""),
    },
    transform: (code) => code.replace(/(from "[^"]*\?worker)"/g, '$1&inline"'),
  },
  {
    name: "single-file-page",
    enforce: "post",
    // Last of all: Vite's own hook still fills in the dynamic imports.
    generateBundle: {
      order: "post",
      handler(_, bundle) {
        /** @param {string} name */
        const take = (name) => {
          const file = bundle[name];
          delete bundle[name];
          return file.type === "chunk" ? file.code : Buffer.from(file.source).toString();
        };
        const icon = readFileSync(join(root, "www/icon.svg"), "base64");
        const page = take("index.html").replace(
          /(rel="icon" href=)"\.\/([^"]*)"/,
          (_, key, name) => {
            take(name);
            return `${key}"data:image/svg+xml;base64,${icon}"`;
          },
        );
        const { scripts, styles } = inlineIn(page);
        const html = page.replace(
          /<script[^>]* src="\.\/([^"]*)"><\/script>|<link rel="stylesheet"[^>]* href="\.\/([^"]*)">/g,
          (_, script, style) => {
            const text = take(script ?? style);
            if (style) styles.push(text);
            else scripts.push(text, UNPACK);
            return style
              ? `<style>${text}</style>`
              : `${packed("page", text)}<script type="module">${UNPACK}</script>`;
          },
        );
        const notices = `<script type="text/plain" id="notices">${take(NOTICES)}${crateNotices()}${fontNotice()}</script>`;
        const left = Object.keys(bundle).join(", ");
        if (left) this.error(`The single file cannot hold ${left}. Start workers with spawn.js.`);
        const data = Object.entries(MODULES)
          .map(([name, file]) => packed(name, readFileSync(join(root, "www/wasm", file))))
          .join("");
        const end = html.lastIndexOf("</body>");
        const whole = html.slice(0, end) + data + notices + html.slice(end);
        const source = withPolicy(whole, { own: "", workers: "blob:", scripts, styles });
        this.emitFile({ type: "asset", fileName: SINGLE_FILE, source });
      },
    },
  },
];
