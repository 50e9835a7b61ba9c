import assert from "node:assert/strict";
import { test } from "node:test";
import { verdictOf } from "../../www/features/pad/fooling.js";

test("a victim is fooled only if its own answer changes", () => {
  const images = [[0], [1]];
  const names = ["4", "5"];
  assert.match(verdictOf({ label: () => 1 }, images, names), /^It did not work.* 5, as it did/);
  assert.match(verdictOf({ label: ([pixel]) => pixel }, images, names), /^Fooled.* 5, .* said 4/);
});
