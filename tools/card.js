// The picture that a feed shows beside a link: the built page itself, at the end of its opening.
/** @import { HtmlTagDescriptor } from "vite" */

import { join } from "node:path";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { findChromium } from "./browsers.js";

const [FILE, SIZE] = ["card.png", { width: 1200, height: 630 }];

/** A feed takes only a whole address. @param {string} site @returns {HtmlTagDescriptor[]} */
export function cardTags(site) {
  if (!/^https?:\/\//i.test(site) || !URL.canParse(site)) {
    throw new Error(`VITE_SITE is "${site}", and no address like https://example.org/hardlabel/.`);
  }
  const folder = new URL(site);
  folder.pathname = folder.pathname.replace(/\/?(index\.html)?$/, "/");
  // There is no og:url: a feed would put it in the link's place, and so drop the fragment.
  const properties = {
    "og:image": new URL(FILE, folder).href,
    "og:image:width": String(SIZE.width),
    "og:image:height": String(SIZE.height),
    "og:image:alt": "A heart-shaped neural network, the questions asked of it, and its copy",
  };
  const tags = Object.entries(properties).map(([property, content]) => ({ property, content }));
  return [...tags, { name: "twitter:card", content: "summary_large_image" }].map((attrs) => ({
    tag: "meta",
    attrs,
    injectTo: "head",
  }));
}

/** @param {string} folder Holds a built site. */
export async function writeCard(folder) {
  const browser = await chromium
    .launch({ executablePath: findChromium(), args: ["--disable-gpu"] })
    .catch((cause) => {
      throw new Error("The social card needs Chromium. Install it, or unset VITE_SITE.", { cause });
    });
  const server = await preview({
    configFile: false,
    logLevel: "silent",
    build: { outDir: folder },
    preview: { host: "127.0.0.1", port: 0 },
  });
  try {
    // With reduced motion, the page opens on its result.
    const page = await browser.newPage({ viewport: SIZE, reducedMotion: "reduce" });
    await page.goto(`${server.resolvedUrls?.local[0]}?loop`, { waitUntil: "networkidle" });
    await page.locator("#punchline.earned").waitFor();
    await page.locator(".transport").evaluate(async ({ style }) => {
      style.display = "none";
      for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
    });
    await page.screenshot({ path: join(folder, FILE) });
  } finally {
    await browser.close();
    await server.close();
  }
}
