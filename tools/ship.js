// Vite plugins for what `npm run build` ships: a site, and the same page as one file.
/** @import { Plugin } from "vite" */

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "./run.js";

export const SINGLE_FILE = "hardlabel.html";

const MODULES = { attacks: "hardlabel_bg.wasm", files: "files/hardlabel_bg.wasm" };

/** A module as www/worker/single.js reads it. @param {[string, string]} module */
function packed([name, file]) {
  const bytes = gzipSync(readFileSync(join(root, "www/wasm", file)), { level: 9 });
  return `<script type="application/gzip" id="wasm-${name}">${bytes.toString("base64")}</script>`;
}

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
  config: () => ({ build: { rolldownOptions: { output: { assetFileNames } } } }),
  transformIndexHtml: {
    order: "post",
    handler: (html) => withPolicy(html, { own: "'self'", workers: "'self'", ...inlineIn(html) }),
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
        cssCodeSplit: false,
        modulePreload: false,
        assetsInlineLimit: () => true,
        rolldownOptions: { output: { codeSplitting: false } },
      },
    }),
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
            // Either would end or derail the element early.
            const text = take(script ?? style).replace(/<(?=\/script|!--)/gi, "\\x3c");
            (script ? scripts : styles).push(text);
            return script ? `<script type="module">${text}</script>` : `<style>${text}</style>`;
          },
        );
        const left = Object.keys(bundle).join(", ");
        if (left) this.error(`The single file cannot hold ${left}. Start workers with spawn.js.`);
        const data = Object.entries(MODULES).map(packed).join("");
        const end = html.lastIndexOf("</body>");
        const whole = html.slice(0, end) + data + html.slice(end);
        const source = withPolicy(whole, { own: "", workers: "blob:", scripts, styles });
        this.emitFile({ type: "asset", fileName: SINGLE_FILE, source });
      },
    },
  },
];
