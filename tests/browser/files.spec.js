// Model files in and out. The foreign files are the page's own exports, or the project's samples.

import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import {
  drop,
  expect,
  exported,
  finish,
  fromMore,
  linkTo,
  load,
  loadVictim,
  modelFile,
  open,
  pickExample,
  polygon,
  press,
  settled,
  test,
} from "./page.js";

const HTML = "<img src=x onerror=alert(1)>";

async function save(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFile(await download.path());
}

/** Saves files from the export dialog, by the names of their buttons. */
async function saveAll(page, ...names) {
  await fromMore(page, "Export");
  const files = [];
  for (const name of names) files.push(await save(page, name));
  await press(page, "Close");
  return files;
}

const victimOf = async (page) => JSON.parse((await saveAll(page, "Victim as JSON"))[0]).layers;

const sample = (name) => readFile(`tests/samples/frameworks/${name}`);

test("every export comes back as it left, after a preview", async ({ page }) => {
  test.slow();
  const layers = polygon(3);
  await press(page, "Boundary walk");
  await loadVictim(page, modelFile(layers));
  const { outcome, queries } = await finish(page);
  const recovered = await exported(page);
  const [tensors, onnx, report, log] = await saveAll(
    page,
    ...["Victim as safetensors", "Copy as ONNX", "Report as JSON", "Log of questions as CSV"],
  );
  const settings = { shape: "2-3-1", attack: "walk" };
  expect(JSON.parse(report)).toMatchObject({ outcome, queries, ...settings, audit: {} });

  const [header, ...rows] = `${log}`.trim().split("\n");
  expect([header, rows.length]).toEqual(["query,label,x0,x1", queries]);
  const apply = ({ weight, bias }, input) =>
    weight.map((row, at) => row.reduce((sum, w, axis) => sum + w * input[axis], bias[at]));
  const wrong = rows.filter((row) => {
    const [, label, ...input] = row.split(",").map(Number);
    const hidden = apply(layers[0], input).map((sum) => Math.max(0, sum));
    const [output] = apply(layers[1], hidden);
    return Math.abs(output) > 1e-9 * (1 + Math.hypot(...input)) && label !== Number(output > 0);
  });
  expect(wrong).toEqual([]);

  await load(page, onnx, "recovered.onnx");
  await expect(page.getByRole("dialog")).toContainText("Read as ONNX");
  await press(page, "Keep the current victim");
  expect(await victimOf(page)).toEqual(layers);
  await load(page, onnx, "recovered.onnx");
  await press(page, "Attack it");
  await settled(page);
  expect(await victimOf(page)).toEqual(recovered.layers);

  await drop(page, { [HTML]: tensors });
  const preview = page.getByRole("dialog", { name: HTML });
  for (const words of ["safetensors", "2-3-1", "in order", "ReLU", "f64", /roughly [\d,]+ q/]) {
    await expect(preview).toContainText(words);
  }
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);
  await press(page, "Attack it");
  await settled(page);
  expect(await finish(page)).toEqual({ outcome, queries });
  expect(await victimOf(page)).toEqual(layers);
});

test("a refusal names its cause as text and keeps the victim", async ({ page }) => {
  const before = await victimOf(page);
  const alert = page.getByRole("alert");
  const model = { "dynamo.onnx": await sample("dynamo.onnx") };
  await drop(page, model);
  await expect(alert).toContainText('data file "dynamo.onnx.data"');
  await drop(page, { "state.json": JSON.stringify({ [`${HTML}.weight`]: [[1, 2], [3]] }) });
  await expect(alert).toContainText(HTML);
  await drop(page, { "model.h5": Buffer.from("\x89HDF\r\n\x1a\n", "latin1") });
  await expect(alert).toContainText("HDF5");
  await expect(page.locator("#problem pre")).toContainText("get_weights()");
  await expect(page.locator("#demo img")).toHaveCount(0);
  await press(page, "Dismiss");
  expect(await victimOf(page)).toEqual(before);

  await drop(page, { "dynamo.onnx.data": await sample("dynamo.onnx.data"), ...model });
  const [, shape] = (await page.getByRole("dialog").innerText()).match(/ONNX: a (\S+) network/);
  await press(page, "Attack it");
  await expect(page.locator("#shape")).toHaveValue(shape);
  expect(await victimOf(page)).not.toEqual(before);
});

test("Export keeps up with a run that ends while it is open", async ({ page }) => {
  await page.context().route("**/mnist/*", async (route) => {
    await page.getByRole("dialog", { name: "Export" }).waitFor();
    await route.continue();
  });
  await pickExample(page, "0 vs 1");
  await fromMore(page, "Export");
  const dialog = page.getByRole("dialog", { name: "Export" });
  await expect(dialog).toContainText("784-2-1");
  await expect(dialog).toContainText("Outcome: equivalent");
  await expect(dialog).not.toContainText("not finished");
});

test("a cancelled run still exports its best copy, its report and its log", async ({ page }) => {
  const source = { random: { shape: "4-40-40-2", seed: 1, conditions: false } };
  const job = { source, settings: { attack: "train", precision: 1e-14, seed: 1, patience: 100 } };
  await page.goto(linkTo(job, { place: { step: "train", beat: 1, share: 1 } }));
  await expect(page.locator("#caption")).toContainText("We ask at more random places");
  await press(page, "Cancel");
  await fromMore(page, "Export");
  const report = JSON.parse(await save(page, "Report as JSON"));
  expect([report.outcome, report.stop]).toEqual(["partial", "cancelled"]);
  const copy = JSON.parse(await save(page, "Copy as JSON"));
  expect(copy.layers[0].weight[0]).toHaveLength(4);
  const rows = String(await save(page, "Log of questions as CSV"))
    .trim()
    .split("\n");
  expect(rows).toHaveLength(report.queries + 1);
});

test("the single file opens other formats, and offers a file where no link fits", async ({
  page,
}) => {
  await open(page, pathToFileURL("dist/hardlabel.html").href);
  await load(page, await sample("torchscript.onnx"), "model.onnx");
  await expect(page.getByRole("dialog")).toContainText("Read as ONNX");
  await press(page, "Keep the current victim");

  const layers = [{ weight: [Array.from({ length: 20_001 }, (_, at) => 1 + at)], bias: [1] }];
  await load(page, modelFile(layers));
  await expect(page.locator("#shape")).toHaveValue("20001-1");
  await press(page, "Share");
  await expect(page.locator("#problem-text")).toContainText("too large for a link");
  expect(JSON.parse(await save(page, "Save the victim as a file")).layers).toEqual(layers);
});
