// The page against the `hardlabel` command, which `cargo build` makes.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { percent, scientific } from "../../www/text/format.js";
import {
  applySettings,
  expect,
  exported,
  finish,
  linkTo,
  loadVictim,
  modelFile,
  open,
  polygon,
  press,
  test,
  typeShape,
} from "./page.js";

const command = join(process.env.CARGO_TARGET_DIR ?? "target", "debug", "hardlabel");

/** Weights of full precision with no pattern. The output's signs meet the paper's conditions. */
function victim(inputs, neurons) {
  const noise = (index) => ((Math.sin(index + 1) * 43758.5453) % 1) / Math.sqrt(inputs);
  const row = (neuron) =>
    Array.from({ length: inputs }, (_, input) => noise(neuron * inputs + input));
  const each = Array.from({ length: neurons }, (_, neuron) => neuron);
  return modelFile([
    { weight: each.map(row), bias: each.map((neuron) => 0.1 * neuron - 0.05) },
    { weight: [each.map((neuron) => 0.7 + 0.2 * neuron)], bias: [-0.6] },
  ]);
}

for (const [attack, inputs, neurons, outcome] of [
  ["paper", 2, 2, "equivalent"],
  ["paper", 8, 3, "equivalent"],
  ["paper", 784, 2, "equivalent"],
  ["walk", 2, 4, "same-labels"],
  ["walk", 100, 4, "equivalent"],
]) {
  test(`one seed gives the same queries and bits natively and in the page, ${attack} on ${inputs}-${neurons}-1`, async ({
    page,
  }, info) => {
    const text =
      attack === "walk" && inputs === 2 ? modelFile(polygon(neurons)) : victim(inputs, neurons);
    const [file, out] = [info.outputPath("victim.json"), info.outputPath("found.json")];
    writeFileSync(file, text);
    const flags = [
      "--attack",
      attack,
      "--precision",
      "1e-13",
      "--seed",
      "5",
      "--out",
      out,
      "--json",
    ];
    const native = JSON.parse(
      execFileSync(command, ["extract", file, ...flags], { encoding: "utf8" }),
    );

    await page.getByLabel("Timeline").fill("0");
    await loadVictim(page, text);
    await press(page, attack === "walk" ? "Boundary walk" : "Paper’s attack");
    await applySettings(page, { Precision: "1e-13", "Attack seed": "5" });
    expect(await finish(page)).toEqual({ outcome, queries: native.queries });
    expect(await exported(page)).toEqual(JSON.parse(readFileSync(out, "utf8")));
    if (inputs > 2) await expect(page.locator("#plane")).toContainText(`${inputs} inputs`);
  });
}

test("the MNIST 784-32-1 gets the command's bits, from a module that uses SIMD", async ({
  page,
}, info) => {
  const out = info.outputPath("found.json");
  const flags = ["--seed", "13", "--patience", "1", "--out", out, "--json"];
  const file = "www/public/mnist/parity-784-32-1.json";
  const { queries } = JSON.parse(execFileSync(command, ["extract", file, ...flags]));
  await open(page, linkTo("mnist-parity-784-32-1"));
  expect(await finish(page)).toEqual({ outcome: "equivalent", queries });
  expect(await exported(page)).toEqual(JSON.parse(readFileSync(out, "utf8")));
  // The opcode of f64x2.mul.
  expect(readFileSync("www/wasm/hardlabel_bg.wasm").includes(Buffer.from([0xfd, 0xf2, 0x01]))).toBe(
    true,
  );
});

test("the command repeats the page's link, with its range and its patience", async ({
  page,
}, info) => {
  const out = info.outputPath("found.json");
  await open(page, linkTo("star", {}, { patience: 8, range: [[-3, 2]] }));
  const { queries } = await finish(page);
  const run = (...flags) =>
    JSON.parse(execFileSync(command, ["extract", page.url(), "--json", ...flags]));
  expect(run("--out", out)).toMatchObject({ queries, patience: 8, scope: { region: "range" } });
  expect(await exported(page)).toEqual(JSON.parse(readFileSync(out, "utf8")));

  await typeShape(page, "2-2-1");
  await finish(page);
  expect(run().patience).toBe(1);
});

test("one seed gives the same noisy run natively and in Defend it", async ({ page }) => {
  await page.goto("./?defend");
  await expect(page.locator("#caption")).toContainText("Tossing a coin within 0.2");
  const flags = ["--defence", "noise=0.2:0.3", "--points", "2", "--seeds", "1"];
  const csv = execFileSync(command, ["sweep", page.url(), ...flags], { stdio: "pipe" });
  const [names, values] = String(csv)
    .split("\n")
    .map((line) => line.split(","));
  const native = (name) => Number(values[names.indexOf(name)]);
  expect(native("honest_changed")).toBeGreaterThan(0);
  await expect(page.locator("details tbody td")).toHaveText([
    percent(native("honest_changed")),
    percent(native("agreement")),
    scientific(native("parameter_error")),
    native("queries").toLocaleString("en-GB"),
  ]);
});
