// The guided path, chapter by chapter.

import {
  button,
  cutTexts,
  expect,
  expectNoViolation,
  linkTo,
  open,
  picture,
  press,
  test,
  untranslated,
} from "./page.js";

test.use({ start: "", reducedMotion: "reduce" });

const heading = (page) => page.locator(".path").getByRole("heading", { level: 2 });
const caption = (page) => page.locator("#caption");

/** Runs in the page: what is wrong with the slide as it stands. */
async function faults() {
  await new Promise(requestAnimationFrame);
  const found = [];
  if (document.documentElement.scrollWidth > innerWidth) found.push("sideways");
  if (innerWidth > 900 && document.querySelector(".path").offsetHeight > innerHeight + 1)
    found.push("longer than a slide");
  for (const part of document.querySelectorAll(
    ".prose > *, .further > a, #caption, .controls > *",
  )) {
    part.scrollIntoView({ block: "center" });
    const [{ left, right, top, bottom }] = part.getClientRects();
    const corners = [
      [left + 8, top + 6],
      [right - 8, bottom - 6],
    ];
    if (corners.some((corner) => !part.contains(document.elementFromPoint(...corner))))
      found.push(`covered: ${part.textContent}`);
  }
  const canvases = [...document.querySelectorAll(".bench canvas")];
  const isEmpty = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((alpha, index) => index % 4 === 3 && alpha > 200).length < 100;
  };
  if (!canvases.length || canvases.some(isEmpty)) found.push("empty picture");
  return found;
}

/** Uses each control of the chapter in turn, and stops for a look before the first and after each. */
async function tryChapter(page, look) {
  const controls = page.locator(".controls :is(button, input)");
  await expect(controls.first()).toBeVisible({ timeout: 45_000 });
  await expect(caption(page)).not.toHaveText(/…$/, { timeout: 45_000 });
  await look();
  const seen = () =>
    page
      .locator(".bench")
      .evaluate((bench) => bench.textContent + bench.querySelector("canvas").toDataURL());
  for (const control of await controls.all()) {
    const before = await seen();
    if (await control.evaluate(({ type }) => type !== "range")) await control.press("Enter");
    else
      await control.press(
        (await control.evaluate(({ value, max }) => value === max)) ? "Home" : "End",
      );
    await expect.poll(async () => (await seen()) !== before, { timeout: 45_000 }).toBe(true);
    await expect(caption(page)).not.toHaveText(/…$/, { timeout: 45_000 });
    await look();
  }
}

for (const [locale, colorScheme] of [
  ["en-GB", "light"],
  ["zh-CN", "dark"],
]) {
  test.describe(locale, () => {
    test.use({ locale, colorScheme });

    test("every chapter fits, works by keyboard, and uses no term before it is introduced", async ({
      page,
    }) => {
      test.setTimeout(240_000);
      const { default: terms } = await import(`../../text/${locale.slice(0, 2)}/term.json`, {
        with: { type: "json" },
      });
      let unknown = Object.keys(terms).flatMap((key) => key.match(/(?<=^term\.word-).*/) ?? []);
      const uses = (text) => (term) =>
        new RegExp(`(?<![a-z])(${terms[`term.word-${term}`]})(?![a-z])`, "i").test(text);
      await page.goto("./");
      await page.locator("#start").click();
      await expect(heading(page)).toBeVisible();
      const [stops, told] = [await page.locator(".path nav a").all(), new Map()];
      expect(stops.length).toBeGreaterThan(7);
      for (const [index, stop] of stops.entries()) {
        await expect(stop).toHaveAttribute("aria-current", "step");
        const title = await heading(page).innerText();
        const introduced = await page
          .locator(".new")
          .evaluateAll((all) => all.map(({ dataset }) => dataset.term));
        unknown = unknown.filter((term) => !introduced.includes(term));
        await tryChapter(page, async () => {
          for (const [width, height] of [
            [360, 640],
            [1366, 768],
          ]) {
            await page.setViewportSize({ width, height });
            await expect.soft
              .poll(() => page.evaluate(faults), {
                message: `${title}, ${width} wide`,
                timeout: 2000,
              })
              .toEqual([]);
            expect.soft(await cutTexts(page, ".prose, .controls, .ledger"), title).toEqual([]);
          }
          const [words, sentence] = [
            await page.locator(".slide").innerText(),
            await caption(page).innerText(),
          ];
          expect.soft(unknown.filter(uses(words.replace("Hard Label", ""))), title).toEqual([]);
          expect.soft(words, title).not.toMatch(/NaN|undefined/);
          if (locale === "zh-CN") expect.soft([words, sentence].filter(untranslated)).toEqual([]);
          expect.soft(told.get(sentence) ?? title, sentence).toBe(title);
          told.set(sentence, title);
        });
        await expect(page.locator("#caption[role=alert]")).toHaveCount(0);
        await expectNoViolation(page, title);
        if (index + 1 < stops.length) await page.locator(".turning button").last().click();
      }
      expect(unknown).toEqual(["stand-in"]);
    });
  });
}

