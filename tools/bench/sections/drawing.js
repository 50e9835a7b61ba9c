// How quickly the copy keeps up with a visitor who draws.
/** @import { Page } from "@playwright/test" */
/** @import { Section } from "../index.js" */

import { launch } from "../rig.js";
import { figure, heading, percentile, row, seconds, seedsUpTo } from "../table.js";
import { openVictim } from "./page.js";

/** @typedef {{ given: number, shown: number, holds: boolean }} Timing Of one copy. */

const DRAGGED = ["2-2-1", "2-4-1", "2-8-1"];
const LARGEST = ["2-16-1", "2-4-4-1", "2-6-6-1", "2-16-16-1", "2-16-16-16-1", "2-16-16-16-5"];
const DRAG_FRAMES = 120;

/** Notes, for each copy from now on, when its task was given and when it was drawn. @param {Page} page */
const timeCopies = (page) =>
  page.evaluateHandle(() => {
    /** @type {Timing[]} */
    const copies = [];
    const post = Worker.prototype.postMessage;
    /** @this {Worker} @param {any} message */
    Worker.prototype.postMessage = function (message) {
      const given = performance.now();
      /** @param {MessageEvent} event */
      const note = ({ data }) =>
        requestAnimationFrame(() =>
          setTimeout(() => copies.push({ given, shown: performance.now(), ...data.message })),
        );
      if (message.task.network) this.addEventListener("message", note, { once: true });
      post.call(this, message);
    };
    return copies;
  });

/** Opens Draw, and waits for the first copy. @param {Page} page */
async function openDraw(page) {
  const copies = await timeCopies(page);
  await page.locator("#draw").click();
  await page.waitForFunction((copies) => copies.length, copies);
  return copies;
}

/** Drags a line to and fro. For each move, the time until a copy of it or of a later one is drawn. @param {Page} page */
async function drag(page) {
  const copies = await openDraw(page);
  await page.getByRole("button", { name: "Lines and weights" }).click();
  // Handles may overlap, and the last lies on top.
  const handle = page.locator(".handle.move:visible").last();
  await handle.focus();
  await handle.hover({ timeout: 5000 });
  await page.mouse.down();
  const moves = await handle.evaluate(async (handle, frames) => {
    const [{ x, y }, moves] = [handle.getBoundingClientRect(), /** @type {number[]} */ ([])];
    for (let frame = 0; frame < frames; frame++) {
      await new Promise(requestAnimationFrame);
      const [clientX, clientY] = [x + 60 * Math.sin(frame / 9), y + 60 * Math.sin(frame / 13)];
      moves.push(performance.now());
      handle.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
    }
    return moves;
  }, DRAG_FRAMES);
  const last = moves[moves.length - 1];
  const isDone = (/** @type {{ copies: Timing[], last: number }} */ { copies, last }) =>
    copies.some(({ given }) => given >= last);
  await page.waitForFunction(isDone, { copies, last });
  const all = await copies.evaluate((all) => all.map(({ given, shown }) => ({ given, shown })));
  return moves.map((move) => (all.find(({ given }) => given >= move)?.shown ?? Infinity) - move);
}

/** @type {Section} */
export async function live(rig, { shapes, seeds = 5 }) {
  const browser = await launch();
  /** @template Value @param {string} shape @param {(page: Page) => Promise<Value>} use */
  const each = async (shape, use) => {
    const values = [];
    for (const seed of seedsUpTo(seeds)) {
      const page = await openVictim(browser, rig.address, shape, seed);
      values.push(await use(page).finally(() => page.close()));
    }
    return values;
  };
  try {
    heading("The copy under a drag", "Shape", "Median", "95th percentile");
    for (const shape of shapes ?? DRAGGED) {
      const waits = (await each(shape, drag)).flat();
      row(shape, ...[0.5, 0.95].map((share) => `${figure(percentile(waits, share))} ms`));
    }
    heading("The first copy", "Shape", "Copied", "Median", "Slowest");
    for (const shape of shapes ?? LARGEST) {
      const firsts = await each(shape, async (page) =>
        (await openDraw(page)).evaluate(([{ given, shown, holds }]) => ({
          holds,
          time: shown - given,
        })),
      );
      const times = firsts.map(({ time }) => time / 1000);
      const copied = `${firsts.filter(({ holds }) => holds).length} of ${seeds}`;
      row(shape, copied, ...[0.5, 1].map((share) => seconds(percentile(times, share))));
    }
  } finally {
    await browser.close();
  }
}

/** @type {Section} */
export async function letters(rig) {
  heading("Typed capitals", "Letter", "Victim", "Overlap", "Training", "Copy", "Outcome", "Link");
  const browser = await launch();
  try {
    const page = await openVictim(browser, rig.address, "2-2-1", 1);
    const copies = await timeCopies(page);
    for (const letter of "ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
      await page.locator("#draw").click();
      await page.locator("#recovered-note", { hasText: "follows" }).waitFor();
      await copies.evaluate((copies) => copies.splice(0));
      const start = await page.evaluate(() => performance.now());
      await page.locator("#letter").fill(letter);
      await page.waitForFunction((copies) => copies.length, copies);
      const { given, shown } = await copies.evaluate(([{ given, shown }]) => ({ given, shown }));
      const [overlap] = /\d+%/.exec(await page.locator("#training").innerText()) ?? ["–"];
      await page.getByRole("button", { name: "Attack it" }).click();
      await page.locator("#skip").click();
      const outcome = await page.locator("[data-outcome]").getAttribute("data-outcome");
      const times = [given - start, shown - given].map((time) => seconds(time / 1000));
      const link = `${new URL(page.url()).hash.length} characters`;
      row(letter, await page.locator("#shape").inputValue(), overlap, ...times, `${outcome}`, link);
    }
  } finally {
    await browser.close();
  }
}
