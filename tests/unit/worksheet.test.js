import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { bookmark, readBookmark } from "../../www/features/worksheet/bookmark.js";
import { Study } from "../../www/features/worksheet/study.js";
import { demoIn } from "../../www/state/link.js";
import { tell } from "../../www/story/index.js";
import { DEFAULT_SETTINGS, exampleNamed } from "../../www/victim/examples.js";
import { cachedRun, storeWith, throughLink } from "./demo.js";

const BLOCKS = ["signature", "patterns", "guess", "weights", "biases", "filters", "scale"];

function studyOf(job) {
  const run = cachedRun(typeof job === "string" ? exampleNamed(job) : job);
  return new Study(run, run.result.worksheet);
}

test("a bookmark gives its guess back, and one that the run cannot make is left out", () => {
  const { sheet, sample } = studyOf("two-layers");
  assert.ok(sample.length > 10);
  for (const { roles } of sample)
    assert.deepEqual(readBookmark(bookmark("guess", roles), sheet), { block: "guess", roles });
  assert.ok(readBookmark("guess-0-8-4-6-8", sheet).roles);
  const bad = ["0-8-4-6", "0-8-4-6-6", "3-8-4-6-8", "0-8-4-6-zzzzzzzzzzzzzzzzzzzzzzzz", "0--4-6-8"];
  for (const codes of bad)
    assert.deepEqual(readBookmark(`guess-${codes}`, sheet), { block: "guess" });
});

test("any guess gives finite numbers or a reason, and a sampled one the search's verdict", () => {
  const study = studyOf("two-layers");
  for (const { roles, checks } of study.sample)
    assert.deepEqual(study.attempt(roles).solved.working.checks, checks);
  let [state, tried] = [1, 0];
  const below = (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
  while (tried < 200) {
    const codes = [8, 8, 2, 2, 2].map((ways) =>
      below(ways * study.sheet.search.pieces).toString(36),
    );
    const { roles } = readBookmark(["guess", ...codes].join("-"), study.sheet);
    if (!roles) continue;
    tried++;
    const { solved, failure } = study.attempt(roles);
    if (solved)
      JSON.stringify(solved, (_, v) => (typeof v === "number" ? assert.ok(Number.isFinite(v)) : v));
    else assert.match(failure, /no single solution/);
  }
});

test("every block has a whole sentence, also where nothing is solved", () => {
  const lone = { random: { shape: "3-2-1-1", seed: 1, conditions: true } };
  const silent = { layers: [{ weight: [[0, 0]], bias: [1] }] };
  const jobs = [lone, silent].map((source) => ({ source, settings: DEFAULT_SETTINGS }));
  for (const study of ["line", "two-neurons", "two-layers", "missing-piece", ...jobs].map(
    studyOf,
  )) {
    for (const block of BLOCKS) {
      const { caption } = study.tell(block);
      assert.match(caption, /^[A-Z].*\.$/);
      assert.doesNotMatch(caption, /NaN|undefined/);
    }
  }
  assert.match(studyOf("missing-piece").tell("weights").caption, /found 2 pieces and needs 3/);
});

test("a deep victim's layers each get a sentence with their own numbers", () => {
  const beats = tell(cachedRun(exampleNamed("two-layers")));
  const told = beats.filter(({ scene }) => scene(1).page?.block === "weights");
  assert.equal(new Set(told.map(({ caption }) => caption.replace(/\(.*/, ""))).size, 3);
  for (const { caption } of told) assert.match(caption, /\(−?[\d.]+, −?[\d.]+\)/);
});

test("a sample link keeps its block and its guess", () => {
  const { job, showing } = demoIn(
    readFileSync("tests/samples/link-worksheet-1.txt", "utf8").trim(),
  );
  const { block, roles } = readBookmark(showing.worksheet, studyOf(job).sheet);
  const written = roles.map(
    ({ piece, sign, pattern }) => `${piece} ${sign} ${pattern.flat().map(Number).join("")}`,
  );
  assert.deepEqual(
    [block, ...written],
    ["guess", "2 1 1001", "4 1 0101", "3 -1 1110", "1 -1 1101", "0 1 1111"],
  );
});

test("the link holds the open block until the story moves on", () => {
  const store = storeWith("two-neurons");
  store.act.study("guess-0-2-4");
  assert.deepEqual(throughLink(store).state.showing, { ...store.state.showing, camera: undefined });
  store.act.step();
  assert.equal(store.state.showing.worksheet, undefined);
});
