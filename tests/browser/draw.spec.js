import { button, details, editLines, expect, finish, picture, press, swipe, test } from "./page.js";

const weights = (page) =>
  page.locator(".weights input").evaluateAll(async (boxes) => {
    await new Promise(requestAnimationFrame);
    return boxes.map((box) => Number(box.value));
  });

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

test.beforeEach(({ page }) => editLines(page));

test("the regions and the copy follow a dragged line, and Undo brings it back", async ({
  page,
}) => {
  const [before, drawn] = [await weights(page), await picture(page, "victim")];
  await expect(page.locator("#recovered-note")).toHaveText("follows your changes");
  const copy = await picture(page, "recovered");
  const { x, y } = await centreOf(button(page, "Move neuron 1"));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 30, y, { steps: 3 });
  expect(await picture(page, "victim")).not.toBe(drawn);
  await expect.poll(() => picture(page, "recovered")).not.toBe(copy);
  await page.mouse.up();
  const after = await weights(page);
  expect(after[2]).toBeGreaterThan(before[2]);
  expect(after.toSpliced(2, 1)).toEqual(before.toSpliced(2, 1));

  await press(page, "Undo");
  expect(await weights(page)).toEqual(before);
  expect(await picture(page, "victim")).toBe(drawn);
  await expect(button(page, "Undo")).toBeDisabled();
});

test("a finger turns a line", async ({ page }) => {
  const before = await weights(page);
  const { x, y } = await centreOf(button(page, "Turn neuron 1"));
  await swipe(page, [x, y], [x + 40, y]);
  await expect(button(page, "Undo")).toBeEnabled();
  const [a, b] = await weights(page);
  expect(b).toBeLessThan(before[1] - 0.2);
  expect(Math.hypot(a, b)).toBeCloseTo(Math.hypot(before[0], before[1]), 2);
});

test("a victim edited by keyboard is the one that is attacked", async ({ page }) => {
  const before = await weights(page);
  await button(page, "Move neuron 2").press("ArrowUp");
  expect((await weights(page))[5]).toBeLessThan(before[5]);
  await button(page, "Turn neuron 2").press("ArrowLeft");
  expect((await weights(page))[3]).toBeLessThan(before[3]);
  for (const [name, value] of [
    ["neuron 1, x₁", "2"],
    ["neuron 1, x₂", "-0.25"],
  ]) {
    await page.getByLabel(name).fill(value);
    await page.keyboard.press("Enter");
  }
  await press(page, "Attack it");
  expect((await finish(page)).outcome).toBe("equivalent");
  await details(page);
  await expect(page.getByRole("row", { name: "neuron 1 · x₂" }).locator("td").nth(1)).toHaveText(
    "−0.125000",
  );
});

test("an edit does not wipe what is being typed in the next box", async ({ page }) => {
  const next = page.getByLabel("neuron 1, x₂");
  await page.getByLabel("neuron 1, x₁").evaluate(
    async (box, next) => {
      Object.assign(box, { value: "2" }).dispatchEvent(new Event("change"));
      Object.assign(next, { value: "-0.25" }).focus();
      await new Promise(requestAnimationFrame);
    },
    await next.elementHandle(),
  );
  expect(await next.inputValue()).toBe("-0.25");
});

test("neurons can be added and removed", async ({ page }) => {
  const shape = page.getByRole("textbox", { name: "Shape" });
  await press(page, "Add a neuron");
  await expect(shape).toHaveValue("2-3-1");
  await button(page, "Remove neuron 1").dblclick();
  await expect(shape).toHaveValue("2-2-1");
  await press(page, "Remove neuron 1");
  await expect(shape).toHaveValue("2-1-1");
  await expect(button(page, "Remove neuron 1")).toBeDisabled();
});

test("a weight that is not a finite number is refused", async ({ page }) => {
  const drawn = await picture(page, "victim");
  for (const text of ["1e999", "NaN", ""]) {
    await page.getByLabel("neuron 2, bias").fill(text);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("alert")).toContainText(
      `(neuron 2, bias) must be a finite number, and “${text}”`,
    );
  }
  await page.getByLabel("neuron 2, bias").fill("1e308");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("overflow");
  expect(await picture(page, "victim")).toBe(drawn);
});

test("a decimal comma is read, and an ambiguous one is refused with both readings", async ({
  page,
}) => {
  const box = page.getByLabel("neuron 2, bias");
  await box.fill("1,5");
  await box.press("Enter");
  await expect(box).toHaveValue("1.5");
  await box.fill("1,500");
  await box.press("Enter");
  await expect(page.getByRole("alert")).toContainText("could mean 1.500 or 1500");
});

test("the paper's attack breaks visibly when a piece vanishes, and says which", async ({
  page,
}) => {
  await expect(page.locator("#recovered-note")).toHaveText("follows your changes");
  await page.getByLabel("output, h₂").fill("-0.9");
  await page.getByLabel("output, bias").fill("-0.8");
  await page.keyboard.press("Enter");
  await expect(page.locator("#recovered-note")).toHaveText("no copy");
  await expect(page.locator("#caption")).toContainText(/breaks here.*neuron 2/s);
  await press(page, "Boundary walk");
  await expect(page.locator("#recovered-note")).toHaveText("follows your changes");
});
