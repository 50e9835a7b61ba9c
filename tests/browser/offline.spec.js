// What a host gets from the build: the service worker, and the social card.

import { execSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { writeWorker } from "../../tools/offline.js";
import { difference, needs, pixels, probe } from "./outside.js";
import { expect, finish, linkTo, open, pickExample, press, test } from "./page.js";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

test.use({ start: "", serviceWorkers: "allow" });

/** A later version of dist/: its title differs, and so does the name of every script. */
function release(folder) {
  cpSync("dist", folder, { recursive: true });
  const scripts = readdirSync("dist/assets").filter((name) => name.endsWith(".js"));
  const renamed = (text) =>
    scripts.reduce((all, name) => all.replaceAll(name, name.replace(".js", "-2.js")), text);
  for (const name of ["index.html", ...scripts.map((name) => `assets/${name}`)]) {
    const text = readFileSync(join(folder, name), "utf8").replace("<title>", "<title>New ");
    rmSync(join(folder, name));
    writeFileSync(join(folder, renamed(name)), renamed(text));
  }
  writeWorker(folder);
  return folder;
}

/** Looks for a new worker, and gives the state in which its installation ends. */
const update = (page) =>
  page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting;
    while (worker?.state === "installing") {
      await new Promise((resolve) => worker.addEventListener("statechange", resolve));
    }
    return worker?.state ?? "redundant";
  });

test("a visited site works offline, and a new version replaces it whole", async ({
  page,
  context,
}, info) => {
  /** Without a folder, the host is down. */
  const host = { folder: "dist" };
  const server = createServer(async ({ url }, response) => {
    if (!host.folder) return response.destroy();
    const name = url.replace(/^\/site\//, "").split("?")[0] || "index.html";
    const body = await readFile(join(host.folder, name)).catch(() => undefined);
    const headers = { "content-type": TYPES[extname(name)] ?? "application/json" };
    response.writeHead(body ? 200 : 404, { ...headers, "cache-control": "no-store" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const address = `http://127.0.0.1:${server.address().port}/site/${linkTo("line").slice(2)}`;
  const visit = async (folder) => {
    host.folder = folder;
    const tab = await context.newPage();
    await open(tab, address);
    return tab;
  };
  try {
    await open(page, address);
    await page.waitForFunction(() => navigator.serviceWorker.controller);

    const next = release(info.outputPath("next"));
    const icon = join(
      next,
      "assets",
      readdirSync("dist/assets").find((name) => /svg$/.test(name)),
    );
    const whole = readFileSync(icon);
    writeFileSync(icon, "halfway through an upload");
    host.folder = next;
    expect(await update(page)).toBe("redundant");
    const offline = await visit(undefined);
    await expect(offline).toHaveTitle("Hard Label");
    await pickExample(offline, "0 vs 1");
    expect((await finish(offline)).outcome).toMatch(/equivalent|same-labels/);
    await offline.close();

    writeFileSync(icon, whole);
    host.folder = next;
    expect(await update(page)).toBe("installed");
    // The host has none of the old tab's code any more.
    await press(page, "Share");
    await press(page, "Save figure");
    await expect(page.getByRole("img", { name: "Preview" })).toBeVisible();
    await page.goto("about:blank");

    const later = await visit(undefined);
    await expect(later).toHaveTitle("New Hard Label");
    await press(later, "Share");
    await expect(later.locator("#sharing")).toBeVisible();
    await expect.poll(() => later.evaluate(async () => (await caches.keys()).length)).toBe(1);
  } finally {
    server.close().closeAllConnections();
  }
});

test("given the site's address, the build makes a social card of the real page", async ({
  page,
}, info) => {
  needs("ffmpeg", "ffprobe");
  const folder = info.outputPath("site");
  const build = (site) =>
    execSync(`npx vite build --logLevel error --outDir "${folder}"`, {
      env: { ...process.env, VITE_SITE: site },
      stdio: "pipe",
    });
  build("https://example.org/course");
  const html = readFileSync(join(folder, "index.html"), "utf8");
  expect(html).toContain('property="og:image" content="https://example.org/course/card.png"');
  const card = join(folder, "card.png");
  expect(probe(card)).toMatchObject({ width: 1200, height: 630 });

  await page.setViewportSize({ width: 1200, height: 630 });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(page, "./?loop");
  await page.locator(".transport").evaluate(({ style }) => style.setProperty("display", "none"));
  const apart = async () => difference(pixels(card), pixels(await page.screenshot()));
  await expect.poll(apart).toBeLessThan(0.001);
});
