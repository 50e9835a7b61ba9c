import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { parseAst } from "vite";
import { withWords } from "../../tools/markup.js";
import { stepsOf, tell } from "../../www/story/index.js";
import { say, sentences, setLanguage, textOf, wordCount } from "../../www/text/say.js";
import { exampleNamed } from "../../www/victim/examples.js";
import { cachedRun } from "./demo.js";
import { SOURCES } from "./sources.js";

/** Rust uses these, and checks them. */
const RUST = ["core", "files", "command"];

const PARTS = readdirSync("text/en")
  .filter((name) => name.endsWith(".json"))
  .map((name) => [name.slice(0, -5), JSON.parse(readFileSync(`text/en/${name}`, "utf8"))]);
const ENGLISH = Object.assign({}, ...PARTS.map(([, part]) => part));
const HTML = readFileSync("index.html", "utf8");

/** Each string of a script, with # for what a template fills in, and the nodes around it from the inside out. */
function* stringsIn(node, around = []) {
  if (node.type === "Literal" && typeof node.value === "string") yield [node.value, around];
  if (node.type === "TemplateLiteral")
    yield [node.quasis.map(({ value }) => value.cooked).join("#"), around];
  for (const child of Object.values(node).flat()) {
    if (child?.type) yield* stringsIn(child, [node, ...around]);
  }
}

const STRINGS = SOURCES.map(([path, code]) => [path, [...stringsIn(parseAst(code))]]);
const KEY = new RegExp(`^(${PARTS.map(([name]) => name).join("|")})\\.(?!json$)[a-z0-9#-]+$`);
const USED = [...STRINGS.flatMap(([, all]) => all.map(([text]) => text)), ...HTML.split('"')]
  .filter((text) => KEY.test(text))
  .map((key) => new RegExp(`^${key.replaceAll("#", "[a-z0-9-]+")}$`));

test("every key is in its own part, and is used", () => {
  // A key that is all holes would vouch for any.
  assert.deepEqual(
    USED.filter((used) => PARTS.some(([name]) => used.test(`${name}.no-such-key`))),
    [],
  );
  for (const [name, part] of PARTS.filter(([name]) => !RUST.includes(name))) {
    const keys = Object.keys(part);
    assert.deepEqual(
      keys.filter((key) => !key.startsWith(`${name}.`)),
      [],
    );
    assert.deepEqual(
      keys.filter((key) => !USED.some((used) => used.test(key))),
      [],
    );
  }
});

test("every key that is used exists", () => {
  assert.ok(USED.length > 1000);
  const keys = Object.keys(ENGLISH);
  assert.deepEqual(
    USED.filter((used) => !keys.some((key) => used.test(key))),
    [],
  );
});

test("a sentence is given every value that it has a place for", () => {
  const lacking = STRINGS.flatMap(([, all]) => all).flatMap(([key, around]) => {
    const call = around.find(({ type }) => type !== "ConditionalExpression");
    const given = call.arguments?.[1]?.properties?.map((each) => each.key?.name) ?? [];
    if (call.callee?.name !== "say" || !(key in ENGLISH)) return [];
    const places = JSON.stringify(ENGLISH[key]).match(/(?<=\{)\w+(?=\})/g) ?? [];
    if (ENGLISH[key].other) places.push("count");
    return places.filter((name) => !given.includes(name)).map((name) => `${key}: ${name}`);
  });
  assert.deepEqual(lacking, []);
});

/** What takes strings that look like words and are none: classes, selectors, topics and programmers' errors. */
const CODE =
  /^(box|panel|matches|closest|querySelector|matchMedia|isNew|timesTold|class|translate|prefix|TypeError|className|font|FIELDS|owners|CONTROLS|rootMargin|transform)$/;
/** Names of keys, of errors and of the page. */
const NAMES = /^(Arrow\w*|Page\w*|Enter|Escape|Delete|Backspace|Files|AbortError|Hard Label)$/;

/** Two words in a row, or one with a capital. */
function proseIn(strings) {
  const isCode = (node) =>
    [
      node.callee?.name,
      node.callee?.property?.name,
      node.key?.name,
      node.id?.name,
      node.left?.property?.name,
    ].some((name) => CODE.test(name));
  return strings
    .filter(
      ([text]) => /[a-z]{2}[,:;.]? [a-z#]|# [a-z]{2}|^[A-Z][a-z]/.test(text) && !NAMES.test(text),
    )
    .filter(
      ([, [parent, next]]) =>
        !isCode(parent) && !(parent.type === "ConditionalExpression" && isCode(next)),
    )
    .map(([text]) => text);
}

test("no script has prose of its own", () => {
  const caught = proseIn([
    ...stringsIn(parseAst('note("Try again."); f("Close", "n-1", "two words");')),
  ]);
  assert.deepEqual(caught, ["Try again.", "Close", "two words"]);
  // LaTeX is a language of its own.
  const scripts = STRINGS.filter(([path]) => !path.endsWith("latex.js"));
  assert.deepEqual(
    scripts.flatMap(([path, all]) => proseIn(all).map((text) => `${path}: ${text}`)),
    [],
  );
});

test("index.html has no words until the build writes them", () => {
  const wordsIn = (html) =>
    html
      .replace(/<!--.*?-->|translate="no">[^<]*|Hard Label/g, (found) =>
        found.startsWith("t") ? ">" : "",
      )
      .match(/(?<=>)[^<>]*[a-z]{2}[^<>]*(?=<)|(?<= (aria-label|title|placeholder)=")[^"]+/g) ?? [];
  assert.deepEqual(wordsIn(HTML), []);
  assert.ok(wordsIn(withWords(HTML)).includes("Skip to result"));
  assert.match(withWords(HTML), /Wang, <a [^>]*>Hard-Label [^<]*<\/a>, ASIACRYPT/);
});

test("values are written as the language writes them", () => {
  assert.equal(say("page.n-questions", { count: 1 }), "1 question");
  assert.equal(say("page.n-questions", { count: 12345 }), "12,345 questions");
  const names = ["A", 1000, { key: "story.n-more", values: { count: 2 } }];
  assert.equal(say("story.pieces-named", { count: 4, names }), "pieces A, 1,000 and 2 more");
  assert.equal(sentences("One.", false, "", "Two."), "One. Two.");
  assert.throws(() => say("page.n-questions"), /lacks the value count/);
  assert.throws(() => textOf({ key: "nothing" }), /lacks nothing/);
});

test("another language reaches every word of a story, and falls back on English", (t) => {
  t.after(() => setLanguage("en-GB", {}));
  const masked = JSON.parse(JSON.stringify(ENGLISH), (_, value) =>
    typeof value === "string"
      ? value.replace(/\{\w+\}|[A-Za-z]/g, (part) => (part.length > 1 ? part : "字"))
      : value,
  );
  setLanguage("zh", masked);
  for (const example of ["two-layers", "missing-piece", "pinwheel", "many-inputs"].map(
    exampleNamed,
  )) {
    const run = cachedRun(example);
    const words = tell(run).flatMap(({ caption, scene }) => {
      const { figures, formulas, note, attacker, recovered } = scene(1);
      const marks = [...attacker, ...recovered].map(({ text, title, foot }) => [text, title, foot]);
      return [caption, figures.map(Object.values), formulas, note, marks];
    });
    assert.doesNotMatch(
      [example.name, stepsOf(run).map(({ name }) => name), words].join(),
      /[a-z]{2}/,
    );
  }
  assert.ok(wordCount("我们从不查看网络的内部。") > 3);
  setLanguage("zh", {});
  assert.equal(say("page.n-questions", { count: 1 }), "1 question");
});
