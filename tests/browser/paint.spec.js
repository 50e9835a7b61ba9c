import { readFile } from "node:fs/promises";
import { decodeLink } from "../../www/wasm/hardlabel.js";
import {
  button,
  details,
  drag,
  expect,
  finish,
  fromMore,
  picture,
  pixelOf,
  press,
  swipe,
  test,
} from "./page.js";

const status = (page) => page.locator("#training");
const shape = (page) => page.getByRole("textbox", { name: "Shape" });

/** The overlap, in percent, once training has ended. */
async function trained(page) {
  await expect(status(page)).toContainText("learnt your painting");
  return Number((await status(page).innerText()).match(/(\d+)%/)[1]);
}

test.beforeEach(({ page }) => press(page, "Draw"));

test("a stroke is learnt on release, copied, and attacked", async ({ page }) => {
  await expect(button(page, "Paint yes")).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator("#recovered-note")).toHaveText("follows your changes");
  const copy = await picture(page, "recovered");
  await drag(page, [
    [-2, 0],
    [2, 0],
  ]);
  expect(await trained(page)).toBeGreaterThanOrEqual(90);
  await expect.poll(() => picture(page, "recovered")).not.toBe(copy);

  await drag(page, [
    [0, -2],
    [0, 2],
  ]);
  await press(page, "Attack it");
  await expect(page.locator("#editor")).toBeHidden();
  await press(page, "Pause");
  for (const [point, answer] of [
    [[0, 1.5], "yes"],
    [[1.5, 0], "yes"],
    [[2, 2], "no"],
  ]) {
    await page.mouse.move(...(await pixelOf(page, point)));
    await expect(page.locator("#inside")).toContainText(`answer: ${answer}`);
  }
});

test("a typed letter is learnt, and its traced copy stands while the search goes on", async ({
  page,
}) => {
  await page.getByLabel("Type a letter").pressSequentially("xH");
  await expect(page.getByLabel("Type a letter")).toHaveValue("H");
  expect(await trained(page)).toBeGreaterThanOrEqual(90);
  await press(page, "Attack it");
  await page.evaluate(() => {
    const caption = document.getElementById("caption");
    window.told = [];
    new MutationObserver(() => window.told.push(caption.textContent)).observe(caption, {
      childList: true,
    });
  });
  expect((await finish(page)).outcome).toBe("same-labels");
  expect(await page.evaluate(() => window.told.join())).toContain("Here is the traced copy");
  await expect(page).toHaveURL(/#v1/);
  await expect(await details(page)).toContainText("wider");
  await press(page, "Search 8 times as long");
  await expect.poll(() => decodeLink(page.url()).settings.patience).toBe(8);
});

test("classes are painted by finger and keyboard, and Undo takes back a data set", async ({
  page,
}) => {
  const blank = await picture(page, "victim");
  await swipe(page, await pixelOf(page, [-2, 2]), await pixelOf(page, [2, 2]));
  await trained(page);
  await press(page, "Paint class 3");
  const canvas = page.locator("#victim");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Shift+ArrowLeft"])
    await canvas.press(key);
  await expect(shape(page)).toHaveValue(/-4$/);
  await trained(page);
  await canvas.blur();
  const painted = await picture(page, "victim");

  await press(page, "Circle");
  await expect(shape(page)).toHaveValue(/-1$/);
  await press(page, "Undo");
  await expect(shape(page)).toHaveValue(/-4$/);
  expect(await picture(page, "victim")).toBe(painted);
  for (const _ of [1, 2]) await press(page, "Undo");
  expect(await picture(page, "victim")).toBe(blank);
  await expect(button(page, "Undo")).toBeDisabled();
});

test("a brush lights no neuron, Ctrl+Z takes back a letter, and Export waits for training", async ({
  page,
}) => {
  // The faded victim's lines cross this row.
  for (let x = -3; x <= 3; x += 0.15) {
    await page.mouse.move(...(await pixelOf(page, [x, 0])));
    await page.evaluate(() => new Promise(requestAnimationFrame));
    expect(await page.locator("#demo").getAttribute("data-neuron")).toBeNull();
  }
  const letter = page.getByLabel("Type a letter");
  await letter.pressSequentially("I");
  await trained(page);
  await letter.press("Control+z");
  await expect(status(page)).toContainText("Nothing is painted");
  await expect(letter).toHaveValue("");

  // The trainer cannot start until Export has been pressed.
  let resolve;
  const pressed = new Promise((release) => {
    resolve = release;
  });
  await page.route("**/trainer*", (route) => pressed.then(() => route.continue()));
  await press(page, "Circle");
  await fromMore(page, "Export");
  const saving = Promise.all([page.waitForEvent("download"), press(page, "Victim as JSON")]);
  await expect(status(page)).toHaveText("Training…");
  await expect(button(page, "Victim as JSON")).toBeHidden();
  resolve();
  const { layers } = JSON.parse(await readFile(await (await saving)[0].path(), "utf8"));
  const widths = [2, ...layers.map(({ bias }) => bias.length)].join("-");
  expect(widths).not.toBe("2-2-1");
  await expect(page.locator("#shape")).toHaveValue(widths);
});
