// Every 2-D story, sentence by sentence, on the screens that people have.

import { EXAMPLES } from "../../www/examples.js";
import { expect, linkTo, open, test } from "./page.js";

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
