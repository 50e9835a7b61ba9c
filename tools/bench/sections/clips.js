// Saving a whole story as a clip, as a visitor would.
/** @import { Browser } from "@playwright/test" */
/** @import { Section } from "../index.js" */

import { statSync } from "node:fs";
import { launch } from "../rig.js";
import { heading, megabytes, ratio, row, seconds } from "../table.js";
import { idle, openVictim, residentBytes } from "./page.js";

/** The story is played at the highest speed at which it still lasts this long. */
const LEAST_SECONDS = 20;

/** @param {Browser} browser @param {string} address @param {string} shape @param {string} format */
async function film(browser, address, shape, format) {
  const page = await openVictim(browser, address, shape, 1);
  await idle(page);
  /** @param {string} name */
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  let [size, length] = ["", 0];
  for (const speed of ["4", "2", "1", "0.5"]) {
    await page.keyboard.press("Escape");
    await press("More");
    await page.locator("#speed").selectOption(speed);
    await press("Share");
    await press("Save clip");
    for (const name of ["The whole run", format]) await page.getByRole("radio", { name }).check();
    const [pixels, time] = (await page.locator("dialog .status").innerText()).split(", ");
    [size, length] = [pixels, parseFloat(time)];
    if (length >= LEAST_SECONDS) break;
  }
  const start = performance.now();
  const [download] = await Promise.all([page.waitForEvent("download"), press("Save")]);
  const taken = (performance.now() - start) / 1000;
  const bytes = [statSync(await download.path()).size, await residentBytes(browser, "VmHWM")];
  row(
    shape,
    format,
    size,
    seconds(length),
    seconds(taken),
    ratio(taken, length),
    ...bytes.map(megabytes),
  );
}

/** @type {Section} */
export async function clips(rig, { shapes = ["2-8-1"] }) {
  const columns = ["Length", "Time", "Time over length", "File", "Tab's memory"];
  heading("Clips", "Victim", "Format", "Size", ...columns);
  for (const shape of shapes) {
    for (const format of ["Video", "GIF"]) {
      // A browser of its own, so that the peak is this clip's.
      const browser = await launch();
      await film(browser, rig.address, shape, format).finally(() => browser.close());
    }
  }
}
