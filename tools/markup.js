// Writes the catalogue's English into index.html, so that the page has its words before any script.
/** @import { Plugin } from "vite" */

import english from "../text/en/index.json" with { type: "json" };
import { sayWith, textOf } from "../www/text/say.js";

sayWith(english);

/** @param {string} text */
const escaped = (text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/**
 * `data-say="key"` gives an element its text, and `data-say-title="key"` its title, or any other
 * attribute. A child with `data-value="name"` is that value of the sentence. The keys stay in the page.
 * @param {string} html
 */
export const withWords = (html) =>
  html
    .replace(
      / data-say-([a-z-]+)="([^"]+)"/g,
      (all, name, key) => `${all} ${name}="${escaped(textOf({ key }))}"`,
    )
    .replace(/( data-say="([^"]+)"[^>]*>)(?=<\/)/g, (_, tag, key) => tag + escaped(textOf({ key })))
    .replace(
      /( data-say="([^"]+)"[^>]*>)(<(\w+) [^>]*data-value="(\w+)".*?<\/\4>)/g,
      (_, tag, key, child, _name, value) =>
        tag + escaped(textOf({ key, values: { [value]: "\0" } })).replace("\0", () => child),
    );

/** @returns {Plugin} */
export const words = () => ({
  name: "words",
  transformIndexHtml: { order: "pre", handler: withWords },
});
