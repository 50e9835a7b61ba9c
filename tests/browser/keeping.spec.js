// The visitor's own victims, and all else that the browser keeps.

import { readFileSync } from "node:fs";
import { decodeLink } from "../../www/wasm/hardlabel.js";
import {
  button,
  drop,
  editLines,
  expect,
  expectNoViolation,
  finish,
  load,
  loadVictim,
  modelFile,
  open,
  polygon,
  press,
  reachVictims,
  settled,
  test,
} from "./page.js";

const own = (page) => page.locator("#gallery .own .example");
const WIDE = modelFile([{ weight: [Array.from({ length: 2600 }, (_, at) => 1 + at)], bias: [1] }]);

/** Opens the Gallery until it lists these, since a victim is written a moment after it opens. */
async function expectKept(page, tiles) {
  await expect(async () => {
    await page.keyboard.press("Escape");
    await reachVictims(page);
    await press(page, "Gallery");
    await expect(own(page)).toHaveText(tiles, { timeout: 1000 });
  }).toPass({ timeout: 15_000 });
}

test("the Gallery keeps every victim until it is deleted, and a deletion can be undone", async ({
  page,
}) => {
  await page.evaluate(() => {
    navigator.storage.persist = async () => Object.assign(window, { isAsked: true });
  });
  await editLines(page);
  for (const bias of ["0.5", "0.77"]) {
    await page.getByLabel("neuron 1, bias").fill(bias);
    await page.keyboard.press("Enter");
  }
  // An empty easel does not take the drawing's place.
  for (const name of ["Paint", "Clear"]) await press(page, name);
  const tiles = ["Drawing2-2-1"];
  for (let inputs = 3; inputs < 12; inputs++) {
    await load(page, modelFile([{ weight: [Array(inputs).fill(1)], bias: [1] }]), "a.json");
    await expect(page.locator("#shape")).toHaveValue(`${inputs}-1`);
    tiles.unshift(`ƒa.json${inputs}-1`);
    // The next one then gets the same entry of the history.
    if (inputs === 5) await page.goBack();
  }
  await expectKept(page, tiles);
  expect(await page.evaluate(() => window.isAsked)).toBe(true);

  await page.getByRole("button", { name: /^Delete a.json, 11-1/ }).dblclick();
  await expect(own(page)).toHaveText(tiles.slice(1));
  await expectNoViolation(page, "own victims", "#gallery section");
  await page.getByRole("button", { name: /^Undo/ }).click();
  await page.getByRole("button", { name: /^Delete a.json, 10-1/ }).click();
  await expect(own(page)).toHaveCount(9);
  await page.reload();
  await expectKept(page, tiles.toSpliced(1, 1));
  await own(page).last().click();
  await expect(page.locator("#shape")).toHaveValue("2-2-1");
  expect(decodeLink(page.url()).victim.layers[0].bias[0]).toBe(0.77);
});

test("a large model and rows of data survive a reload, and move to another browser as one file", async ({
  page,
  browser,
}) => {
  await loadVictim(page, WIDE);
  await expect(page).toHaveURL(/folder\/$/);
  await press(page, "Share");
  await expect(button(page, "Save the victim as a file")).toBeVisible();
  await loadVictim(page, modelFile(polygon(3)));
  await drop(page, { "rows.csv": "0.5,1\n-2,2.5\n3,-3\n-1,-1\n" });
  const tiles = ["ƒvictim.json2-3-1, 4 rows", "ƒvictim.json2600-1"];
  await expectKept(page, tiles);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page, "Save all yours as one file"),
  ]);
  const saved = readFileSync(await download.path(), "utf8");
  await page.reload();
  await settled(page);
  await finish(page);
  await expect(page.locator("#figures")).toContainText("4 of 4");
  await press(page, "Share");
  await expect(page.locator("#sharing")).toContainText("The link leaves out your 4 rows");
  await page.goBack();
  await page.goBack();
  await expect(page.locator("#shape")).toHaveValue("2600-1");
  await page.reload();
  await expect(page.locator("#shape")).toHaveValue("2600-1");

  const other = await (await browser.newContext()).newPage();
  await open(other, page.url());
  await load(other, saved.slice(0, -20), "cut.json");
  await expect(other.getByRole("alert")).toContainText("cut short");
  for (const text of [saved, saved, readFileSync("tests/samples/victims-1.json", "utf8")]) {
    await load(other, text, "all.json");
    await expect(other.locator("#notice")).toContainText("The Gallery now has");
  }
  await expectKept(other, ["Drawing2-2-1", "ƒline.json2-1, 3 rows", ...tiles]);
  await own(other).nth(2).click();
  await expect(other.locator("#shape")).toHaveValue("2-3-1");
  await finish(other);
  await expect(other.locator("#figures")).toContainText("4 of 4");
  await other.context().close();
});

test("a browser that keeps nothing says so, and loses nothing else", async ({ page }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Blocked", "SecurityError");
    };
  });
  await page.reload();
  await settled(page);
  await loadVictim(page, WIDE);
  await expect(page.locator("#notice")).toContainText("could not keep your victim");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("victim.json is too large for a link");
  await expect(button(page, "Choose the file")).toBeVisible();
  await settled(page);
  await reachVictims(page);
  await press(page, "Gallery");
  await expect(page.locator("#gallery .example").first()).toBeVisible();
});

test("the victims, games and theme that release 0.1.0 stored open whole", async ({ page }) => {
  const stored = JSON.parse(readFileSync("tests/samples/browser-storage-1.json", "utf8"));
  const [victims, { games }] = ["victims", "challenge"].map((key) =>
    JSON.parse(stored[`hardlabel-${key}`]),
  );
  const damaged = { name: "cut.json", link: victims[0].link.slice(0, 40) };
  stored["hardlabel-victims"] = JSON.stringify([damaged, ...victims]);
  await page.evaluate((stored) => Object.assign(localStorage, stored), stored);
  for (const [index, { link }] of victims.entries()) {
    await page.reload();
    await expectKept(page, ["victim.json2-5-1", "Drawing2-2-1"]);
    await own(page).nth(index).click();
    const { victim, view } = decodeLink(link);
    await expect
      .poll(() => decodeLink(page.url()))
      .toMatchObject({ victim, view: { frame: view.frame } });
  }
  expect(await page.evaluate(() => JSON.parse(localStorage["hardlabel-victims"]))).toEqual([
    damaged,
  ]);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");

  for (const [address, left] of [
    ["?challenge=point", "15"],
    [`?challenge${games[0][0]}`, "299"],
  ]) {
    await page.goto(`./${address}`);
    await expect(page.locator(".budget b")).toHaveText(left);
  }
  // The fragment that the address has now is a challenge by itself, and the same game.
  await page.goto(`./${new URL(page.url()).hash}`);
  await expect(page.locator(".budget b")).toHaveText("299");
});
