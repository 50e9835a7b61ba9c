import AxeBuilder from "@axe-core/playwright";
import { expect, openLab, press, settled, test } from "./page.js";

test("the walk races training on the demo's victim, and the figures add up", async ({ page }) => {
  const race = page.locator("#race");
  await openLab(page, "Why not just train a copy?");
  await press(race, "Start the race");
  await expect(race.getByRole("status")).toContainText("is over", { timeout: 200_000 });
  await race.getByText("Table", { exact: true }).click();
  const rows = (await race.locator("tbody tr").allInnerTexts()).map((row) => {
    const [queries, wrong] = row.match(/\d[\d,]*/g).map((text) => +text.replaceAll(",", ""));
    return { queries, wrong };
  });
  const [walk, train] = rows.slice(-2);
  expect(rows.length).toBeGreaterThan(8);
  await expect(race.locator(".plot .marker")).toHaveCount(rows.length);
  expect(walk.wrong).toBe(0);
  expect(train.queries).toBeLessThanOrEqual(walk.queries);
  expect(train.wrong).toBeGreaterThan(0);
  expect(train.wrong).toBeLessThan(rows[1].wrong / 5);
  const costs = await race.locator(".cost-keys li").allInnerTexts();
  const total = costs.reduce((sum, text) => sum + +text.replace(/\D/g, ""), 0);
  expect(total).toBe(walk.queries);
  await expect(race.locator(".finding")).toContainText("The walk is ahead at");
  expect((await new AxeBuilder({ page }).include("#race").analyze()).violations).toEqual([]);

  await press(race, "Start the race");
  await press(race, "Stop the race");
  await expect(race.getByRole("status")).toHaveText("Stopped.");
  await press(page, "Close");
  await press(page, "Randomize");
  await settled(page);
  await openLab(page, "Why not just train a copy?");
  await expect(race.locator(".plot")).toContainText("No race yet");
});
