import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { wrap } from "../../www/text/wrap.js";

const read = (tag, name) => JSON.parse(readFileSync(`text/${tag}/${name}`, "utf8"));

/** The command speaks English alone. */
const PARTS = readdirSync("text/en").filter((name) => name !== "command.json");

const valuesIn = (sentence) =>
  [...new Set((sentence.other ?? sentence).match(/\{[\w-]+\}/g))].sort().join(" ");

for (const tag of readdirSync("text").filter((each) => each !== "en")) {
  test(`text/${tag} has the same keys as English, with the same values in each`, () => {
    assert.deepEqual(readdirSync(`text/${tag}`), PARTS);
    const linesOf = (language) =>
      PARTS.flatMap((name) => Object.entries(read(language, name))).map(
        ([key, sentence]) => `${key} ${valuesIn(sentence)}`,
      );
    const [theirs, ours] = [tag, "en"].map((language) => new Set(linesOf(language)));
    assert.deepEqual(
      {
        lacks: [...ours].filter((line) => !theirs.has(line)),
        adds: [...theirs].filter((line) => !ours.has(line)),
      },
      { lacks: [], adds: [] },
    );
  });
}

test("whatever is a sentence in English has Chinese words in Chinese", () => {
  const untranslated = PARTS.flatMap((name) => {
    const [english, chinese] = ["en", "zh"].map((tag) => read(tag, name));
    const isProse = (key) => /[a-z]{2} [a-z]{2}/.test(english[key].other ?? english[key]);
    return Object.keys(english).filter(
      (key) => isProse(key) && !/\p{Script=Han}/u.test(chinese[key]),
    );
  });
  assert.deepEqual(untranslated, []);
});

test("a saved picture breaks Chinese between characters, and never before a full stop", () => {
  const lines = wrap("经过 9,921 次提问，副本一样。", (line) => line.length <= 5);
  assert.deepEqual(lines, ["经过", "9,921", "次提问，副", "本一样。"]);
});
