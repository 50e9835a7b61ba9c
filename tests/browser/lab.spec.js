import { readFile } from "node:fs/promises";
import { button, expect, openLab, press, test } from "./page.js";

const rowOf = (page, victim, attack) =>
  page.getByRole("table", { name: victim, exact: true }).getByRole("row", { name: attack });

async function exportedRows(page, within = page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(within, "Export CSV"),
  ]);
  const [header, ...lines] = (await readFile(await download.path(), "utf8")).trim().split("\n");
  const cells = (line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/);
  const names = cells(header);
  return lines.map((line) => Object.fromEntries(cells(line).map((cell, i) => [names[i], cell])));
}

test("Reproduce the paper runs rows, shows a failure, exports and cancels", async ({ page }) => {
  const lab = page.locator("#reproduce");
  const run = async (victim, summary) => {
    await press(page, `Run ${victim}`);
    await expect(button(page, "Run all")).toBeEnabled();
    await expect(lab.getByRole("status")).toHaveText(`2 of 2 runs: ${summary}`);
  };
  await expect(lab.getByRole("table")).toHaveCount(0);
  await openLab(page, "Reproduce the paper");
  await expect(lab.getByRole("table")).toHaveCount(12);
  await expect(lab).toContainText("These victims are ours");
  await expect(rowOf(page, "512-2-1", "Published")).toContainText("789,000");

  // The seed is the page's only use of the browser's randomness.
  await page.evaluate(() => {
    crypto.getRandomValues = (bytes) => bytes.fill(1);
  });
  await run("512-2-1", "2 recovered, 0 not");
  await run("MNIST 0 vs 1", "2 recovered, 0 not");
  await page.context().route("**/2vs3-784-2-1.json", (route) => route.fulfill({ status: 404 }));
  await run("MNIST 2 vs 3", "0 recovered, 2 not");
  await expect(lab).toContainText(
    "Boundary walk: The example mnist-2vs3-784-2-1 could not be fetched",
  );

  const rows = await exportedRows(page);
  const outcomes = [...Array(4).fill("equivalent"), "error", "error"];
  expect(rows.map((row) => row.outcome)).toEqual(outcomes);
  for (const row of rows.slice(0, 4)) {
    expect(Number(row.queries)).toBeLessThan(2 ** row.published_log2_queries);
    expect(Number.parseFloat(row.max_parameter_error)).toBeLessThan(1e-6);
    expect(Number(row.seconds)).toBeGreaterThan(0);
    const shown = rowOf(page, row.victim, row.attack === "walk" ? "walk" : "Paper’s attack");
    await expect(shown).toContainText(Number(row.queries).toLocaleString("en-US"));
  }

  await page.setViewportSize({ width: 390, height: 844 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await press(page, "Run all");
  await expect(rowOf(page, "512-2-1", "walk")).toContainText("equivalent");
  await lab.getByRole("button", { name: "Cancel" }).click();
  await expect(lab.getByRole("status")).toContainText("Cancelled after");
  await expect(rowOf(page, "MNIST 8 vs 9", "walk")).toContainText("cancelled");
  await expect(rowOf(page, "MNIST 0 vs 1", "walk")).toContainText("equivalent");
  await expect.poll(() => page.workers().length).toBe(0);
  const all = await exportedRows(page);
  expect([all.length, all[23].outcome, all[23].queries]).toEqual([24, "cancelled", ""]);
});

test("experiments plot their runs, count failures, export and cancel", async ({ page }) => {
  await page.goto("./?read=experiments");
  await expect(button(page, "Experiments")).toHaveAttribute("aria-pressed", "true");
  expect(page.url()).not.toContain("read=");
  const run = async (id, summary) => {
    const card = page.locator(`#${id}`);
    await card.getByRole("button", { name: "Run" }).press("Enter");
    await expect(card.getByRole("status")).toContainText(summary, { timeout: 45_000 });
    return card;
  };
  await expect(page.locator("#experiments .stored")).toHaveCount(3);
  await expect(page.locator("#queries-against-neurons .plot svg > path.walk")).toHaveCount(15);
  await page.getByLabel("Victims for each point").selectOption("1");

  const neurons = await run("queries-against-neurons", "10 of 10 runs: 8 recovered, 2 not");
  await expect(neurons.locator(".plot .misses")).toHaveText(["1/1", "1/1"]);
  await expect(neurons.locator(".plot svg > circle")).toHaveCount(3);
  await expect(neurons.locator(".plot svg > path.walk")).toHaveCount(5);
  await expect(neurons.locator(".stored")).toHaveCount(0);
  await neurons.getByText("Table, and why").click();
  await expect(neurons.getByRole("listitem")).toContainText(["too large to finish"]);
  const rows = await exportedRows(page, neurons);
  expect(rows.filter((row) => row.outcome === "failed").map((row) => row.shape)).toEqual([
    "32-6-1",
    "32-8-1",
  ]);
  for (const row of rows.filter(({ outcome }) => outcome !== "failed")) {
    await expect(neurons.getByRole("table")).toContainText((+row.queries).toLocaleString("en-US"));
  }

  const precision = await run("error-against-precision", "12 of 12 runs");
  const slopes = (await precision.locator(".finding").textContent()).match(/\d\.\d\d/g);
  expect(slopes.map((slope) => Math.abs(slope - 1) < 0.25)).toEqual([true, true]);

  await page.setViewportSize({ width: 390, height: 844 });
  await page.getByLabel("Victims for each point").selectOption("30");
  const inputs = await run("queries-against-inputs", /^[1-9]\d* of 300 runs/);
  await page.keyboard.press("Enter");
  await expect(inputs.getByRole("status")).toContainText("Cancelled after");
  await expect.poll(() => page.workers().length).toBe(0);
  expect((await exportedRows(page, inputs)).at(-1).outcome).toBe("cancelled");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