test("released links land on their chapters, which turn like slides", async ({ page }) => {
  for (const [name, title] of Object.entries({
    explanation: "give away a secret",
    labels: "Twenty questions",
    patterns: "slant of a piece",
    limits: "five steps",
    walk: "The bends",
    papers: "What it costs",
    landscape: "folded sheet",
  })) {
    await page.goto(`./?read=${name}`);
    await expect(heading(page)).toContainText(title);
  }
  await page.keyboard.press("PageDown");
  await expect(page).toHaveURL(/\?read=halving$/);
  await expect(heading(page)).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await page.goBack();
  await expect(heading(page)).toContainText("Twenty questions");
  await press(page, "Next");
  await page.getByRole("link", { name: "Watch every step" }).click();
  await expect(page.locator("#shape")).toHaveValue("2-6-1");
  await page.goto("./?read=invitation");
  await expect(page.locator(".challenge")).toBeVisible();
});

test("the attacker finds the loan approver's weights, and plays its real questions", async ({
  page,
}) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto("./?read=why");
  const chart = page.locator(".bench canvas");
  const { width, height } = await chart.boundingBox();
  await chart.click({ position: { x: 0.9 * width, y: 0.9 * height } });
  await expect(caption(page)).toHaveText(
    /income of 10\d,\d+ and a debt of [34],\d+, the loan is approved/,
  );
  await press(page, "Let the attacker try");
  await expect(caption(page)).toContainText("closes in");
  await expect(page.locator(".ledger tbody td")).toHaveText([
    "1.00",
    "1.00",
    "−2.50",
    "−2.50",
    "−20.00",
    "−20.00",
  ]);
});

test("a term opens its meaning, and pointing at it lights the thing", async ({ page }) => {
  await open(page, linkTo("two-neurons", { place: { step: "boundary", beat: 1, share: 1 } }));
  const plain = await picture(page, "victim");
  await button(page, "boundary").hover();
  await expect.poll(() => picture(page, "victim")).not.toBe(plain);
  await button(page, "boundary").press("Enter");
  await expect(page.locator(".definition")).toContainText("where the answer changes");
  await page.locator("h1").click();
  await expect(page.locator(".definition")).toBeHidden();
  await expect.poll(() => picture(page, "victim")).toBe(plain);
});

test("a shape in a sentence opens its meaning, and stays on one line", async ({ page }) => {
  await open(page, linkTo("mystery", { place: { step: "result", beat: 0, share: 0 } }));
  const shape = button(page, "2-5-1");
  for (let width = 320; width < 420; width += 4) {
    await page.setViewportSize({ width, height: 640 });
    expect(await shape.evaluate((each) => each.getClientRects().length), `${width}`).toBe(1);
  }
  await shape.click();
  await expect(page.locator(".definition")).toContainText("number of inputs");
});

test("Chinese loads on demand, keeps the demo, says who made it, and reaches homework and figures", async ({
  page,
}) => {
  const fetched = [];
  page.on(
    "response",
    (response) => /\.js$/.test(response.url()) && fetched.push(response.text().catch(() => "")),
  );
  await open(page, linkTo("star"));
  expect((await Promise.all(fetched)).join()).not.toContain("目标模型");
  await press(page, "More");
  await page.getByLabel("Language").selectOption("zh");
  await expect(caption(page)).toContainText("结构是 2-6-1");
  await expect(page.getByRole("contentinfo")).toContainText("由语言模型翻译");
  expect(untranslated(await page.locator("#demo").innerText())).toBe(false);
  await press(page, "分享");
  await press(page, "保存图片");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "保存 SVG")]);
  expect(Buffer.concat(await (await download.createReadStream()).toArray()).toString()).toContain(
    "目标模型",
  );
  await page.goto("./?challenge=homework&seed=7");
  await expect(page.locator(".challenge")).toContainText("用十二个回答复制一个神经网络");
  await page.goto("./?lang=en");
  await expect(button(page, "Start")).toBeVisible();
});
