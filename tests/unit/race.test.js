import assert from "node:assert/strict";
import { test } from "node:test";
import { verdictOf, withLap } from "../../www/features/lab/laps.js";

const lap = (runner, queries, wrong, json = runner) => {
  const result = { outcome: "partial", found: { json } };
  return { runner, queries, wrong, tested: 1000, run: { result } };
};

test("a walk that ends early replaces the stages that asked more", () => {
  const laps = [3000, 10_000, 9132]
    .flatMap((queries) => [lap("walk", queries, 0), lap("train", queries, 100)])
    .reduce(withLap, []);
  assert.deepEqual(
    laps.map(({ queries }) => queries),
    [3000, 3000, 9132, 9132],
  );
  assert.match(verdictOf(laps), /^Training is nowhere.* ahead at 3,000 and 9,132 questions/);
});

test("the verdict says where the two runners are one run", () => {
  const laps = [30, 100].flatMap((queries) =>
    ["walk", "train"].map((runner) => lap(runner, queries, 400, "one copy")),
  );
  laps.push(lap("walk", 300, 0), lap("train", 300, 100));
  assert.match(verdictOf(laps), /^At 30 and 100 questions the two are the same run/);
});
