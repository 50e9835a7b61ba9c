// How soon a small victim of each activation has its copy on screen.
/** @import { Page } from "@playwright/test" */
/** @import { Section } from "../index.js" */

import { ACTIVATIONS } from "../../../www/victim/activations.js";
import { launch } from "../rig.js";
import { heading, percentile, row, seconds, seedsUpTo } from "../table.js";
import { idle, openVictim } from "./page.js";

/** Presses Randomize and then Skip to result. Gives the seconds to the first copy drawn, and to the result. @param {Page} page @param {number} seed */
const timeRun = (page, seed) =>
  page.evaluate(async (seed) => {
    /** @param {string} id */
    const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
    const hasCopy = () => byId("recovered").ariaLabel?.includes("region of each label");
    const start = performance.now();
    /** @param {() => unknown} holds */
    const until = async (holds) => {
      while (!holds())
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      return (performance.now() - start) / 1000;
    };
    // Randomize then draws the same victim every time.
    Object.assign(crypto, {
      getRandomValues: (/** @type {Uint8Array} */ bytes) => bytes.fill(seed),
    });
    byId("randomize").click();
    await until(() => !hasCopy());
    byId("skip").click();
    const copy = await until(hasCopy);
    const { dataset } = byId("narration");
    return { copy, result: await until(() => dataset.outcome), outcome: dataset.outcome };
  }, seed);

/** @type {Section} */
export async function activations(rig, { shapes = ["2-4-1"], seeds = 9 }) {
  const times = ["First copy, median", "Slowest", "Result, median", "Slowest"];
  heading("From Randomize to the copy", "Victim", "Successes", ...times);
  const browser = await launch();
  for (const shape of shapes) {
    const page = await openVictim(browser, rig.address, shape, 1);
    for (const activation of ACTIVATIONS) {
      await page.locator(`#activation [value="${activation}"]`).check();
      await idle(page);
      // Each run then starts with a copy on screen, whose going shows that the next has opened.
      await page.locator("#skip").click();
      await page.locator("[data-outcome]").waitFor();
      const runs = [];
      for (const seed of seedsUpTo(seeds)) runs.push(await timeRun(page, seed));
      const good = runs.filter(({ outcome }) => outcome !== "partial" && outcome !== "failed");
      const cells = [runs.map(({ copy }) => copy), runs.map(({ result }) => result)].flatMap(
        (all) => [percentile(all, 0.5), Math.max(...all)].map(seconds),
      );
      row(`${shape}, ${activation}`, `${good.length} of ${seeds}`, ...cells);
    }
    await page.close();
  }
  await browser.close();
}
