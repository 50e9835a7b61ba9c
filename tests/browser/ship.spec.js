// What is shipped: the first load, the policy, the single file and the packages.

import { execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { get } from "node:http";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { exported, finish, openLab, pickExample, press, settled, typeShape } from "./page.js";

const SINGLE = "dist/hardlabel.html";

/** Collects errors and violations of the policy, which Chromium reports on the console. */
function watch(page) {
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (line) => line.type() === "error" && complaints.push(line.text()));
  return complaints;
}

/** Uses every kind of worker and all code that loads on demand. Returns the first copy. */
async function tour(page) {
  await settled(page);
  await pickExample(page, "Two neurons");
  expect((await finish(page)).outcome).toBe("equivalent");
  const network = await exported(page);
  await press(page, "Boundary walk");
  expect((await finish(page)).outcome).toMatch(/equivalent|same-labels/);

  for (const [form, choice, save] of [
    ["Save clip", "GIF", "Save"],
    ["Save figure", "Victim", "Save SVG"],
  ]) {
    await press(page, "Share");
    await press(page, form);
    await page.getByRole("radio", { name: choice }).check();
    if (choice === "GIF") await page.getByRole("radio", { name: "This sentence" }).check();
    await Promise.all([page.waitForEvent("download"), press(page, save)]);
    await press(page, "Close");
  }

  await press(page, "Draw");
  await press(page, "Circle");
  await expect(page.locator("#training")).toContainText("learnt your painting");

  await openLab(page, "Experiments");
  await press(page, "Reproduce the paper");
  await press(page, "Run 512-2-1");
  await expect(page.locator("#reproduce").getByRole("status")).toContainText("2 recovered");
  await expect(page.locator("#problem")).toBeHidden();
  await press(page, "Close");
  await press(page, "Start");
  await press(page, "Let the attacker try");
  await expect(page.locator("#caption")).toContainText("it has the bank’s rule");
  await page.getByLabel("Language").selectOption("zh");
  await expect(page.locator(".path h2")).toHaveText("回答会泄露秘密吗？");
  await page.locator("#language").selectOption("en");
  await expect(page.locator(".path h2")).toContainText("secret");
  await page.getByRole("link", { name: "Hard Label", exact: true }).click();
  await settled(page);
  return network;
}

async function expectInlineCodeRefused(page, complaints) {
  expect(complaints).toEqual([]);
  await page.evaluate(() => {
    document.body.appendChild(document.createElement("script")).append("window.ran = true");
  });
  await expect.poll(() => complaints.join()).toContain("Content Security Policy");
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
}

test("all up to a first attack is under 1.3 MB gzipped", async ({ page, context, baseURL }) => {
  const addresses = new Set();
  context.on("request", (request) => addresses.add(request.url().split("#")[0]));
  await page.goto("./");
  await settled(page);
  await pickExample(page, "Two neurons");
  expect((await finish(page)).outcome).toBe("equivalent");
  const names = [...addresses].map((address) => address.replace(baseURL, "") || "index.html");
  expect(names.join()).toMatch(/(?=.*\.wasm)(?=.*worker-)/);
  expect(names.join()).not.toMatch(/\/sheet|maker|video|gif|qr-|deck/);
  const bytes = names.reduce((sum, name) => sum + gzipSync(readFileSync(`dist/${name}`)).length, 0);
  console.log(
    `Up to a first attack: ${bytes} bytes gzipped. Single file: ${statSync(SINGLE).size} bytes.`,
  );
  expect(bytes).toBeLessThan(1_300_000);
});

