import assert from "node:assert/strict";
import { test } from "node:test";
import { undone, withStroke } from "../../www/features/challenge/outlines.js";

test("Undo takes back one click or one drag of an outline", () => {
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ];
  const steps = [{ loops: [[]], dragged: [] }];
  for (const stroke of [corners, ...corners.map((at) => [at]), [[0, 0.01]]])
    steps.push(withStroke(steps.at(-1), stroke, 0.1));
  assert.deepEqual(steps.at(-1).loops, [corners, corners, []]);
  assert.deepEqual(steps.slice(1).map(undone), steps.slice(0, -1));
});
