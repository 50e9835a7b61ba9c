// The sheet that Share opens, decks, embeds, and the visitor's own victims.

import jsQR from "jsqr";
import { decodeLink } from "../../www/wasm/hardlabel.js";
import { needs, pixels } from "./outside.js";
import {
  button,
  editLines,
  expect,
  expectNoViolation,
  finish,
  linkTo,
  loadVictim,
  modelFile,
  moment,
  open,
  PHONE,
  pickExample,
  polygon,
  press,
  settled,
  shared,
  test,
} from "./page.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const field = (page) => page.getByRole("textbox", { name: "Link", exact: true });

test("at the result, the link plays from the start, and the sheet offers the others", async ({
  page,
}) => {
  await page.evaluate(() => {
    navigator.share = async (data) => Object.assign(window, { sent: data });
  });
  await finish(page);
  const start = await shared(page);
  expect(decodeLink(start)).toMatchObject({ position: 0, view: { paused: false } });
  const sheet = page.getByRole("region", { name: "Sharing" });
  await expect(sheet).toContainText("This link names 127.0.0.1");
  await expect(page.getByRole("radio", { name: "From the start" })).toBeFocused();
  await expectNoViolation(page, "the sheet", "#sharing");
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => clipboard(page)).toBe(page.url());
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => clipboard(page)).toBe(start.replace("#", "?challenge#"));

  await page.getByRole("radio", { name: "From the start" }).check();
  await sheet.getByLabel("Title").fill("x".repeat(81));
  await expect(sheet.getByRole("alert")).toContainText("80 characters, and this one has 81");
  await expect(button(page, "Copy link")).toBeDisabled();
  const title = "<i>Ünïcödé</i> & <script>alert(1)</script>";
  await sheet.getByLabel("Title").fill(` ${title}\t`);
  await press(page, "Send…");
  const url = await field(page).inputValue();
  expect(await page.evaluate(() => window.sent)).toEqual({ url, title });

  await open(page, url);
  await expect(page.locator("#sent-title")).toHaveText(`The sender’s title: ${title}`);
  await expect(button(page, "Pause")).toBeVisible();
  await press(page, "Randomize");
  await expect(page.locator("#sent-title")).toBeHidden();
});

test("a decoder reads the QR code back to the link, and a link too long for one is named", async ({
  page,
}) => {
  needs("ffmpeg");
  await page.emulateMedia({ colorScheme: "dark" });
  const link = await shared(page);
  await press(page, "QR code");
  const code = page.getByRole("img", { name: "The link as a QR code" });
  expect((await code.boundingBox()).height).toBeGreaterThan(0.8 * 768);
  await expect(page.locator("dialog.qr")).toContainText("a phone cannot open it");
  const seen = new Uint8ClampedArray(pixels(await page.screenshot(), "scale=683:384"));
  expect(jsQR(seen, 683, 384, { inversionAttempts: "dontInvert" }).data).toBe(link);
  await page.keyboard.press("Escape");
  await expect(button(page, "Share")).toBeFocused();

  await loadVictim(page, modelFile(polygon(100)));
  await shared(page);
  await press(page, "QR code");
  await expect(page.locator("dialog.sharing")).toContainText("too long for a QR code");
});

test("a deck is collected, ordered and sent as one link, which a clicker steps through", async ({
  page,
}) => {
  const moments = [];
  await page.getByLabel("Timeline").fill("300");
  moments.push(await moment(page));
  await press(page, "Share");
  await press(page, "Add to deck");
  await page.getByLabel("Timeline").fill("700");
  moments.push(await moment(page));
  await press(page, "Add this moment");
  await pickExample(page, "A straight line");
  await finish(page);
  moments.push(await moment(page));
  await press(page, "Add this moment");

  await press(page, "Edit the deck");
  await page.getByLabel("Title of slide 3").fill("The end, first");
  await press(page, "Move slide 3 up");
  await page.keyboard.press("Enter");
  await expectNoViolation(page, "the deck", "dialog.sharing");
  await press(page, "Share the deck");
  await expect(page.locator("#notice")).toContainText("opens the deck");
  const tab = await page.context().newPage();
  await open(tab, await clipboard(page));
  await expect(tab.locator("#title")).toHaveText("The end, first");
  for (const [key, slide, shown] of [
    ["PageUp", 1, 2],
    ["PageDown", 2, 0],
    ["ArrowRight", 3, 1],
    ["PageDown", 3, 1],
    ["ArrowLeft", 2, 0],
  ]) {
    await tab.keyboard.press(key);
    await settled(tab);
    await expect(tab.getByRole("navigation", { name: "Deck" })).toContainText(`${slide} of 3`);
    expect((await moment(tab)).words).toBe(moments[shown].words);
  }
});

