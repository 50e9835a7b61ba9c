// Every 2-D story, sentence by sentence, on the screens that people have.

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
} from "./page.js";

const SCREENS = [
  [360, 640],
  [390, 664],
  [768, 1024],
  [1366, 700],
];
const PLANE = EXAMPLES.filter(({ name }) => /, 2-/.test(name)).map(({ id }) => id);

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
  if (large.height < 190 || box(".words").top - large.bottom > 24) found.push("large panel");
  const controls = [...document.querySelectorAll("#demo :is(button, #scrub):not(.nodes *)")];
  for (const control of innerWidth <= 600 ? controls : []) {
    const { width, height } = control.getBoundingClientRect();
    if (width && Math.min(width, height) < 44)
      found.push(`small ${control.id || control.textContent}`);
  }
  if (!isInView(box("#share"))) found.push("Share");
  return found.map((fault) => `${fault}: ${caption.textContent}`);
}

/** Runs in the page: steps to the result. */
async function stepThrough(faults) {
  const found = [];
  for (let steps = 0; steps < 80; steps++) {
    await new Promise(requestAnimationFrame);
    found.push(...faults());
    if (document.querySelector("[data-outcome]")) return steps > 3 ? found : ["no story"];
    document.getElementById("step").click();
  }
  return ["no result"];
}

test.use({ start: "./", reducedMotion: "reduce" });

test("no caption is covered or cut", async ({ page }) => {
  test.slow();
  const check = await page.evaluateHandle(`(${faults})`);
  for (const id of ["", ...PLANE]) {
    if (id) await open(page, linkTo(id));
    for (const [width, height] of SCREENS) {
      await page.setViewportSize({ width, height });
      await page.getByLabel("Timeline").fill("0");
      expect
        .soft(await page.evaluate(stepThrough, check), `${id} at ${width}×${height}`)
        .toEqual([]);
    }
  }
});

const random = (shape, attack) => ({
  source: { random: { shape, seed: 1, conditions: attack === "paper" } },
  settings: { ...exampleNamed("heart").settings, attack },
});

test("on a small laptop, no name, count or table is cut or covered", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await button(page, "See how it works").press("Enter");
  await expect(page.locator("#play")).toBeFocused();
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
