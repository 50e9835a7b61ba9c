// The page itself, used as a visitor would.
/** @import { Browser, Page } from "@playwright/test" */
/** @import { Attack } from "../../../www/types.js" */
/** @import { Section } from "../index.js" */

import { existsSync, readFileSync } from "node:fs";
import { DEFAULT_SETTINGS } from "../../../www/victim/examples.js";
import { encodeLink } from "../../../www/wasm/hardlabel.js";
import "../../core.js";
import { launch } from "../rig.js";
import { heading, megabytes, row, seconds } from "../table.js";

/** The resident memory of the browser's largest tab. Only Linux tells. @param {Browser} browser @param {"VmHWM" | "VmRSS" | "RssFile"} field At its peak, now, or only its mapped files. */
export async function residentBytes(browser, field) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const tabs = processInfo.filter(({ type }) => type === "renderer");
  const files = tabs.map(({ id }) => `/proc/${id}/status`).filter(existsSync);
  const line = new RegExp(`${field}:\\s*(\\d+)`);
  const peaks = files.map((file) => Number(line.exec(readFileSync(file, "utf8"))?.[1]));
  return 1024 * Math.max(0, ...peaks);
}

/** @param {Page} page */
const frames = (page) =>
  page.evaluate(async () => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  });

/** Waits until no attack runs. @param {Page} page */
export async function idle(page) {
  await frames(page);
  await page.evaluate(async () => {
    while (!document.getElementById("cancel")?.hidden) {
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  });
}

/** Opens the link to a random victim, told at length and waiting at its start. @param {Browser} browser @param {string} address @param {string} shape @param {number} seed @param {Attack} [attack] */
export async function openVictim(browser, address, shape, seed, attack = "walk") {
  const victim = { random: { shape, seed, conditions: attack === "paper" } };
  const settings = { ...DEFAULT_SETTINGS, attack };
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  page.setDefaultTimeout(600_000);
  await page.goto(
    `${address}#${encodeLink({ victim, settings, position: 0, view: { paused: true } })}`,
  );
  await page.locator("#caption", { hasNotText: "Loading…" }).waitFor();
  return page;
}

/** @param {Browser} browser @param {string} address @param {string} shape */
async function visit(browser, address, shape) {
  const page = await openVictim(browser, address, "2-2-1", 1);
  await idle(page);
  await page.locator("#shape").fill(shape);
  const tasks = await page.evaluateHandle(() => {
    // Randomize then draws the same victim every time.
    Object.assign(crypto, { getRandomValues: (/** @type {Uint8Array} */ bytes) => bytes.fill(1) });
    const durations = [0];
    new PerformanceObserver((list) => {
      durations.push(...list.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });
    return durations;
  });
  const longest = async () => {
    // A heavy picture is painted when its worker ends, and that may start the next.
    do await page.waitForTimeout(300);
    while (page.workers().length);
    await frames(page);
    const milliseconds = await tasks.evaluate((durations) => Math.max(0, ...durations.splice(0)));
    return milliseconds ? seconds(milliseconds / 1000) : "under 50 ms";
  };
  const start = performance.now();
  await page.locator("#shape").press("Enter");
  await idle(page);
  const [time, running] = [seconds((performance.now() - start) / 1000), await longest()];
  // A refused shape would leave the first victim to be measured.
  const problem = page.locator("#problem-text");
  if (await problem.isVisible()) throw new Error(`${shape}: ${await problem.innerText()}`);
  await page.locator("#skip").click();
  const outcome = await page.locator("[data-outcome]").getAttribute("data-outcome");
  row(
    shape,
    `${outcome}`,
    time,
    running,
    await longest(),
    megabytes(await residentBytes(browser, "VmHWM")),
    megabytes(await residentBytes(browser, "RssFile")),
  );
}

/** @type {Section} */
export async function page(rig, { shapes = ["25120-4-1", "784-128-1"] }) {
  const tasks = ["Longest task while it runs", "Longest task for the result"];
  heading(
    "The walk in the page",
    "Victim",
    "Outcome",
    "Time",
    ...tasks,
    "Tab's memory",
    "Of that, Chromium's files",
  );
  for (const shape of shapes) {
    // A browser of its own, so that the peak is this victim's.
    const browser = await launch();
    await visit(browser, rig.address, shape).finally(() => browser.close());
  }
}
