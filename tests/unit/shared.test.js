// The small routines that several parts of the page share.

import assert from "node:assert/strict";
import { test } from "node:test";
import { boardMarks } from "../../www/features/challenge/picture.js";
import { Round } from "../../www/features/challenge/round.js";
import { measure } from "../../www/lib/geometry.js";
import { memoized } from "../../www/lib/values.js";
import { fragmentOf } from "../../www/state/link.js";
import { tell } from "../../www/story/index.js";
import { inSpace, spaceView } from "../../www/story/space/index.js";
import { percent } from "../../www/text/format.js";
import { exampleNamed, TWO_NEURONS } from "../../www/victim/examples.js";
import {
  blend,
  labelCount,
  neuronCount,
  parametersOf,
  widthsOf,
} from "../../www/victim/network.js";
import { decodeLink, pose } from "../../www/wasm/hardlabel.js";
import { cachedRun, storeWith } from "./demo.js";

test("a network's sizes and numbers", () => {
  const { source } = exampleNamed("pinwheel");
  assert.deepEqual([widthsOf(source), neuronCount(source), labelCount(source)], [[2, 6, 3], 6, 3]);
  assert.equal(labelCount(TWO_NEURONS), 2);
  assert.deepEqual(parametersOf(TWO_NEURONS), [1.2, -0.2, 0.5, -0.15, 1.1, 0.4, 1, 0.9, -1.9]);
  const [from, to] = [0, 4].map((value) => ({ layers: [{ weight: [[value]], bias: [-value] }] }));
  assert.deepEqual(parametersOf(blend(from, to, 0.25)), [1, -1]);
});

test("a memoized function runs once for each object", () => {
  let calls = 0;
  const [next, key] = [memoized(() => ++calls), {}];
  assert.deepEqual([next(key), next({}), next(key)], [1, 2, 1]);
});

test("a polygon's area and centre, and a share that is not quite all", () => {
  const corners = [0, 3, 0].map((x, index) => [x, index === 2 ? 6 : 0]);
  assert.deepEqual(measure(corners), { area: 9, centre: [1, 2] });
  assert.deepEqual([1, 0.999999].map(percent), ["100%", "99.99%"]);
});

test("the challenge's board has no mark of the victim until the reveal", () => {
  const { board } = pose("line", 1);
  const round = new Round({ key: "test", board, budget: 16, copy: "point" });
  round.play({ kind: "ask", at: [0, 0] });
  const kinds = (reveal) =>
    boardMarks(round, { shown: 1, reveal, stroke: [] }).map(({ kind }) => kind);
  assert.deepEqual(kinds(0), ["ring", "query", "path"]);
  assert.ok(kinds(1).includes("reveal"));
});

test("3-D and the slice say the same of the paper's guesses and filters", () => {
  const run = cachedRun(exampleNamed("corner"));
  const said = (beats) =>
    beats.map(({ caption }) => caption).filter((text) => /guess|candidate/.test(text));
  const flat = said(tell(run));
  assert.ok(flat.length >= 4);
  assert.deepEqual(said(tell(inSpace(run), false, spaceView(inSpace(run)))), flat);
});

test("a link to a moment has its place, and no position", () => {
  const store = storeWith("line");
  store.act.scrub(0.5);
  const { view, position } = decodeLink(fragmentOf(store.state));
  assert.deepEqual([view.place, position], [store.state.showing.place, 0]);
});
