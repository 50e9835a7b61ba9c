import assert from "node:assert/strict";
import { test } from "node:test";
import { RESULT, START, startOf, Timeline } from "../../www/story/timeline.js";

const beat = (step, seconds, caption = step, more = {}) => ({
  ...{ step, seconds, caption, ...more },
  scene: (progress) => ({ progress }),
});
const HOME = [-1, -1, 1, 1];
const BEATS = [
  beat("victim", 2),
  beat("trace", 3, "first", { focus: [[50, 0]] }),
  beat("fit", 1),
  beat("trace", 2, "again"),
  beat("trace", 2, "again", { joins: true }),
  beat("result", 0.001),
];
const timeline = (count = BEATS.length, isFixed = false) =>
  new Timeline(BEATS.slice(0, count), { home: HOME, isFixed, isComplete: count === BEATS.length });

test("a place is the same moment however far the story has grown", () => {
  for (let time = 0; time <= 6; time += 0.25) {
    const place = timeline(3).placeAt(time);
    assert.ok(Math.abs(timeline().timeOf(place) - time) < 1e-5, `${time}`);
    assert.equal(timeline().at(timeline().timeOf(place)).beat, timeline(3).at(time).beat);
  }
});

test("a step's beats are counted through all its rounds", () => {
  assert.deepEqual(timeline().placeAt(7), { step: "trace", beat: 1, share: 0.5 });
  assert.equal(timeline().at(timeline().timeOf(startOf("fit"))).beat, BEATS[2]);
  assert.deepEqual([timeline().placeAt(0), timeline().placeAt(99)], [START, RESULT]);
});

test("a place that is not there yet waits at the end, and one that never comes is near", () => {
  for (const place of [startOf("fit"), RESULT, { position: 0.5 }]) {
    assert.equal(timeline(2).has(place), false);
  }
  assert.equal(timeline(2).timeOf(startOf("fit")), 5);
  assert.equal(timeline().timeOf({ step: "fit", beat: 9, share: 0.2 }), 6);
  assert.equal(timeline().timeOf(startOf("no-such-step")), timeline().seconds);
});

test("stepping rests on finished sentences, and joined beats are one sentence", () => {
  assert.deepEqual([0, 2, 5, 6].map(timeline().next, timeline()), [2, 5, 6, 10]);
  assert.deepEqual([10, 6, 4, 2].map(timeline().previous, timeline()), [6, 5, 2, 0]);
  assert.equal(timeline().still(2.5).scene.progress, 1);
});

test("the view takes in a focus, unless it is fixed", () => {
  assert.ok(timeline().at(5).window[2] > 50);
  assert.deepEqual(timeline(6, true).at(5).window, HOME);
});
