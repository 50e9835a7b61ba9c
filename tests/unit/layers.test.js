import assert from "node:assert/strict";
import { dirname, join } from "node:path/posix";
import { test } from "node:test";
import { SOURCES } from "./sources.js";

/** Each imports only those before it. */
const LAYERS = [
  ...["wasm", "text", "lib", "victim", "worker", "render", "story", "state", "storage"],
  ...["widgets", "features", "effects", "ui", "demo.js", "main.js"],
];

/** Paths are within www/. Types are not imported at run time, so they may come from anywhere. */
function offence(from, to) {
  const [[layer, feature], [other, otherFeature]] = [from, to].map((path) => path.split("/"));
  if (other === "..") return undefined;
  if (!LAYERS.includes(layer) || !LAYERS.includes(other)) return "is in no layer";
  if (LAYERS.indexOf(other) > LAYERS.indexOf(layer)) return "imports a higher layer";
  if (layer === "features" && other === layer && feature !== otherFeature)
    return "imports another feature";
  if (layer === "ui" && otherFeature === "share") return "imports sharing";
  return undefined;
}

const importsOf = (path, code) =>
  [...code.replace(/\/\*.*?\*\//gs, "").matchAll(/(?:from |import\(?\s*)"(\.[^"]+)"/g)].map(
    ([, target]) => join(dirname(path), target),
  );

test("each folder of the page imports only those below it", () => {
  const edges = SOURCES.flatMap(([path, code]) => importsOf(path, code).map((to) => [path, to]));
  assert.ok(edges.length > 500);
  const offences = edges.filter((edge) => offence(...edge));
  assert.deepEqual(
    offences.map(([from, to]) => `${from} ${offence(from, to)}: ${to}`),
    [],
  );
});

test("the rule refuses what it should", () => {
  assert.ok(offence("lib/dom.js", "ui/panels.js"));
  assert.ok(offence("features/lab/race.js", "features/path/twins.js"));
  assert.ok(offence("ui/gallery.js", "features/share/sheet.js"));
  assert.ok(offence("stray.js", "lib/dom.js"));
});
