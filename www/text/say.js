/** Every sentence of the page comes from the catalogue in text/, by its key. */

import core from "../../text/en/core.json" with { type: "json" };
import example from "../../text/en/example.json" with { type: "json" };
import page from "../../text/en/page.json" with { type: "json" };
import story from "../../text/en/story.json" with { type: "json" };
import term from "../../text/en/term.json" with { type: "json" };

/**
 * @typedef {Record<string, string | Partial<Record<Intl.LDMLPluralRule, string>>>} Sentences
 * @typedef {{ key: string, values?: Values }} Message A sentence that is not yet in any language.
 * @typedef {number | string | Message} Single
 * @typedef {Record<string, Single | Single[] | undefined>} Values
 */

/** The parts that the page needs from the start. `sayWith` adds those of features. */
const english = { ...core, ...example, ...page, ...story, ...term };

/** @typedef {keyof typeof english} Key */

/** @param {string} tag @param {Sentences} catalogue */
const languageOf = (tag, catalogue) => ({
  catalogue,
  plurals: new Intl.PluralRules(tag),
  numbers: new Intl.NumberFormat(tag, { maximumFractionDigits: 20 }),
  lists: new Intl.ListFormat(tag),
  // Firefox has had it only since 125.
  words: Intl.Segmenter && new Intl.Segmenter(tag, { granularity: "word" }),
});

const ENGLISH = languageOf("en-GB", english);
let language = ENGLISH;

/** Speaks another language from now on, and English where that has no sentence. @param {string} tag @param {Sentences} catalogue */
export function setLanguage(tag, catalogue) {
  language = languageOf(tag, catalogue);
}

/** @param {string} key */
export const isTranslated = (key) => key in language.catalogue;

/** @param {Values[string]} value @returns {string} */
function written(value = "") {
  if (Array.isArray(value)) return language.lists.format(value.map(written));
  if (typeof value === "number") return language.numbers.format(value);
  return typeof value === "string" ? value : textOf(value);
}

/** A list as the language joins one: "a, b and c". @param {string[]} items */
export const listOf = (items) => written(items);

/** Whole sentences one after another, without those that do not apply. @param {unknown[]} all */
export function sentences(...all) {
  const [head = "", ...rest] = all.filter((each) => typeof each === "string").filter(Boolean);
  return rest.reduce((first, next) => say("page.two-sentences", { first, next }), head);
}

/** With its thousands grouped. @param {number} value */
export const count = (value) => written(value);

/** About this many letters make a word, where the browser cannot tell words apart. */
const WORD_LETTERS = 5;

/** Also in a language that has no spaces. A symbol takes as long to read as a word. @param {string} text */
export function wordCount(text) {
  if (!language.words) return Math.ceil(text.length / WORD_LETTERS);
  return [...language.words.segment(text)].filter(({ segment }) => /[^\s\p{P}]/u.test(segment))
    .length;
}

/** The sentence of a message from Rust or from a worker. @param {Message} message */
export function textOf({ key, values = {} }) {
  const { catalogue, plurals } = isTranslated(key) ? language : ENGLISH;
  const forms = catalogue[key];
  if (forms === undefined) throw new TypeError(`The catalogue lacks ${key}.`);
  const form =
    typeof forms === "string"
      ? forms
      : (forms[plurals.select(Number(values.count))] ?? forms.other);
  return String(form).replace(/\{([\w-]+)\}/g, (_, name) => {
    if (!(name in values)) throw new TypeError(`${key} lacks the value ${name}.`);
    return written(values[name]);
  });
}

/** @type {(key: Key, values?: Values) => string} */
export const say = (key, values) => textOf({ key, values });

/**
 * Adds a feature's part of the catalogue, and gives a `say` that takes its keys too.
 * @template {Sentences} Part
 * @param {Part} part
 * @returns {(key: (keyof Part & string) | Key, values?: Values) => string}
 */
export function sayWith(part) {
  Object.assign(english, part);
  return (key, values) => textOf({ key, values });
}
