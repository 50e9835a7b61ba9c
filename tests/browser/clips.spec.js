// Clips and figures, read back by outside programs.

import { readFileSync } from "node:fs";
import { CLIPS } from "../../www/features/share/layouts.js";
import { difference, needs, pixels, probe, renderSvg } from "./outside.js";
import {
  button,
  expect,
  expectNoViolation,
  linkTo,
  moment,
  open,
  picture,
  press,
  test,
} from "./page.js";

const TITLE = '<b onclick="x()">A & B</b><img src=x>';
const radio = (page, name) => page.getByRole("radio", { name, exact: true }).check();

async function choose(page, form, ...choices) {
  await press(page, "Share");
  await press(page, form);
  for (const name of choices) await radio(page, name);
}

async function saved(page, name) {
  const download = page.waitForEvent("download", { timeout: 0 });
  await press(page, name);
  return (await download).path();
}

const promised = async (page) =>
  Number(/([\d.]+) seconds/.exec(await page.locator("dialog .status").innerText())[1]);

/** In RGB first, or a video would keep only half its colours' resolution. */
const SMALL = "format=rgb24,scale=100:100:flags=area";

/** How far each panel of a clip's frame at some second is from the page's. */
function differences(file, second, { panels, strip }, density, shots) {
  return Object.entries(panels).map(([id, [x, y, width, height]]) => {
    const crop = [width, height - 30 - strip, x, y + 30].map((length) => length * density);
    const frame = pixels(file, `fps=10,trim=start=${second},crop=${crop.join(":")},${SMALL}`);
    return difference(frame, pixels(shots[id], SMALL));
  });
}

/** The page's own panels, at the size that they have in a clip. */
async function panelShots(page, { panels, strip }) {
  const shots = {};
  await page.mouse.move(0, 0);
  for (const [id, [, , width, height]] of Object.entries(panels)) {
    const size = { width: `${width}px`, height: `${height - 30 - strip}px` };
    await page.locator(`#${id}`).evaluate(({ style }, size) => Object.assign(style, size), size);
    await picture(page, id);
    shots[id] = await page.locator(`#${id}`).screenshot();
  }
  return shots;
}

const TRACED = { brief: true, place: { step: "trace", beat: 999, share: 1 } };

test.describe("clips", () => {
  test.use({ start: linkTo("star", TRACED) });

  for (const [format, frame, density, size] of [
    ["Video", "Wide", 2, { width: 1920, height: 1080 }],
    ["GIF", "Square", 1, { width: 720, height: 720, codec: "gif" }],
  ]) {
    test(`a ${format} has its length and size, and ends on the page's picture`, async ({
      page,
    }) => {
      needs("ffmpeg", "ffprobe");
      await press(page, "More");
      await page.getByLabel("Speed").selectOption("2");
      await press(page, "Back");
      await press(page, "Step");
      const layout = CLIPS[frame.toLowerCase()];
      const [shots, before] = [await panelShots(page, layout), await moment(page)];
      await choose(page, "Save clip", "This sentence", format, frame);
      const seconds = await promised(page);
      const file = await saved(page, "Save");
      const found = probe(file);
      expect(found).toMatchObject(size);
      expect(seconds).toBeGreaterThan(1.5);
      expect(Math.abs(found.seconds - seconds)).toBeLessThan(0.1);
      if (format === "Video") expect(found.frames).toBe(Math.round(found.seconds * 30));
      const [first, last] = [0, seconds - 0.5].map((second) =>
        differences(file, second, layout, density, shots),
      );
      console.log(format, found, first, last);
      expect(Math.max(...last)).toBeLessThan(0.01);
      expect(Math.max(...first)).toBeGreaterThan(0.05);
      await press(page, "Close");
      expect(await moment(page)).toEqual(before);
    });
  }

  test("Cancel saves nothing, a lack of codecs is named, and a slow machine makes the same GIF, with the title as text", async ({
    page,
  }) => {
    await open(page, linkTo("line", { brief: true, title: TITLE }));
    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.written = new Set();
      CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        written.add(text);
        fillText.call(this, text, ...rest);
      };
    });
    const downloads = [];
    page.on("download", (download) => downloads.push(download));
    await choose(page, "Save clip", "The whole run");
    await expectNoViolation(page, "Save clip", "dialog.sharing");
    await press(page, "Save");
    await expect(page.getByRole("progressbar")).not.toHaveJSProperty("value", 0);
    await page.keyboard.press("Enter");
    await expect(page.locator("dialog .status")).toContainText("Cancelled");

    await page.evaluate(() => {
      VideoEncoder.isConfigSupported = async () => ({ supported: false });
    });
    // The browser is asked once for each size.
    await radio(page, "Square");
    await press(page, "Save");
    await expect(page.locator("dialog .warning")).toContainText("has no codec");
    expect(downloads).toEqual([]);

    await radio(page, "GIF");
    await radio(page, "This sentence");
    await page.evaluate(() => written.clear());
    const quick = readFileSync(await saved(page, "Save"));
    const words = await page.evaluate(() => [...written]);
    expect(words).toEqual(expect.arrayContaining([TITLE, "This network’s weights are secret."]));
    const device = await page.context().newCDPSession(page);
    await device.send("Emulation.setCPUThrottlingRate", { rate: 3 });
    expect(readFileSync(await saved(page, "Save")).equals(quick)).toBe(true);
  });
});

