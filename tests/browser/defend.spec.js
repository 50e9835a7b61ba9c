// Defend it. Small budgets keep most of these runs quick.

import { readFile } from "node:fs/promises";
import {
  button,
  cutTexts,
  expect,
  expectNoViolation,
  finish,
  fromMore,
  linkTo,
  loadVictim,
  open,
  press,
  test,
} from "./page.js";

test.use({ start: "" });

const atRest = (page) => expect(page.locator(".sides")).toHaveAttribute("aria-busy", "false");
const toggle = (page, name) => page.getByRole("checkbox", { name });
const runs = (page) => page.locator("details tbody tr");

/** How many pixels of the answers are strongly coloured, as changed ones and the lens are. */
const strongPixels = (page) =>
  page.locator(".side:first-child canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((alpha, index) => index % 4 === 3 && alpha > 200).length;
  });

test("a dial runs the attack again, and the plot travels as a link and as a file", async ({
  page,
  context,
}) => {
  await page.goto("./?defend&runs=");
  await expect(page.locator("#caption")).toContainText("With no defence");
  await expect(page.locator(".score strong")).toHaveText(["0%", "100%"]);
  const plain = await strongPixels(page);

  await toggle(page, "Budget").press("Space");
  await page.getByRole("slider", { name: "Budget" }).press("ArrowLeft");
  await expect(page.locator("#caption")).toContainText("used 50 of its 50 questions");
  await expect(page.locator("#lost")).toHaveText("95%");
  await expect(page.locator(".idea")).toContainText("busy customer");

  await toggle(page, "Box").check();
  await expect(page.locator("#caption")).toContainText("Together");
  expect(await strongPixels(page)).toBeGreaterThan(plain + 2000);
  await press(page, "Clear");
  await press(page, "Sweep the dial");
  await expect(runs(page)).toHaveCount(8);
  await expect(page.locator(".chart [role=status]")).toBeEmpty();
  await expectNoViolation(page, "a curve");

  const other = await context.newPage();
  await other.goto(page.url());
  await expect(runs(other)).toHaveCount(9);
  await expect(runs(other)).toContainText(await runs(page).allTextContents());
  await expect(other.locator("#caption")).toHaveText(await page.locator("#caption").innerText());
  await other.close();

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save as SVG")]);
  const file = await readFile(await download.path(), "utf8");
  expect(file).toContain("Box 0.03 to 100 + Budget 50");
  expect(file.match(/<polygon [^>]*fill="rgb/g)).toHaveLength(8 + 1);
  expect(file).not.toMatch(/var\(|NaN/);

  await page.getByRole("link", { name: "Watch the walk" }).click();
  await expect(page.locator("#victim-note")).toHaveText("clamp · budget");
});

test("the demo hands over its victim, and links with a defence that it cannot tell of", async ({
  page,
}) => {
  await open(page, linkTo("two-neurons"));
  await finish(page);
  await expect(button(page, "Defend it")).toBeVisible();
  await page.goto(linkTo("line", {}, { defences: { watchdog: 1 } }));
  await expect(page.locator("#caption")).toContainText("The watchdog stopped");
  await expect(page.locator("#chosen-victim")).toHaveValue("Your victim");

  await open(page, linkTo("two-neurons", {}, { maxQueries: 100 }));
  await fromMore(page, "Defend it");
  await expect(page.locator("#chosen-victim")).toHaveValue(/2-2-1/);
  await expect(page.locator("#caption")).toContainText("of its 100 questions");

  await page.goto("./?defend=weights&runs=grid:grid=1e9");
  await expect(page.getByRole("alert")).toContainText("must lie between");
});

test("a level is lost and won, and its homework fits one sheet", async ({ page }) => {
  await page.goto("./?defend=weights");
  const verdict = page.locator(".verdict");
  await expect(verdict).toContainText("the attacker gets too much");
  await toggle(page, "Rounded inputs").check();
  await expect(verdict).toHaveText(/^Not yet: honest users lose too much/);
  await page.getByRole("slider").fill("8");
  await expect(verdict).toContainText("Level won");
  await expect(page.locator("#agreement")).toHaveText(/^99\.9/);
  await expectNoViolation(page, "a level");
  await expect(page.getByRole("link", { name: "Next level" })).toHaveAttribute("href", /answers/);

  await page.getByRole("link", { name: "Homework" }).click();
  await expect(page.locator(".paper h3")).toHaveCount(3);
  await expectNoViolation(page, "the homework");
  expect(String(await page.pdf({ format: "Letter" })).match(/\/Type \/Page\b/g)).toHaveLength(1);
});

test.describe("on a phone, in Chinese and in the dark", () => {
  const viewport = { width: 360, height: 640 };
  test.use({ viewport, locale: "zh-CN", colorScheme: "dark", reducedMotion: "reduce" });

  test("the scores stay in view at the last switch, and a lens shows what is too fine", async ({
    page,
  }) => {
    await page.goto("./?defend&runs=");
    await atRest(page);
    const plain = await strongPixels(page);
    await toggle(page, "32 位运算").check();
    await expect(page.locator("#caption")).toContainText("用 32 位运算");
    expect(await strongPixels(page)).toBeGreaterThan(plain + 1500);
    await expect(page.locator("#agreement")).toBeInViewport();
    expect(await cutTexts(page, "header, .lead, .sides, .options, .finding, .buttons")).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await expectNoViolation(page, "a phone");
  });
});

test("a victim that no link can hold is not swapped for another", async ({ page }) => {
  await open(page, linkTo("two-neurons"));
  const layers = [{ weight: [Array(2600).fill(0.5)], bias: [1] }];
  await loadVictim(page, JSON.stringify({ format: "hardlabel/1", layers }));
  await fromMore(page, "Defend it");
  await expect(page.getByRole("alert")).toContainText("too large to take into Defend it");
  expect(page.url()).not.toContain("defend");
});