test("the Gallery keeps the visitor's victims, and full storage costs nothing else", async ({
  page,
}) => {
  const own = page.locator("#gallery .own .example");
  await editLines(page);
  for (const bias of ["0.5", "0.77"]) {
    await page.getByLabel("neuron 1, bias").fill(bias);
    await page.keyboard.press("Enter");
  }
  await loadVictim(page, modelFile(polygon(5)));
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain("victim.j");
  await open(page, "./");
  await press(page, "Gallery");
  await expect(own).toHaveText(["victim.json2-5-1", "Drawing2-2-1"]);
  await expectNoViolation(page, "own victims", "#gallery section");
  await press(page, "Delete victim.json, 2-5-1, number 1 of yours");
  await own.click();
  await settled(page);
  expect(decodeLink(page.url()).victim.layers[0].bias[0]).toBe(0.77);

  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  });
  await loadVictim(page, modelFile(polygon(3)));
  await press(page, "Gallery");
  await expect(own).toHaveText(["Drawing2-2-1"]);
  await press(page, "Close");
  await page.evaluate(() => {
    Storage.prototype.getItem = Storage.prototype.setItem;
  });
  await press(page, "Gallery");
  await expect(own).toHaveCount(0);
  await expect(page.locator("#problem")).toBeHidden();
});

/** Runs in a frame: steps to the result, and lists the captions that were covered or cut. */
async function misfits() {
  const found = [];
  for (let steps = 0; steps < 80 && !document.querySelector("[data-outcome]"); steps++) {
    document.getElementById("step").click();
    await new Promise(requestAnimationFrame);
    const [words, bar] = [".words", ".transport"].map((selector) =>
      document.querySelector(selector).getBoundingClientRect(),
    );
    const { scrollWidth, scrollHeight } = document.documentElement;
    const overflows = scrollWidth > innerWidth || scrollHeight > innerHeight;
    if (overflows || words.bottom > bar.top || bar.bottom > innerHeight) {
      found.push(document.getElementById("caption").textContent);
    }
  }
  return document.querySelector("[data-outcome]") ? found : ["no result"];
}

for (const name of ["Copy embed code", "Copy looping embed"]) {
  test(`the frame of "${name}" fits columns from 320 pixels up`, async ({ page, context }) => {
    await page.getByLabel("Timeline").fill("1");
    await press(page, "Share");
    await page.getByLabel("Title", { exact: true }).fill("Week 7: what a label gives away");
    await page.getByText("Embed in a page").click();
    await press(page, name);
    await expect(page.locator("#sharing")).toContainText("Embed code copied");
    const body = `<body style="margin: 0">${await clipboard(page)}`;
    const host = await context.newPage();
    await host.route("**/course.html", (route) =>
      route.fulfill({ contentType: "text/html", body }),
    );
    await host.goto("./course.html");
    const frame = host.frames()[1];
    await settled(frame);
    await expect(button(frame, "Randomize")).toBeHidden();
    for (const width of [320, 700, 770]) {
      await host.setViewportSize({ width, height: 700 });
      await frame.getByLabel("Timeline").evaluate(async (slider) => {
        Object.assign(slider, { value: 0 }).dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
      });
      expect.soft(await frame.evaluate(misfits), `${width} wide`).toEqual([]);
    }
    const whole = frame.getByRole("link", { name: "Open the whole page" });
    await whole.focus();
    await expect(whole).toHaveAttribute("href", /\/folder\/#v1\./);
    if (!name.includes("looping")) return;
    await expect(frame.getByRole("button")).toHaveText([/Play|Pause/]);
    await expect(frame.locator("[data-outcome]")).toHaveCount(0);
    await expect(button(frame, "Pause")).toBeVisible();
  });
}

test("a teacher's link hides the controls that were ticked, made on a phone", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await press(page, "Share");
  await page.getByText("Hide controls, for a class").click();
  await page.getByLabel("Other victims").check();
  await page.getByLabel("Skipping ahead").check();
  await expect(page.locator("#sharing")).toBeInViewport({ ratio: 1 });
  await expect(field(page)).toHaveValue(/\?hide=new,skip#/);
  await page.setViewportSize({ width: 1366, height: 768 });
  await open(page, await field(page).inputValue());
  for (const name of ["Randomize", "Draw", "Skip to result"]) {
    await expect(button(page, name)).toBeHidden();
  }
  await expect(button(page, "Boundary walk")).toBeVisible();
  expect(await shared(page)).toContain("?hide=new,skip#");
  await open(page, linkTo("line").replace("#", "?hide=settings,reveal,text,unknown#"));
  for (const name of ["Boundary walk", "Hide the victim", "Experiments"]) {
    await expect(button(page, name)).toBeHidden();
  }
  await expect(button(page, "Randomize")).toBeVisible();
});