test.describe("in a Firefox that approves H.264 and then fails", () => {
  const userAgent = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0";
  test.use({ start: linkTo("line", { brief: true }), userAgent });

  test("a video falls back to VP9", async ({ page }) => {
    needs("ffprobe");
    await page.evaluate(() => {
      window.VideoEncoder = class extends VideoEncoder {
        static isConfigSupported = async () => ({ supported: true });
        configure(config) {
          super.configure(config.codec.startsWith("avc") ? { ...config, codec: "none" } : config);
        }
      };
    });
    await choose(page, "Save clip", "This sentence", "Square");
    const failed = page.locator("dialog .warning:not(:empty)").textContent({ timeout: 0 });
    expect(probe(await Promise.race([saved(page, "Save"), failed]))).toMatchObject({
      codec: "vp9",
    });
  });
});

test.describe("figures", () => {
  test.use({ start: "" });

  test("a saved landscape does not ask to be dragged", async ({ page }) => {
    await open(page, linkTo("two-neurons", { landscape: true }));
    await expect(page.locator("#victim-note")).toHaveText("drag to turn");
    await choose(page, "Save figure", "Victim");
    const svg = readFileSync(await saved(page, "Save SVG"), "utf8");
    expect([svg.includes("drag to turn"), svg.includes("its weights are secret")]).toEqual([
      false,
      true,
    ]);
  });

  for (const [name, address, panels, width] of [
    [
      "the paper's attack",
      linkTo("two-neurons", { title: TITLE, place: { step: "pieces", beat: 3, share: 0.8 } }),
      "All three",
      3600,
    ],
    ["a walk's many answers", linkTo("star", { ...TRACED, title: TITLE }), "Attacker", 2400],
  ]) {
    test(`an SVG of ${name} matches the canvas in a second renderer`, async ({ page }) => {
      needs("ffmpeg", "ffprobe", "rsvg-convert");
      await open(page, address);
      await expect(page.locator("#title")).toHaveText(TITLE);
      const caption = await page.locator("#caption").innerText();
      await choose(page, "Save figure", panels);
      const [svg, png] = [await saved(page, "Save SVG"), await saved(page, "Save PNG")];
      expect(probe(png)).toMatchObject({ codec: "png", width });
      const small = "scale=600:-1:flags=area";
      const apart = difference(pixels(renderSvg(svg, width), small), pixels(png, small));
      console.log(name, apart);
      expect(apart).toBeLessThan(0.01);

      const { words, strangers } = await page.evaluate(
        (text) => {
          const file = new DOMParser().parseFromString(text, "image/svg+xml");
          return {
            words: [...file.querySelectorAll("text")].map((line) => line.textContent).join(" "),
            strangers: file.querySelectorAll("parsererror, b, img, image").length,
          };
        },
        readFileSync(svg, "utf8"),
      );
      for (const text of [TITLE, caption, "What the attacker sees"]) expect(words).toContain(text);
      expect(strangers).toBe(0);
      await expect(button(page, "Save PNG")).toBeFocused();
    });
  }
});
