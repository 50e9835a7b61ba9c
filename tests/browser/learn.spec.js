import AxeBuilder from "@axe-core/playwright";
import { expect, press, settled, test } from "./page.js";

// The demo then waits where it is put.
test.use({ reducedMotion: "reduce" });

const goTo = (page, name) =>
  page.getByRole("navigation", { name: "Below the demo" }).getByRole("button", { name }).click();

const pixels = (canvas) => canvas.evaluate((element) => element.toDataURL());

/** How many canvases have solid strokes on them, beyond the names of the axes. */
const countPainted = (canvases) =>
  canvases.filter((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((alpha, index) => index % 4 === 3 && alpha > 60).length > 500;
  }).length;

test("the explanation loads late, is illustrated, and its figures respond", async ({ page }) => {
  const text = page.locator("#explanation");
  await expect(text.locator("canvas")).toHaveCount(0);
  await page.mouse.move(5, 5);
  await page.mouse.wheel(0, 400);
  await expect(text.locator("canvas")).toHaveCount(20);
  for (const section of await text.locator("[data-read]").all()) {
    await section.scrollIntoViewIfNeeded();
    await expect(section.locator("input:disabled")).toHaveCount(0);
  }
  await expect.poll(() => text.locator("canvas").evaluateAll(countPainted)).toBe(20);
  await expect(text.locator(".trouble")).toHaveCount(0);
  expect(
    await text
      .locator("math")
      .first()
      .evaluate((m) => m instanceof MathMLElement),
  ).toBe(true);

  await text.getByLabel("Halvings").fill("40");
  await expect(page.locator("#bisection")).toContainText("a gap of 5.4×10⁻¹²");

  const [pattern, point] = [page.locator("#pattern"), page.locator("#pattern canvas")];
  const formula = async () => (await pattern.locator("math").textContent()).replace(/\s/g, "");
  expect(await formula()).toBe("f(x)=1.20x1−0.20x2−1.40");
  await point.click({ position: { x: 30, y: 340 } });
  await expect(pattern).toContainText("Neuron 1 is off, neuron 2 is off. It has no piece.");
  expect(await formula()).toBe("f(x)=0.00x1+0.00x2−1.90");
  for (let step = 0; step < 12; step++) await point.press("ArrowUp");
  await expect(pattern).toContainText("Neuron 1 is off, neuron 2 is on.");

  const twins = page.locator("#twins");
  const both = () =>
    Promise.all([".map", ".hills"].map((half) => pixels(twins.locator(`${half} canvas`))));
  const before = await both();
  await twins.getByRole("slider").fill("0.5");
  await expect(twins.locator("math")).toContainText("2.75");
  await expect(twins).toContainText("out to ±1000: none");
  expect((await both()).filter((after) => before.includes(after))).toEqual([]);

  await goTo(page, "Experiments");
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .include("#below")
      .analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map((n) => `${id} ${n.target}`))).toEqual(
      [],
    );
  }

  await page.setViewportSize({ width: 390, height: 844 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("an anchor opens its section, and every figure of a run plays or turns by drag and by key", async ({
  page,
}) => {
  await page.goto("./?read=three-inputs");
  const section = page.locator("[data-read=three-inputs]");
  await expect(section.getByRole("heading")).toBeFocused();
  await expect(section.getByRole("heading")).toBeInViewport();
  expect(page.url()).not.toContain("read=");
  await expect(section.locator(".anchor")).toHaveAttribute("href", /\?read=three-inputs$/);

  for (const figure of await page.locator("#explanation :is([data-panel], #hills)").all()) {
    const [canvas, slider] = [figure.locator("canvas"), figure.getByRole("slider")];
    await canvas.scrollIntoViewIfNeeded();
    await slider.fill("1");
    const seen = [await pixels(canvas)];
    for (const key of ["Home", "PageUp", "PageUp"]) await slider.press(key);
    seen.push(await pixels(canvas));
    await slider.press("End");
    await canvas.dragTo(canvas, {
      sourcePosition: { x: 120, y: 60 },
      targetPosition: { x: 20, y: 60 },
    });
    seen.push(await pixels(canvas));
    const name = await canvas.getAttribute("aria-label");
    expect(
      seen.map((picture) => picture === seen[0]),
      name,
    ).toEqual([true, false, false]);
  }
  const gem = section.locator("canvas");
  const still = await pixels(gem);
  await gem.press("ArrowLeft");
  expect(await pixels(gem)).not.toBe(still);
});

test("every Try it opens its step in the demo, and leads back", async ({ page }) => {
  test.slow();
  await press(page, "How it works ↓");
  const tries = page.locator("#explanation .try");
  await expect(tries.first()).toBeVisible();
  for (const each of await tries.all()) {
    const step = await each.evaluate((element) => element.closest("[data-step]").dataset.step);
    await each.press("Enter");
    await settled(page);
    await expect(page.locator("#caption")).toBeInViewport();
    if (step === "result") await expect(page.locator("[data-outcome]")).toBeVisible();
    else await expect(page.locator("#rail [aria-current]")).toHaveAttribute("value", step);
    await press(page, "Read on ↓");
    await expect(each).toBeFocused();
  }
  await press(page, "Try it: see it fail");
  await expect(page.locator("[data-outcome]")).toHaveAttribute("data-outcome", /failed|partial/);
});

test("a section that loads slowly neither holds up one above it nor moves the page later", async ({
  page,
}) => {
  let arrive;
  const arrival = new Promise((resolve) => {
    arrive = resolve;
  });
  await page.route("**/invitation*.js", (route) => arrival.then(() => route.continue()));
  await press(page, "How it works ↓");
  await expect(page.locator("#explanation > summary")).toBeFocused();

  await goTo(page, "The challenge");
  await page.locator("#explanation .try").first().press("Enter");
  arrive();
  await expect(page.locator("#invitation a").first()).toBeAttached();
  await settled(page);
  await expect(page.locator("#caption")).toBeInViewport();
  await expect(page.locator("#play")).toBeFocused();
});
