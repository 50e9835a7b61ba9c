import { button, expect, finish, fromMore, pickExample, press, test } from "./page.js";

const place = async (page) => {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  return Number(await page.getByRole("slider", { name: "Timeline" }).inputValue());
};

test("slide keys step both ways, but not from a field or a panel", async ({ page }) => {
  await page.keyboard.press("ArrowRight");
  await expect(button(page, "Play")).toBeVisible();
  const start = await place(page);
  for (const [on, back] of [
    ["ArrowRight", "ArrowLeft"],
    ["Space", "Shift+Space"],
    ["PageDown", "PageUp"],
  ]) {
    await page.keyboard.press(on);
    expect(await place(page), on).toBeGreaterThan(start);
    await page.keyboard.press(back);
    expect(await place(page), back).toBe(start);
  }
  expect(await page.evaluate(() => scrollY)).toBe(0);
  await page.getByLabel("Timeline").press("PageDown");
  expect(await place(page)).toBeGreaterThan(start);
  await page.keyboard.press("PageUp");

  await page.getByRole("textbox", { name: "Shape" }).press("Space");
  await page.locator("#victim").press("ArrowRight");
  await expect(button(page, "Reset view")).toBeVisible();
  await button(page, "Reset view").press("Space");
  await expect(button(page, "Reset view")).toBeHidden();
  expect(await place(page)).toBe(start);
});

test("full screen has large type and sharp panels", async ({ page }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await finish(page);
  const typeSize = () =>
    page
      .locator("#caption")
      .evaluate(
        (text) =>
          (parseFloat(getComputedStyle(text).fontSize) * text.getBoundingClientRect().width) /
          text.offsetWidth,
      );
  const usual = await typeSize();
  await fromMore(page, "Full screen");
  await expect.poll(() => page.evaluate(() => Boolean(document.fullscreenElement))).toBe(true);
  expect(await typeSize()).toBeGreaterThan(1.7 * usual);
  await expect(button(page, "Skip to result")).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("ArrowUp");
  await expect(page.locator("[data-outcome]")).toHaveCount(0);

  const { width } = await page.locator("#victim").boundingBox();
  const pixels = await page.locator("#victim").evaluate((canvas) => canvas.width);
  expect(Math.abs(pixels - width)).toBeLessThan(2);

  await page.keyboard.press("Escape");
  await expect.poll(typeSize).toBeCloseTo(usual, 1);
});

test("in full screen the digit pad inks where the pointer is, and keeps its digit", async ({
  page,
}) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await pickExample(page, "0 vs 1");
  await finish(page);
  await fromMore(page, "Full screen");
  const pad = page.locator(".pad .ink");
  await expect
    .poll(
      async () => (await pad.boundingBox()).width / (await pad.evaluate((ink) => ink.offsetWidth)),
    )
    .toBeGreaterThan(1.6);
  const { x, y, width } = await pad.boundingBox();
  await page.mouse.click(x + 0.4 * width, y + 0.4 * width);
  const inkAt = (share) =>
    pad.evaluate(
      (ink, at) => ink.getContext("2d").getImageData(at * ink.width, at * ink.height, 1, 1).data[3],
      share,
    );
  expect([await inkAt(0.4), await inkAt(0.68)]).toEqual([255, 0]);
  await press(page, "Back");
  await expect(pad).toBeHidden();
  await press(page, "Step");
  expect(await inkAt(0.4)).toBe(255);
});
