// A smoke test in an ordinary Firefox, which Playwright cannot drive and Puppeteer can.

import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { launch } from "puppeteer-core";
import { findFirefox } from "../../tools/browsers.js";
import { finish, linkTo, press, settled } from "./page.js";

test("Firefox gets Chromium's results, on the site and from the file", async ({
  page,
  baseURL,
}) => {
  test.skip(!findFirefox() && !process.env.CI, "Firefox is not installed.");
  test.slow();
  await page.goto(linkTo("two-neurons"));
  await settled(page);
  const paper = await finish(page);
  await press(page, "Boundary walk");
  const walk = await finish(page);
  expect(paper.outcome).toBe("equivalent");
  await page.close();

  const firefox = await launch({ browser: "firefox", executablePath: findFirefox() });
  try {
    for (const address of [baseURL, pathToFileURL("dist/hardlabel.html").href]) {
      const [tab, errors] = [await firefox.newPage(), []];
      tab.on("pageerror", (error) => errors.push(error.message));
      await tab.setViewport({ width: 1366, height: 768 });
      await tab.goto(address + linkTo("two-neurons").slice(2));
      const caption = () => tab.$eval("#caption", ({ textContent }) => textContent);
      await expect.poll(caption).not.toBe("Loading…");
      const result = () =>
        tab.evaluate(() => {
          const { outcome, queries } = document.querySelector("[data-outcome]")?.dataset ?? {};
          return { outcome, queries: Number(queries) };
        });
      await tab.click("#skip");
      await expect.poll(result).toEqual(paper);
      await tab.click("#attack-walk");
      await tab.click("#skip");
      await expect.poll(result).toEqual(walk);
      expect([errors, await tab.$eval("#problem", ({ hidden }) => hidden)]).toEqual([[], true]);
    }
  } finally {
    await firefox.close();
  }
});
