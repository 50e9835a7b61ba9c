// Every story, sentence by sentence, in both languages and on the screens that people have.

import { EXAMPLES, exampleNamed } from "../../www/victim/examples.js";
import {
  button,
  cutTexts,
  details,
  expect,
  finish,
  fromMore,
  linkTo,
  open,
  PHONE,
  press,
  test,
  untranslated,
} from "./page.js";

const [SMALL, LAPTOP] = [
  [360, 640],
  [1366, 768],
];
const OTHERS = [
  [390, 664],
  [768, 1024],
  [1366, 700],
];

/** These have the sentences of the star. */
const RETOLD = ["ring", "heart", "twin-b", "xor", "spiral"];

/** Runs in the page. What is wrong with the screen as it stands. */
function faults() {
  const [found, box] = [[], (selector) => document.querySelector(selector).getBoundingClientRect()];
  const isInView = ({ left, top, right, bottom }) =>
    left >= 0 && top >= 0 && right <= innerWidth + 0.5 && bottom <= innerHeight + 0.5;
  const caption = document.getElementById("caption");
  const text = document.createRange();
  text.selectNodeContents(caption);
  for (const line of text.getClientRects()) {
    const ends = [line.left + 1, line.right - 1].map((x) =>
      document.elementFromPoint(x, line.top + line.height / 2),
    );
    if (!isInView(line) || ends.some((end) => !caption.contains(end))) found.push("caption");
  }
  if (!isInView(box(".transport"))) found.push("play bar");
  if (box(".words").bottom > box(".transport").top) found.push("formulas");
  if (document.documentElement.scrollWidth > innerWidth) found.push("sideways");
  const large = box(`.panel.${document.getElementById("demo").dataset.lead}`);
  // The opening has no large panel: it keeps all three in sight.
  const isFar = box(".words").top - large.bottom > 24 || large.height < 190;
  if (document.querySelector(".intro") ? large.height < 130 : isFar) found.push("large panel");
  for (const canvas of document.querySelectorAll(".stage > canvas:not([inert])"))
    if (/(nothing drawn|没有画任何东西)$/.test(canvas.ariaLabel)) found.push(`empty ${canvas.id}`);
  const controls = [...document.querySelectorAll("#demo :is(button, #scrub):not(.nodes *)")];
  for (const control of innerWidth <= 600 ? controls : []) {
    const { width, height } = control.getBoundingClientRect();
    if (width && Math.min(width, height) < 44)
      found.push(`small ${control.id || control.textContent}`);
  }
  if (!isInView(box("#share"))) found.push("Share");
  return found.map((fault) => `${fault}: ${caption.textContent}`);
}

/** Runs in the page: steps to the result, and gives the faults and each sentence. */
async function stepThrough(faults) {
  const [found, captions] = [[], []];
  const scrub = document.getElementById("scrub");
  Object.assign(scrub, { value: 0 }).dispatchEvent(new Event("input"));
  for (let steps = 0; steps < 80; steps++) {
    document.getElementById("step").click();
    await new Promise(requestAnimationFrame);
    found.push(...faults());
    captions.push(document.getElementById("caption").textContent);
    if (document.querySelector("[data-outcome]")) return { found, captions };
  }
  return { found: ["no result"], captions };
}

test.use({ start: "./", reducedMotion: "reduce" });

for (const locale of ["en-GB", "zh-CN"]) {
  test.describe(locale, () => {
    test.use({ locale, start: "" });

    test("no caption is covered, cut, repeated or untranslated, and no panel is empty", async ({
      page,
    }) => {
      test.setTimeout(300_000);
      await open(page, "./");
      const check = await page.evaluateHandle(`(${faults})`);
      for (const { id, shape } of [{ shape: "2-3-3-1" }, ...EXAMPLES]) {
        if (id) await open(page, linkTo(id), 120_000);
        await expect(page.locator("#shape")).toHaveValue(shape.replace("16×4", "16-16-16-16"));
        const others =
          locale === "en-GB" && !RETOLD.includes(id) && shape.startsWith("2-") ? OTHERS : [];
        for (const [width, height] of [SMALL, LAPTOP, ...others]) {
          await page.setViewportSize({ width, height });
          const { found, captions } = await page.evaluate(stepThrough, check);
          const repeated = captions.filter((caption, index) => caption === captions[index - 1]);
          const foreign = locale === "zh-CN" ? captions.filter(untranslated) : [];
          expect
            .soft([...found, ...repeated, ...foreign], `${id} at ${width}×${height}`)
            .toEqual([]);
          expect(captions.length).toBeGreaterThan(3);
        }
      }
    });
  });
}

const random = (shape, attack) => ({
  source: { random: { shape, seed: 1, conditions: attack === "paper" } },
  settings: { ...exampleNamed("heart").settings, attack },
});

test("on a small laptop, no name, count or table is cut or covered", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await open(page, linkTo("two-layers"));
  await finish(page);
  expect(await cutTexts(page, ".panel header")).toEqual([]);
  await press(page, "Worksheet");
  await page.locator("#worksheet nav").getByText("Biases").click();
  await expect(page.locator("#worksheet .system").first()).toBeVisible();
  expect(await cutTexts(page, "#worksheet .sideways")).toEqual([]);

  await open(page, linkTo(random("6-4-1", "walk")));
  await finish(page);
  const report = await details(page);
  const [picture, table] = [report.locator(".pairs canvas").last(), report.locator("table")];
  const { y, height } = await picture.boundingBox();
  expect(y + height).toBeLessThanOrEqual((await table.boundingBox()).y);

  await page.evaluate(() => {
    const { prototype } = CanvasRenderingContext2D;
    const { fillText } = prototype;
    window.written = [];
    prototype.fillText = function (...words) {
      if (this.canvas.id === "victim-strip") window.written.push(words[0]);
      fillText.apply(this, words);
    };
  });
  await page.goto(linkTo("mnist-digits-784-16-16-16-16-10"));
  await expect(page.locator("#shape")).toHaveValue("784-16-16-16-16-10");
  await expect(page.locator("#rail")).toContainText("Layer 4");
  expect(await cutTexts(page, "#shape, #rail, .masthead")).toEqual([]);
  await expect.poll(() => page.evaluate(() => window.written.join())).toContain("16,16,16,16");
  await page.setViewportSize({ width: 1000, height: 720 });
  await expect.poll(() => cutTexts(page, "#shape, #rail, .masthead")).toEqual([]);
});

test("on a phone, the ways on from a failure fit, and a setting's error shows", async ({
  page,
}) => {
  await page.setViewportSize(PHONE);
  await open(page, linkTo("missing-piece", { brief: true }));
  await finish(page);
  await expect(button(page, "Try the boundary walk")).toBeVisible();
  await expect(button(page, "Worksheet")).toBeVisible();
  expect(await cutTexts(page, "#onward")).toEqual([]);

  await fromMore(page, "Settings");
  await page.getByLabel("Precision", { exact: true }).fill("7");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("alert")).toContainText("must lie between");
  await page.getByRole("alert").click({ timeout: 5000 });
  await expect(page.locator("#settings")).toBeVisible();
  await press(page, "Done");
  await expect(page.getByRole("alert")).toBeVisible();
});
