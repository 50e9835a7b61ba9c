// Victims in their data's own units, with and without rows of that data.

import { readFile } from "node:fs/promises";
import {
  applySettings,
  details,
  drop,
  expect,
  expectNoViolation,
  exported,
  finish,
  fromMore,
  loadVictim,
  modelFile,
  press,
  settled,
  test,
} from "./page.js";

const sample = (name) => readFile(`tests/samples/frameworks/${name}`);

/** The label of a network with one output, in our JSON. */
function labelOf({ layers }, input) {
  const through = (values, { weight, bias }, depth) =>
    weight.map((row, neuron) =>
      row.reduce(
        (sum, w, i) => sum + w * (depth ? Math.max(0, values[i]) : values[i]),
        bias[neuron],
      ),
    );
  return Number(layers.reduce(through, input)[0] > 0);
}

/** What the victim's panel has written since this was called. */
async function listen(page) {
  await page.evaluate(() => {
    const context = document.querySelector("#victim").getContext("2d");
    const write = context.fillText.bind(context);
    window.written = new Set();
    context.fillText = (text, ...rest) => window.written.add(text) && write(text, ...rest);
  });
  return () => page.evaluate(() => [...window.written]);
}

test("a scikit-learn pipeline on raw data is copied and drawn with no setting touched", async ({
  page,
}) => {
  const written = await listen(page);
  await drop(page, { "cars.onnx": await sample("sklearn-cars.onnx") });
  await press(page, "Attack it");
  await expect(page.locator("#caption")).toContainText("how large the victim’s inputs are");
  expect(["equivalent", "same-labels"]).toContain((await finish(page)).outcome);
  await expect(page.getByRole("alert")).toBeHidden();
  expect((await written()).join()).toMatch(/x₂: 19\d\d to 20\d\d/);
  await press(page, "Slice");
  await finish(page);
  // An axis is numbered in kilograms or in years.
  expect((await written()).filter((text) => text > 900 && text < 2600).length).toBeGreaterThan(2);

  const table = await sample("sklearn-cars.csv");
  const rows = String(table).trim().split("\n").slice(1);
  const copy = await exported(page);
  for (const row of rows.map((line) => line.split(",").map(Number)))
    expect(labelOf(copy, row.slice(0, 3)), String(row)).toBe(row[3]);

  await drop(page, { "cars.csv": table });
  await expect(page.locator("#notice")).toContainText("120 rows");
  await finish(page);
  await expect(page.locator("#figures")).toContainText("120 of 120");
  expect(await written()).toContain("weight (kg)");
  await fromMore(page, "Settings");
  await expectNoViolation(page, "Settings with rows", "#settings");
  await press(page, "Remove the rows");
  await press(page, "Done");
  await finish(page);
  await expect(page.locator("#figures")).not.toContainText("rows");
});

test("a model and its rows can be dropped together, and rows that do not fit are refused", async ({
  page,
}) => {
  const [model, rows] = await Promise.all(
    ["onnx", "csv"].map((end) => sample(`sklearn-cars.${end}`)),
  );
  await drop(page, { "wide.csv": "1,2,3,4,5\n" });
  await expect(page.getByRole("alert")).toContainText("wide.csv cannot be read");
  await drop(page, { "cars.csv": rows, "cars.onnx": model });
  await expect(page.getByRole("dialog")).toContainText("120 rows");
  await press(page, "Attack it");
  await finish(page);
  await expect(page.locator("#figures")).toContainText("120 of 120");
});

test("a victim far from zero is found again from its link, and a range belongs to its victim", async ({
  page,
}) => {
  // A corner near (170, 75), such as a height and a weight.
  const weight = [
    [0.1, 0.02],
    [-0.03, 0.1],
  ];
  const layers = [
    { weight, bias: [-18.5, -2.4] },
    { weight: [[1, -0.8]], bias: [-0.5] },
  ];
  await loadVictim(page, modelFile(layers));
  const result = await finish(page);
  expect(result.outcome).toBe("same-labels");
  await expect(await details(page)).toContainText("does not live round the origin");
  await page.reload();
  expect(await finish(page)).toEqual(result);

  await applySettings(page, { "Input range": "140:200, 40:110" });
  expect((await finish(page)).outcome).toBe("same-labels");
  await expect(await details(page)).toContainText("Nothing is claimed outside the range");
  await applySettings(page, { "Input range": "0:1, 0:1, 0:1" });
  await expect(page.getByRole("alert")).toContainText("does not fit 2 inputs");
  await press(page, "Randomize");
  await settled(page);
  await expect(page.locator("#range")).toHaveValue("");
});
