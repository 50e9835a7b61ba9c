import { defineConfig } from "@playwright/test";
import { findChromium } from "./tools/browsers.js";

const port = Number(process.env.HARDLABEL_PORT ?? 4173);
// A sub-path shows up any address that assumes the page is at the root of its host.
const base = "/some/folder/";
const baseURL = `http://127.0.0.1:${port}${base}`;

export default defineConfig({
  testDir: "tests/browser",
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    baseURL,
    viewport: { width: 1366, height: 768 },
    actionTimeout: 30_000,
    // One would answer in place of the routes that tests set. offline.spec.js allows it.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] },
  },
  webServer: {
    command: `npx vite preview --base ${base} --port ${port} --strictPort`,
    url: baseURL,
  },
});
