import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cardTags } from "../../tools/card.js";
import { reelOf } from "../../www/features/share/reel.js";
import { momentOf, timelineOf } from "../../www/state/derive.js";
import { demoIn } from "../../www/state/link.js";
import { fragmentFor, localPart, titleIn } from "../../www/state/sharing.js";
import { wrap } from "../../www/text/wrap.js";
import { exampleNamed } from "../../www/victim/examples.js";
import { begin, captionOf, emptyStore, serve, storeWith } from "./demo.js";

const beatsOf = ({ frames, stateAt }) =>
  Array.from({ length: frames }, (_, frame) => momentOf(stateAt(frame)).beat);

test("a clip holds just its sentence or its step, from every place in a story", () => {
  const store = storeWith("two-neurons");
  for (let share = 0; share <= 20; share++) {
    store.act.scrub(share / 20);
    const { caption, step } = momentOf(store.state).beat;
    const sentence = beatsOf(reelOf(store.state, "sentence", 5));
    assert.deepEqual([...new Set(sentence.map((beat) => beat.caption))], [caption]);
    const chapter = beatsOf(reelOf(store.state, "step", 2));
    assert.deepEqual([...new Set(chapter.map((beat) => beat.step))], [step]);
  }
});

test("a clip of the whole run goes from the start to a rest on the result, at the page's speed", () => {
  const store = storeWith("two-neurons", true);
  store.act.setSpeed(4);
  const reel = reelOf(store.state, "run", 10);
  assert.equal(reel.frames, Math.round(10 * (timelineOf(store.state).seconds / 4 + 3)));
  const steps = beatsOf(reel).map(({ step }) => step);
  assert.deepEqual([steps[0], steps.at(-29), steps.at(-1)], ["victim", "result", "result"]);
  assert.equal(reel.stateAt(5).calm, false);
  store.act.setSpeed(0.01);
  assert.throws(() => reelOf(store.state, "run", 10), /at most 10 minutes/);
  store.act.openDraw();
  assert.throws(() => reelOf(store.state, "run", 10), /Attack it/);
});

test("a clip of a running attack says that it is cut short", () => {
  const store = emptyStore();
  store.act.visit(exampleNamed("two-neurons"));
  const finish = begin(store, 5);
  assert.equal(reelOf(store.state, "run", 10).isCutShort, true);
  finish();
  assert.equal(reelOf(store.state, "run", 10).isCutShort, false);
});

test("a title is tidied to one line, and lasts as long as its victim", () => {
  const store = storeWith("two-neurons");
  const link = fragmentFor(store.state, "start", { title: " Cafe\u0301\r\n\tlecture\u0000 " });
  assert.equal(titleIn(link), "Café lecture");
  store.act.restore(1, demoIn(link));
  serve(store);
  store.act.adjust({ attack: "walk" });
  serve(store);
  assert.equal(store.state.showing.title, "Café lecture");
  store.act.pick(exampleNamed("line"));
  serve(store);
  assert.equal(store.state.showing.title, undefined);
});

test("the sample deck opens whole, and slides of one run need no new one", () => {
  const store = emptyStore();
  store.act.restore(1, demoIn(readFileSync("tests/samples/link-deck-1.txt", "utf8").trim()));
  serve(store);
  assert.deepEqual(store.state.deck.slides.map(titleIn), ["<Ünï> & co", "", "The end"]);
  const first = captionOf(store);
  store.act.turnSlide(1);
  assert.equal(store.state.asked, undefined);
  assert.notEqual(captionOf(store), first);
  store.act.turnSlide(1);
  assert.deepEqual(store.state.asked.job.source, exampleNamed("line").source);
  // A quick hand turns back before that victim has opened.
  store.act.turnSlide(-2);
  serve(store);
  assert.equal(captionOf(store), first);
});

test("files and loopback are told from hosts that others can reach", () => {
  const local = ["localhost:5173", "a.localhost", "127.9.0.1", "[::1]:80", "0.0.0.0"];
  for (const host of local) assert.equal(localPart(`http://${host}/#v1`).isFile, false);
  assert.equal(localPart("file:///hardlabel.html").isFile, true);
  for (const host of ["example.org", "localhost.example.org", "127.example.org"]) {
    assert.equal(localPart(`https://${host}/`), undefined);
  }
});

test("lines break at spaces, and inside a word that no line holds", () => {
  const fits = (line) => [...line].length <= 5;
  assert.deepEqual(wrap("ab cd efghijkl m", fits), ["ab cd", "efghi", "jkl m"]);
  assert.deepEqual(wrap("😀".repeat(6), fits), ["😀".repeat(5), "😀"]);
});

test("the card's address follows the site's, however that is typed", () => {
  for (const end of ["", "/", "/index.html"]) {
    const [{ attrs }] = cardTags(`https://example.org/a${end}`);
    assert.equal(attrs.content, "https://example.org/a/card.png");
  }
  assert.throws(() => cardTags("example.org/a"), /VITE_SITE/);
});
