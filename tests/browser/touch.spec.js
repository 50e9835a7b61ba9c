import {
  button,
  drag,
  expect,
  finish,
  PHONE,
  picture,
  pixelOf,
  press,
  swipe,
  test,
} from "./page.js";

const own = (page) => page.locator("#own");

test("pointing shows the pattern, the score and the label, unless the victim is hidden", async ({
  page,
}) => {
  const [inside, diagram] = [page.locator("#inside"), () => picture(page, "victim-strip")];
  await page.mouse.move(...(await pixelOf(page, [-2.5, -2.5])));
  await expect(inside).toHaveText("pattern 00 secret score −1.90 answer: no");
  const allOff = await diagram();
  await page.mouse.move(...(await pixelOf(page, [3, -3])));
  await expect(inside).toHaveText(/pattern 10 secret score 2\.[78]\d answer: yes/);
  expect(await diagram()).not.toBe(allOff);

  await press(page, "Hide the victim");
  await page.mouse.click(...(await pixelOf(page, [3, -3], "attacker")));
  await expect(own(page)).toContainText("The answer was yes.");
  await expect(inside).toBeEmpty();
});

test("a click asks and a drag bisects, and the attack's count stays its own", async ({ page }) => {
  const result = await finish(page);
  await page.mouse.click(...(await pixelOf(page, [-2, -2])));
  await expect(own(page)).toHaveText("You asked 1 question. The answer was no.");
  await drag(
    page,
    [
      [-2, -2],
      [-1, -2],
    ],
    "attacker",
  );
  await expect(own(page)).toHaveText("You asked 3 questions. Both ends say no.");
  await drag(
    page,
    [
      [-2, -2],
      [2, 2],
    ],
    "attacker",
  );
  await expect(own(page)).toHaveText("You asked 19 questions. 14 halvings found the boundary.");
  await expect(button(page, "Reset view")).toBeHidden();
  expect(await finish(page)).toEqual(result);

  await press(page, "Clear your questions");
  const keys = ["Enter", ...Array(4).fill("ArrowRight"), "Shift+Enter"];
  for (const key of keys) await page.locator("#attacker").press(key);
  await expect(own(page)).toHaveText("You asked 17 questions. 14 halvings found the boundary.");
});

test("the plain wheel scrolls the page", async ({ page }) => {
  await page.mouse.move(...(await pixelOf(page, [0, 0])));
  await page.mouse.wheel(0, 100);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  await expect(button(page, "Reset view")).toBeHidden();
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test("a tap asks, a drag across bisects, and a swipe up scrolls", async ({ page }) => {
    await button(page, "Enlarge the attacker panel").tap();
    await expect(page.locator("#demo")).toHaveAttribute("data-lead", "attacker");
    const at = (point) => pixelOf(page, point, "attacker");
    await page.touchscreen.tap(...(await at([3, 0])));
    await expect(own(page)).toContainText("The answer was yes.");
    await swipe(page, await at([-2, 0]), await at([0, 0]), await at([3, 0]));
    await expect(own(page)).toContainText("You asked 17 questions.");
    await swipe(page, await at([0, -3]), await at([0, 0]), await at([0, 3]));
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
    await expect(own(page)).toContainText("You asked 17 questions.");
  });
});