test("the site and the single file run alike under their policies", async ({ page, browser }) => {
  test.slow();
  const complaints = watch(page);
  await page.goto("./");
  const network = await tour(page);
  await expectInlineCodeRefused(page, complaints);
  await page.close();

  expect(statSync(SINGLE).size).toBeLessThan(3_000_000);
  const offline = await browser.newContext({ offline: true });
  const [file, address, requests] = [await offline.newPage(), pathToFileURL(SINGLE).href, []];
  const fileComplaints = watch(file);
  offline.on("request", (request) => requests.push(request.url()));
  await file.goto(address);
  expect(await tour(file)).toEqual(network);
  await pickExample(file, "MNIST");
  await expect(file.locator("#problem-text")).toContainText("need the full site");
  const fetched = requests.filter((url) => !/^(blob|data):/.test(url));
  expect([...new Set(fetched.map((url) => url.split("?")[0]))]).toEqual([address]);
  await expectInlineCodeRefused(file, fileComplaints);
  await offline.close();
});

test("a wide victim with many neurons is cut in a worker, and fills its panel", async ({
  page,
}) => {
  const complaints = watch(page);
  await page.goto("./");
  await settled(page);
  const cutter = page.waitForEvent("worker", (worker) => worker.url().includes("cutter-"));
  await typeShape(page, "8-64-1");
  await cutter;
  const covered = () =>
    page.locator("#victim").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((value, at) => at % 4 === 3 && value > 20).length / (data.length / 4);
    });
  await expect.poll(covered).toBeGreaterThan(0.999);
  expect(complaints).toEqual([]);
});

test("the package's command serves the page, to an iframe too, and nothing else", async ({
  page,
}) => {
  const server = spawn(process.execPath, ["tools/serve.js", "--port", "0"]);
  try {
    const [address, port] = /http:\/\/127\.0\.0\.1:(\d+)\//.exec(await once(server.stdout, "data"));
    // A document of another origin, with no policy of its own.
    await page.goto("mnist/0vs1-784-2-1.json");
    await page.setContent(`<iframe src="${address}" width="1300" height="740"></iframe>`);
    const frame = page.frameLocator("iframe");
    await frame.getByRole("button", { name: "Skip to result" }).click();
    await expect(frame.locator("[data-outcome]")).toHaveAttribute("data-outcome", "same-labels");

    for (const path of ["/../package.json", "/%2e%2e/package.json", "/assets", "/%"]) {
      const [response] = await once(get({ host: "127.0.0.1", port, path }), "response");
      expect([path, response.resume().statusCode]).toEqual([path, 404]);
    }
    for (const [value, cause] of [
      [port, "another --port"],
      ["eighty", "not a port"],
    ]) {
      const { status, stderr } = spawnSync(process.execPath, ["tools/serve.js", "--port", value]);
      expect([status, `${stderr}`]).toEqual([1, expect.stringContaining(cause)]);
    }
  } finally {
    server.kill();
  }
});

test("the packages hold what they need and no more", () => {
  const said = (command) => execSync(command, { encoding: "utf8" }).trim();
  const [{ files }] = Object.values(JSON.parse(said("npm pack --dry-run --ignore-scripts --json")));
  const packed = files.map(({ path }) => path);
  expect(packed).toEqual(expect.arrayContaining(["dist/index.html", SINGLE]));
  expect(packed.filter((path) => !path.startsWith("dist/")).sort()).toEqual([
    "LICENSE",
    "README.md",
    "package.json",
    "tools/run.js",
    "tools/serve.js",
  ]);
  for (const file of ["dist/notices.txt", SINGLE]) {
    const notices = readFileSync(file, "utf8");
    for (const part of [
      /## nalgebra .*Apache-2\.0/,
      /## prost /,
      /## safetensors /,
      /## lean-qr /,
      /## Figtree /,
    ])
      expect(part.test(notices), `${part} in ${file}`).toBe(true);
  }
  const crate = said("cargo package --list --allow-dirty --offline --quiet").split(/\r?\n/);
  expect(crate).toEqual(expect.arrayContaining(["Cargo.lock", "LICENSE"]));
  expect(crate.filter((path) => !/^(src\b|text.en\b|\.?cargo|README|LICENSE)/i.test(path))).toEqual(
    [],
  );
});
