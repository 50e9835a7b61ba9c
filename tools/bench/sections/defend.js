// Defend it, on the 2-4-1 victim that it opens with.
/** @import { Page } from "@playwright/test" */
/** @import { Section } from "../index.js" */

import { launch } from "../rig.js";
import { heading, percentile, row, seconds } from "../table.js";

const DEFENCES = [
  "Budget",
  "Watchdog",
  "Box",
  "Rounded inputs",
  "Refusals",
  "Coin tosses",
  "Wobble",
];
/** Of a dial's 15 stops. The curve has none of them, so neither measure finds a run done. */
const STOPS = [1, 3, 5, 7, 9, 13];

/** From an action until the page holds a selector, by the page's own clock. @param {Page} page @param {string} control @param {number | undefined} stop For a dial. @param {string} awaited */
const timed = (page, control, stop, awaited) =>
  page.locator(control).evaluate(
    async (/** @type {HTMLInputElement} */ element, { stop, awaited }) => {
      const start = performance.now();
      if (stop === undefined) element.click();
      else Object.assign(element, { valueAsNumber: stop }).dispatchEvent(new Event("input"));
      while (!document.querySelector(awaited)) await new Promise(requestAnimationFrame);
      return (performance.now() - start) / 1000;
    },
    { stop, awaited },
  );

/** @type {Section} */
export async function defend(rig) {
  const dial = ["Median after a turn of the dial", "Slowest"];
  heading("Defend it on 2-4-1, in Chromium", "Defence", ...dial, "Curve of eight points");
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    const atRest = '.sides[aria-busy="false"]';
    for (const name of DEFENCES) {
      await page.goto(`${rig.address}?defend&runs=`);
      // The curve may need the usual value too, so its run is ended at once.
      await page.getByRole("checkbox", { name }).evaluate((/** @type {HTMLElement} */ toggle) => {
        toggle.click();
        const dial = /** @type {HTMLInputElement} */ (
          document.querySelector(".chosen .dial input")
        );
        Object.assign(dial, { valueAsNumber: 11 }).dispatchEvent(new Event("input"));
      });
      await page.locator(atRest).waitFor();
      const times = [];
      for (const stop of STOPS) times.push(await timed(page, ".chosen .dial input", stop, atRest));
      const curve = await timed(page, ".chart .primary", undefined, '.chart [role="status"]:empty');
      const problem = await page.getByRole("alert").textContent();
      if (problem) throw new Error(`${name}: ${problem}`);
      row(name, seconds(percentile(times, 0.5)), seconds(Math.max(...times)), seconds(curve));
    }
  } finally {
    await browser.close();
  }
}
