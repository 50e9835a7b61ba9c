// What the browser tests share.

import { readFile } from "node:fs/promises";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import "../../tools/core.js";
import { exampleNamed } from "../../www/victim/examples.js";
import { encodeLink } from "../../www/wasm/hardlabel.js";

export { expect };

export const PHONE = { width: 390, height: 664 };

/** The address of an example, or of any job. It waits at its start unless the view says otherwise. */
export function linkTo(job, view = {}, changes = {}) {
  const { source: victim, settings } = typeof job === "string" ? exampleNamed(job) : job;
  const linked = { victim, settings: { ...settings, ...changes }, position: 0 };
  return `./#${encodeLink({ ...linked, view: { paused: true, ...view } })}`;
}

/** Opens the page at `start` first, and fails any test during which the page throws. */
export const test = base.extend({
  start: [linkTo("two-neurons"), { option: true }],
  page: async ({ page, start }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    if (start) await open(page, start);
    await use(page);
    expect(errors).toEqual([]);
  },
});

export async function open(page, address, timeout) {
  await page.goto(address);
  await settled(page, timeout);
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const press = (page, name) => button(page, name).click();

/** Waits until a victim is on screen and no worker is busy. */
export async function settled(page, timeout = 45_000) {
  // Until the next frame, the screen still shows the run before as finished.
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await expect(page.locator("#caption")).not.toHaveText("Loading…");
  await expect(page.locator("#cancel")).toBeHidden({ timeout });
}

export async function finish(page) {
  await press(page, "Skip to result");
  await settled(page);
  return page.locator("[data-outcome]").evaluate(({ dataset }) => ({
    outcome: dataset.outcome,
    queries: Number(dataset.queries),
  }));
}

/** The opening and a narrow screen keep the ways to another victim under More. */
export async function reachVictims(page) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  if (await page.locator("#victims").isHidden()) await page.locator("#open-more").click();
}

export async function openLab(page, tab) {
  await fromMore(page, "Lab");
  await press(page, tab);
}

export async function typeShape(page, shape) {
  await reachVictims(page);
  const box = page.getByRole("textbox", { name: "Shape" });
  await box.fill(shape);
  await box.press("Enter");
}

export async function fromMore(page, name) {
  await press(page, "More");
  await press(page, name);
}

export async function applySettings(page, settings) {
  await fromMore(page, "Settings");
  for (const [label, value] of Object.entries(settings)) {
    await page.getByLabel(label, { exact: true }).fill(value);
  }
  await press(page, "Done");
}

export async function pickExample(page, name) {
  await reachVictims(page);
  await press(page, "Gallery");
  await page.locator("#gallery").getByRole("button", { name }).first().click();
}

/** Opens the weights and caveats of the result. */
export async function details(page) {
  const toggle = button(page, "Weights and caveats");
  if ((await toggle.getAttribute("aria-pressed")) !== "true") await toggle.click();
  const report = page.getByRole("region", { name: "Result", exact: true });
  await expect(report).toBeVisible();
  return report;
}

export async function editLines(page) {
  await press(page, "Draw");
  await press(page, "Lines and weights");
  await expect(page.locator(".weights").first()).toBeVisible();
}

/** Where a point lies in a panel, in the usual view of ±3.5. */
export async function pixelOf(page, [x, y], panel = "victim") {
  const box = await page.locator(`#${panel}`).boundingBox();
  const unit = Math.min(box.width, box.height) / 7;
  return [box.x + box.width / 2 + x * unit, box.y + box.height / 2 - y * unit];
}

/** Drags the mouse through points of the plane. */
export async function drag(page, points, panel) {
  for (const [index, point] of points.entries()) {
    await page.mouse.move(...(await pixelOf(page, point, panel)), { steps: 2 });
    if (!index) await page.mouse.down();
  }
  await page.mouse.up();
}

/** Moves one finger through pixels. */
export async function swipe(page, ...pixels) {
  const device = await page.context().newCDPSession(page);
  for (const [index, [x, y]] of pixels.entries()) {
    const type = index ? "touchMove" : "touchStart";
    await device.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y }] });
  }
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/** Presses Share, and gives what it copied. The test must have the clipboard's permissions. */
export async function shared(page) {
  await button(page, "Share").evaluate((element) => element.click());
  await expect(page.locator("#notice")).toContainText("Link copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function expectNoViolation(page, where, within) {
  const axe = new AxeBuilder({ page }).setLegacyMode();
  const { violations } = await (within ? axe.include(within) : axe).analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id} ${target}`));
  expect.soft(found, where).toEqual([]);
}

export const modelFile = (layers) => JSON.stringify({ format: "hardlabel/1", layers });

/** The layers of a victim that says "no" within an uneven polygon, with `sides` hidden neurons. */
export function polygon(sides) {
  const turns = Array.from({ length: sides }, (_, side) => (6.2 * side) / sides + 0.3);
  return [
    {
      weight: turns.map((turn) => [Math.cos(turn), Math.sin(turn)]),
      bias: turns.map((turn) => -0.5 - turn / 20),
    },
    { weight: [turns.map((turn) => 1 + turn / 10)], bias: [-1.7] },
  ];
}

export async function load(page, text, name = "victim.json") {
  await reachVictims(page);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Load")]);
  await chooser.setFiles({ name, mimeType: "application/json", buffer: Buffer.from(text) });
}

/** Loads a file that is good, and waits until it has replaced the victim. */
export async function loadVictim(page, text) {
  const before = await picture(page, "victim");
  await load(page, text);
  await expect.poll(() => picture(page, "victim")).not.toBe(before);
}

export async function exported(page) {
  await details(page);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page, "Export the copy"),
  ]);
  return JSON.parse(await readFile(await download.path(), "utf8"));
}

/** The pixels of a panel, once pending changes are drawn. */
export const picture = (page, id) =>
  page.locator(`#${id}`).evaluate(async (canvas) => {
    await new Promise(requestAnimationFrame);
    const digest = await crypto.subtle.digest(
      "SHA-1",
      new TextEncoder().encode(canvas.toDataURL()),
    );
    return new Uint8Array(digest).join();
  });

/** Everything that a visitor sees of the current moment. */
export async function moment(page) {
  const panels = [];
  for (const id of ["victim", "attacker", "recovered"]) panels.push(await picture(page, id));
  return { panels, words: await page.locator("#narration").innerText() };
}

/** Drops files, given by name, on the page. */
export async function drop(page, files) {
  const plain = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
  const dataTransfer = await page.evaluateHandle((plain) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of plain) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, plain);
  await page.dispatchEvent("h1", "dragenter", { dataTransfer });
  await expect(page.locator("body")).toHaveClass(/dropping/);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await expect(page.locator("body")).not.toHaveClass(/dropping/);
}

/** The words of whatever is too narrow for its content, within the elements of a selector. */
export const cutTexts = (page, selector) =>
  page.locator(`:is(${selector}, :is(${selector}) *):not(.unseen)`).evaluateAll(async (all) => {
    await new Promise(requestAnimationFrame);
    return all
      .filter(({ clientWidth, scrollWidth }) => clientWidth && scrollWidth > clientWidth + 1)
      .map(({ value, textContent }) => value || textContent);
  });

/** Whether some words are not Chinese, or have English left in them. Names and symbols stay as they are. */
export const untranslated = (text) =>
  !/\p{Script=Han}/u.test(text) || /\b(?!tanh|sigmoid)[a-z]{3,}\b/.test(text);
