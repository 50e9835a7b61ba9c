// A smoke test in WebKitGTK, which has Safari's engine. It speaks plain WebDriver.

import { spawn } from "node:child_process";
import { findWebKit } from "../../tools/browsers.js";
import { expect, finish, linkTo, test } from "./page.js";

test("WebKit gets Chromium's result, and copies a typed letter", async ({ page, baseURL }) => {
  test.skip(!findWebKit() && !process.env.CI, "WebKitGTK's driver is not installed.");
  test.slow();
  const expected = await finish(page);
  await page.close();

  const port = Number(new URL(baseURL).port) + 1000;
  const flags = ["--host=127.0.0.1", `--port=${port}`];
  // A group of its own, so that the display and the browser end with it.
  const driver = spawn("xvfb-run", ["-a", findWebKit(), ...flags], {
    detached: true,
    stdio: "ignore",
  });
  const call = async (path, body) => {
    const request = body && { method: "POST", body: JSON.stringify(body) };
    const { value } = await (await fetch(`http://127.0.0.1:${port}/${path}`, request)).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  try {
    await expect(() => call("status")).toPass();
    const { sessionId } = await call("session", { capabilities: {} });
    const run = (code) =>
      call(`session/${sessionId}/execute/sync`, { script: `return (${code})()`, args: [] });
    await call(`session/${sessionId}/url`, { url: new URL(linkTo("two-neurons"), baseURL).href });
    const caption = () => run(() => document.getElementById("caption").textContent);
    await expect.poll(caption).toContain("2-2-1");
    await run(() => document.getElementById("skip").click());
    const result = () =>
      run(() => {
        const { outcome, queries } = document.querySelector("[data-outcome]")?.dataset ?? {};
        return { outcome, queries: Number(queries) };
      });
    await expect.poll(result).toEqual(expected);

    await run(() => {
      document.getElementById("draw").click();
      Object.assign(document.getElementById("letter"), { value: "L" }).dispatchEvent(
        new Event("input"),
      );
    });
    const words = () => run(() => document.querySelector(".panels").textContent);
    await expect.poll(words).toMatch(/learnt your painting.*follows your changes/s);
    expect(await run(() => document.getElementById("problem-text").textContent)).toBe("");
  } finally {
    process.kill(-driver.pid);
  }
});
