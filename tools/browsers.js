// The browsers for the tests: those that CHROMIUM and FIREFOX name, or else ones that are installed.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** @param {string[]} names On the PATH. @param {string[]} elsewhere */
function find(names, elsewhere) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [...onPath, ...elsewhere].find((path) => existsSync(path));
}

export const findChromium = () =>
  process.env.CHROMIUM ||
  find(
    // The headless shell opens a page in a fraction of the time.
    [
      "chromium-headless-shell",
      "chromium",
      "chromium-browser",
      "google-chrome",
      "google-chrome-stable",
    ],
    [
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
    ],
  );

export const findFirefox = () =>
  process.env.FIREFOX ||
  find(
    ["firefox-esr", "firefox"],
    [
      "/Applications/Firefox.app/Contents/MacOS/firefox",
      "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
    ],
  );

/** WebKitGTK's WebDriver. Its browser needs a display, which `xvfb-run` gives it. */
export const findWebKit = () => find(["xvfb-run"], []) && find(["WebKitWebDriver"], []);
