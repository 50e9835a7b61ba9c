// The page over time: its frames while a story plays, and its memory over many runs.
/** @import { Page } from "@playwright/test" */
/** @import { Section } from "../index.js" */

import { launch } from "../rig.js";
import { figure, heading, megabytes, percentile, row } from "../table.js";
import { idle, openVictim, residentBytes } from "./page.js";

const RUNS = 200;
const RUNS_PER_ROW = 40;
const TURNS = 300;
const FRAMES = [
  "Frames",
  "Median frame",
  "95th percentile",
  "Late frames",
  "Scripts, 95th percentile",
];

/** @param {Page} page @param {string} attack @param {string} shape @param {number} seed */
async function randomize(page, attack, shape, seed) {
  const button = page.locator(`#attack-${attack}[aria-pressed=false]`);
  if (await button.count()) await button.click();
  await idle(page);
  await page.evaluate((seed) => {
    const getRandomValues = (/** @type {Uint8Array} */ bytes) => bytes.fill(seed);
    Object.assign(crypto, { getRandomValues });
  }, seed);
  await page.locator("#shape").fill(shape);
  await page.locator("#shape").press("Enter");
  await idle(page);
}

/**
 * In the page: plays to the end, or turns the view for so many frames. For each frame, gives the
 * time since the last and the time in scripts.
 * @param {number} turns
 */
function play(turns) {
  const frames = { gaps: /** @type {number[]} */ ([]), work: /** @type {number[]} */ ([]) };
  const request = requestAnimationFrame;
  let [last, work] = [0, 0];
  window.requestAnimationFrame = (draw) =>
    request((now) => {
      const start = performance.now();
      draw(now);
      work += performance.now() - start;
    });
  return /** @type {Promise<typeof frames>} */ (
    new Promise((resolve) => {
      /** @param {number} now */
      const tick = (now) => {
        if (last) {
          frames.gaps.push(now - last);
          frames.work.push(work);
        }
        [last, work] = [now, 0];
        if (turns ? frames.gaps.length === turns : document.querySelector("[data-outcome]")) {
          return resolve(frames);
        }
        request(tick);
        const turn = new KeyboardEvent("keydown", { key: "ArrowLeft" });
        if (turns) document.getElementById("victim")?.dispatchEvent(turn);
      };
      request(tick);
    })
  );
}

/** @param {{ gaps: number[], work: number[] }} frames */
function summary({ gaps, work }) {
  const late = gaps.filter((gap) => gap > 25).length / gaps.length;
  const [median, slow, scripts] = [
    percentile(gaps, 0.5),
    percentile(gaps, 0.95),
    percentile(work, 0.95),
  ].map((time) => `${figure(time)} ms`);
  return [gaps.length, median, slow, `${figure(100 * late)}%`, scripts];
}

/** @type {Section} */
export async function turning(rig, { shapes = ["2-16-16-1", "3-8-1"] }) {
  heading("Turning the result", "Victim", ...FRAMES);
  const browser = await launch();
  try {
    for (const shape of shapes) {
      const page = await openVictim(browser, rig.address, shape, 1);
      await page.locator("#skip").click();
      await page.locator("[data-outcome]").waitFor({ state: "attached" });
      await page.locator("#views :nth-child(even):not([hidden])").click();
      // Until the map has tilted.
      await page.waitForTimeout(2000);
      row(shape, ...summary(await page.evaluate(play, TURNS)));
      await page.close();
    }
  } finally {
    await browser.close();
  }
}

/** @type {Section} */
export async function playback(rig, { shapes }) {
  const usual = ["paper 2-2-1", "paper 2-2-2-1", "walk 2-8-1", "walk 6-5-5-1", "walk 784-8-1"];
  heading("Playback", "Attack", "Victim", ...FRAMES);
  const browser = await launch();
  try {
    for (const story of shapes?.map((shape) => `walk ${shape}`) ?? usual) {
      const [attack, shape] = story.split(" ");
      const page = await openVictim(
        browser,
        rig.address,
        shape,
        1,
        attack === "paper" ? attack : "walk",
      );
      await idle(page);
      await page.locator("#open-more").click();
      await page.locator("#speed").selectOption("4");
      await page.locator("#play").click();
      const frames = await page.evaluate(play, 0);
      if (!frames.gaps.length) throw new Error(`${shape} has no story to play.`);
      row(attack, shape, ...summary(frames));
      await page.close();
    }
  } finally {
    await browser.close();
  }
}

/** @type {Section} */
export async function memory(rig, { shapes = ["2-2-1", "2-4-1", "8-3-1"] }) {
  const columns = ["JavaScript heap", "DOM nodes", "Listeners", "Workers", "Tab's memory"];
  heading("Runs in a row", "Runs", ...columns);
  const browser = await launch();
  try {
    const page = await openVictim(browser, rig.address, "2-2-1", 1);
    const session = await page.context().newCDPSession(page);
    for (let run = 1; run <= RUNS; run++) {
      const attack = Math.ceil(run / 10) % 2 ? "paper" : "walk";
      await randomize(page, attack, shapes[run % shapes.length], run);
      await page.locator("#skip").click();
      await page.locator("[data-outcome]").waitFor({ state: "attached" });
      if (run > 1 && run % RUNS_PER_ROW) continue;
      await session.send("HeapProfiler.collectGarbage");
      const { usedSize } = await session.send("Runtime.getHeapUsage");
      const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
      const resident = megabytes(await residentBytes(browser, "VmRSS"));
      row(run, megabytes(usedSize), nodes, jsEventListeners, page.workers().length, resident);
    }
  } finally {
    await browser.close();
  }
}
