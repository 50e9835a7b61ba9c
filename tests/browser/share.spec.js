import { decodeLink } from "../../www/wasm/hardlabel.js";
import {
  applySettings,
  button,
  details,
  editLines,
  expect,
  exported,
  finish,
  fromMore,
  moment,
  open,
  pickExample,
  press,
  settled,
  shared,
  test,
  typeShape,
} from "./page.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function inNewTab(page, link) {
  const tab = await page.context().newPage();
  await open(tab, link);
  return tab;
}

test("a link restores the weights, the settings and the moment", async ({ page }) => {
  await editLines(page);
  await page.getByLabel("output, bias").fill("-1.7123456789012346");
  await press(page, "Attack it");
  await applySettings(page, { Precision: "1e-11", "Attack seed": "77" });
  await settled(page);
  await page.getByLabel("Timeline").fill("400");
  const before = await moment(page);

  const link = await shared(page);
  expect(link).toBe(page.url());
  const tab = await inNewTab(page, link);
  expect(await moment(tab)).toEqual(before);
  await expect(tab.locator("#precision")).toHaveValue("1e-11");
  await expect(tab.locator("#seed")).toHaveValue("77");
  expect(await finish(tab)).toEqual(await finish(page));
  expect(await exported(tab)).toEqual(await exported(page));
  await editLines(tab);
  await expect(tab.getByLabel("output, bias")).toHaveValue("-1.7123456789012346");
});

test("a large random victim travels as its seed", async ({ page }) => {
  await typeShape(page, "1000-2-1");
  await finish(page);
  const result = await moment(page);
  await shared(page);
  await page.getByRole("radio", { name: "This moment" }).check();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  expect(new URL(link).hash.length).toBeLessThan(120);
  expect(await moment(await inNewTab(page, link))).toEqual(result);
});

test("Share holds a weight that is still being typed, and a painting that is still being learnt", async ({
  page,
}) => {
  await editLines(page);
  await page.getByLabel("neuron 1, bias").fill("0.77");
  const typed = decodeLink(await shared(page));
  expect(typed.victim.layers[0].bias[0]).toBe(0.77);

  await press(page, "Paint");
  await page.getByLabel("Type a letter").fill("S");
  const link = await shared(page);
  await expect(page.locator("#training")).toContainText("learnt your painting");
  expect(decodeLink(link).victim).not.toEqual(typed.victim);
  expect(link).toBe(await shared(page));
});

test("a reload keeps hide, zoom, a pause at the start and the comparison", async ({ page }) => {
  await press(page, "Boundary walk");
  await settled(page);
  await page.getByLabel("Timeline").fill("0");
  await press(page, "Hide the victim");
  await page.locator("#recovered").press("+");
  await shared(page);
  const before = await moment(page);
  await page.reload();
  await settled(page);
  await expect(page.locator("#veil")).toBeVisible();
  await expect(button(page, "Play")).toBeVisible();
  expect(await moment(page)).toEqual(before);
  await finish(page);
  await expect((await details(page)).locator(".scores dt")).toHaveText([
    "Paper’s attack",
    "Boundary walk",
  ]);
});

test("Back closes a dialog, then takes back the attack, and a closed dialog leaves no entry", async ({
  page,
}) => {
  const walk = button(page, "Boundary walk");
  await walk.click();
  await settled(page);
  for (const [id, show] of Object.entries({
    sharing: () => press(page, "Share"),
    gallery: () => press(page, "Gallery"),
    settings: () => fromMore(page, "Settings"),
  })) {
    await show();
    await expect.poll(() => page.evaluate(() => history.state.depth)).toBe(1);
    await page.goBack();
    await expect(page.locator(`#${id}`)).toBeHidden();
    await expect(walk).toHaveAttribute("aria-pressed", "true");
  }
  await press(page, "Share");
  await press(page, "QR code");
  await page.locator("dialog.qr").getByRole("button", { name: "Close" }).click();
  await expect.poll(() => page.evaluate(() => history.state.depth)).toBe(0);
  await page.goBack();
  await expect(button(page, "Paper’s attack")).toHaveAttribute("aria-pressed", "true");

  // Nor does one that a reload closed cost a press of Back.
  await page.goForward();
  await expect(walk).toHaveAttribute("aria-pressed", "true");
  await settled(page);
  await shared(page);
  await page.reload();
  await settled(page);
  await page.goBack();
  await expect(button(page, "Paper’s attack")).toHaveAttribute("aria-pressed", "true");
});

