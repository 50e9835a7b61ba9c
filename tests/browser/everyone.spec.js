import {
  button,
  details,
  expect,
  expectNoViolation,
  finish,
  fromMore,
  openLab,
  PHONE,
  pickExample,
  picture,
  press,
  settled,
  test,
} from "./page.js";

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds no violation in the ${colorScheme} theme`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await expectNoViolation(page, "a story");
    await openLab(page, "Experiments");
    await expectNoViolation(page, "the lab", ".lab");
    await press(page, "Close");
    await finish(page);
    await details(page);
    await fromMore(page, "Settings");
    await expectNoViolation(page, "the result and the settings", "#demo");
    await page.keyboard.press("Escape");
    await press(page, "Draw");
    await press(page, "More");
    await expectNoViolation(page, "painting and the More menu", "#demo");
    await page.keyboard.press("Escape");
    await page.locator("#editor .tabs button").last().click();
    await expectNoViolation(page, "lines and weights", "#demo");
    await pickExample(page, "0 vs 1");
    await finish(page);
    await expectNoViolation(page, "a wide run", "#demo");
  });
}

test("the theme's switch overrides the system, repaints the panels and is kept", async ({
  page,
}) => {
  await finish(page);
  const light = await picture(page, "victim");
  await press(page, "More");
  await page.getByLabel("Theme").selectOption("Dark");
  expect(await picture(page, "victim")).not.toBe(light);
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await page.emulateMedia({ colorScheme: "dark" });
  await press(page, "More");
  await page.getByLabel("Theme").selectOption("Light");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
});

test("a screen reader gets few captions while playing, and each one when stepping", async ({
  page,
}) => {
  await press(page, "More");
  await page.getByLabel("Speed").selectOption("4");
  await press(page, "Play");
  const changes = await page.evaluate(async () => {
    const counts = { caption: 0, spoken: 0 };
    await new Promise((enough) => {
      for (const id of Object.keys(counts)) {
        new MutationObserver(() => ++counts[id] === 5 && enough()).observe(
          document.getElementById(id),
          { childList: true },
        );
      }
    });
    return counts;
  });
  expect(changes.caption).toBe(5);
  expect(changes.spoken).toBeLessThanOrEqual(2);
  for (const name of ["Back", "Back", "Step"]) {
    await press(page, name);
    await settled(page);
    await expect(page.locator("#spoken")).toHaveText(await page.locator("#caption").innerText());
  }
  await expect(page.locator("#victim")).toHaveAccessibleName(/boundary/);
  await expect(page.locator("#attacker")).toHaveAccessibleName(/\d+ answered question/);
});

test("with reduced motion nothing plays unasked, and a sentence has one picture", async ({
  page,
}) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await press(page, "Randomize");
  await settled(page);
  await expect(button(page, "Play")).toBeVisible();
  await page.getByRole("button", { name: "Find the boundary" }).click();
  const first = await picture(page, "attacker");
  const scrub = page.getByRole("slider", { name: "Timeline" });
  const start = Number(await scrub.inputValue());
  await press(page, "Step");
  await expect.poll(async () => Number(await scrub.inputValue())).toBeGreaterThan(start);
  expect(await picture(page, "attacker")).toBe(first);
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test("touch works, and nothing scrolls sideways", async ({ page }) => {
    const expectFit = async (where) => {
      await settled(page);
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      expect(width, where).toBe(PHONE.width);
    };
    // The weights take the other panels' room until they are closed again.
    const weights = Array(2).fill("Weights and caveats");
    for (const name of ["Step", "Skip to result", ...weights, "Draw"]) {
      await button(page, name).tap();
      await expectFit(name);
    }
    for (const name of ["More", "Settings"]) {
      await button(page, name).tap();
      await expect(page.locator(":popover-open")).toBeInViewport({ ratio: 0.99 });
    }
    await page.keyboard.press("Escape");
    await pickExample(page, "0 vs 1");
    await finish(page);
    await expectFit("a wide result");
    await expectNoViolation(page, "a wide result", "#demo");
  });

  test("Tab reaches every control with a visible focus, and the neurons too", async ({ page }) => {
    await page.locator("#demo").focus();
    const reached = [];
    while (!reached.includes("Skip to result") && reached.length < 60) {
      await page.keyboard.press("Tab");
      const { name, isMarked } = await page.evaluate(() => {
        const control = document.activeElement;
        const { outlineStyle, opacity } = getComputedStyle(control.closest(".field") ?? control);
        const name = control.ariaLabel ?? (control.textContent || control.id);
        return { name, isMarked: outlineStyle !== "none" && opacity === "1" };
      });
      expect(isMarked, name).toBe(true);
      reached.push(name);
      if (name !== "Show the victim’s neuron 1") continue;
      await page.keyboard.press("ArrowRight");
      await expect(page.locator("#demo")).toHaveAttribute("data-neuron", "victim’s neuron 2");
    }
    const wanted = [
      "Randomize",
      "Draw",
      "More",
      "Share",
      "Hide the victim",
      "Enlarge the copy’s panel",
    ];
    wanted.push("Show the victim’s neuron 1", "Back", "Timeline", "Skip to result");
    expect(reached).toEqual(expect.arrayContaining(wanted));
  });
});
