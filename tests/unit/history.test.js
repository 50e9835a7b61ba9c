import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isOnSlide } from "../../www/state/deck.js";
import { demoIn } from "../../www/state/link.js";
import { fragmentFor } from "../../www/state/sharing.js";
import { exampleNamed } from "../../www/victim/examples.js";
import { begin, captionOf, emptyStore, serve, storeWith, throughLink } from "./demo.js";

function opened(name) {
  const store = emptyStore();
  const link = readFileSync(`tests/samples/link-${name}-1.txt`, "utf8").trim();
  store.act.restore(1, { ...demoIn(link), isLink: true });
  serve(store);
  return store;
}

test("another attack is a new entry, and the one that is on goes on", () => {
  const store = storeWith("two-neurons");
  const { entry, run } = store.state;
  store.act.adjust({ attack: "paper" });
  assert.deepEqual([store.state.asked, store.state.chosen.settings.attack], [undefined, "paper"]);
  assert.equal(store.state.run, run);
  store.act.adjust({ attack: "walk" });
  serve(store);
  assert.equal(store.state.entry, entry + 1);
  store.act.adjust({ seed: 5 });
  serve(store);
  assert.equal(store.state.entry, entry + 1);
});

test("the link of a cancelled run stops where that did, unless it is from the start", () => {
  for (const events of [0, 9]) {
    const store = emptyStore();
    store.act.visit(exampleNamed("two-neurons"));
    begin(store, events);
    store.act.cancel();
    const other = throughLink(store);
    assert.deepEqual(other.state.run.events, store.state.run.events);
    assert.equal(captionOf(other), captionOf(store));
    assert.equal(demoIn(fragmentFor(store.state, "start")).showing.cancelled, undefined);
    other.act.again();
    serve(other);
    assert.equal(other.state.run.status, "done");
  }
  const { run } = opened("cancelled").state;
  assert.deepEqual([run.status, run.events.length, run.result], ["stopped", 9, undefined]);
});

test("a dialog outlasts a change of settings, but not its victim", () => {
  const store = storeWith("two-neurons");
  store.act.openDialog({ name: "Settings" });
  store.act.adjust({ seed: 5 });
  serve(store);
  assert.equal(store.state.dialog.name, "Settings");
  store.act.pick(exampleNamed("line"));
  assert.equal(store.state.dialog, undefined);

  const loading = emptyStore();
  loading.act.openDialog({ name: "gallery" });
  loading.act.restore(1, demoIn(fragmentFor(store.state, "start")));
  assert.equal(loading.state.dialog.name, "gallery");
});

test("a deck knows when its slide has been left, and keeps the victim that it was left for", () => {
  const store = opened("deck");
  assert.equal(isOnSlide(store.state), true);
  store.act.pick(exampleNamed("twin-a"));
  serve(store);
  assert.equal(isOnSlide(store.state), false);
  const { entry } = store.state;
  store.act.turnSlide(0);
  serve(store);
  assert.deepEqual([isOnSlide(store.state), store.state.entry], [true, entry + 1]);
});

test("Undo brings back a slide, a discarded deck, and one that a link replaced", () => {
  const store = opened("deck");
  const { slides } = store.state.deck;
  store.act.setSlides(slides.slice(1));
  store.act.setSlides([]);
  store.act.undoSlides();
  assert.deepEqual(store.state.deck.slides, slides.slice(1));
  store.act.undoSlides();
  assert.deepEqual(store.state.deck.slides, slides);

  const other = { ...demoIn(slides[0]), deck: { slides: [slides[0]], at: 0 } };
  store.act.restore(0, other);
  assert.deepEqual(store.state.deck.slides, slides, "Back takes back no slide");
  store.act.restore(2, { ...other, isLink: true });
  assert.equal(store.state.deck.slides.length, 1);
  store.act.undoSlides();
  assert.deepEqual(store.state.deck.slides, slides);
});