test("Back and a reload keep a cancelled run, the visitor's questions and the speed", async ({
  page,
}) => {
  await press(page, "More");
  await page.getByLabel("Speed").selectOption("2");
  await page.keyboard.press("Escape");
  await page.locator("#victim").press("Enter");
  await expect(page.locator("#own")).toContainText("1 question");
  await typeShape(page, "32-16-16-16-1");
  await expect(page.locator("#work")).toContainText(/Attacking: [1-9]/);
  await press(page, "Cancel");
  await expect(button(page, "Run again")).toBeVisible();
  const words = () => page.locator("#caption, #attacker-note").allTextContents();
  const cancelled = await words();
  for (const move of ["goForward", "reload"]) {
    await page.goBack();
    await expect(page.locator("#own")).toContainText("1 question");
    await page.goForward();
    if (move === "reload") await page.reload();
    await expect(button(page, "Run again")).toBeVisible();
    await expect.poll(words).toEqual(cancelled);
  }
  await expect(page.locator("#speed")).toHaveValue("2");
  await page.goBack();
  await expect(page.locator("#own")).toContainText("1 question");
});

test("a playing story leaves the address alone, and a pause writes its place", async ({ page }) => {
  await press(page, "Play");
  const [address, slider] = [await page.evaluate(() => location.href), page.getByLabel("Timeline")];
  await expect.poll(async () => Number(await slider.inputValue())).toBeGreaterThan(25);
  expect(page.url()).toBe(address);
  await press(page, "Pause");
  await expect.poll(() => decodeLink(page.url()).view.place).toBeDefined();
});

test("the browser's Back returns to the previous victim and moment, a drawn one too", async ({
  page,
}) => {
  await page.getByLabel("Timeline").fill("400");
  const first = await moment(page);
  await editLines(page);
  await page.getByLabel("neuron 1, bias").fill("0.77");
  await page.keyboard.press("Enter");
  await typeShape(page, "2-3-1");
  await expect(page.locator("#editor")).toBeHidden();
  await pickExample(page, "A straight line");
  const shape = page.getByRole("textbox", { name: "Shape" });
  await expect(shape).toHaveValue("2-1");

  await page.goBack();
  await expect(shape).toHaveValue("2-3-1");
  await page.goBack();
  await expect(page.getByLabel("neuron 1, bias")).toBeVisible();
  await expect(page.getByLabel("neuron 1, bias")).toHaveValue("0.77");
  await page.goBack();
  await expect(page.locator("#editor")).toBeHidden();
  await settled(page);
  await page.mouse.move(0, 0);
  expect(await moment(page)).toEqual(first);
  await page.goForward();
  await expect(page.getByLabel("neuron 1, bias")).toBeVisible();
});

test("the story plays on in a browser that refuses to rewrite its address", async ({ page }) => {
  await page.evaluate(() => {
    window.refusals = 0;
    history.replaceState = () => {
      window.refusals++;
      throw new DOMException("Too many", "SecurityError");
    };
  });
  await press(page, "Play");
  await expect.poll(() => page.evaluate(() => window.refusals)).toBeGreaterThan(1);
  const slider = page.getByLabel("Timeline");
  await expect(slider).not.toHaveValue(await slider.inputValue());
  await press(page, "Pause");
  const stale = page.url();
  await page.evaluate(() => delete history.replaceState);
  await expect(page).not.toHaveURL(stale);
});
