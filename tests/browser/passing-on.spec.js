// The sheet that Share opens, decks and embeds.

import jsQR from "jsqr";
import { deckFragment } from "../../www/state/sharing.js";
import { RESULT } from "../../www/story/timeline.js";
import { DEFAULT_SETTINGS } from "../../www/victim/examples.js";
import { decodeLink } from "../../www/wasm/hardlabel.js";
import { needs, pixels } from "./outside.js";
import {
  button,
  details,
  expect,
  expectNoViolation,
  finish,
  fromMore,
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
  await expect.poll(async () => decodeLink(await clipboard(page)).view.challenge).toBe(true);
  await sheet.getByLabel("Title").fill("Week 7");
  const challenge = await field(page).inputValue();
  await page.getByText("Embed in a page").click();
  await expect(button(page, "Copy looping embed")).toBeDisabled();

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

  // Pasted over the demo, the fragment alone opens the challenge.
  await page.evaluate((hash) => Object.assign(location, { hash }), new URL(challenge).hash);
  await expect(page.locator(".challenge")).toContainText("The sender’s title: Week 7");
  await expect(page.locator("#demo")).toBeHidden();
  await page.goBack();
  await expect(page.locator("#demo")).toBeVisible();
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

  const bar = tab.getByRole("navigation", { name: "Deck" });
  await press(tab, "Edit the deck");
  await expect(tab.locator(".slides .note").first()).toHaveText(/on 2-1\. The slide shows the end/);
  await button(tab, "Delete slide 1").dblclick();
  await expect(tab.locator(".slides li")).toHaveCount(2);
  await press(tab, "Undo");
  await press(tab, "Discard");
  await press(tab, "Undo");
  await press(tab, "Edit the deck");
  await press(tab, "Present");
  await tab.keyboard.press("Space");
  await expect(bar).toContainText("2 of 3");
  await press(tab, "Randomize");
  await expect(bar).toContainText("You have left slide 2.");
  await press(tab, "Return to it");
  await expect(bar).toContainText("2 of 3");
});

test("on a full screen a deck's pictures have half the height, and a slider leaves the clicker working", async ({
  page,
}) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  const source = { random: { shape: "3-2-1", seed: 1, conditions: true } };
  const [space, end] = [
    linkTo({ source, settings: DEFAULT_SETTINGS }, { title: "Three inputs" }),
    linkTo("two-neurons", { place: RESULT, title: "The end" }),
  ].map((link) => link.slice(3));
  await open(page, `./#${deckFragment([space, space, space, end])}`);
  await fromMore(page, "Full screen");
  const slider = page.getByLabel("Raise a slice");
  for (const [key, slide] of [
    ["ArrowRight", 2],
    ["PageDown", 3],
    ["Space", 4],
  ]) {
    await (key === "ArrowRight" ? slider.click() : slider.focus());
    await page.keyboard.press(key);
    await expect(page.locator("#deck")).toContainText(`${slide} of 4`);
  }
  await expect(page.locator("[data-outcome]")).toBeVisible();
  expect((await page.locator("#victim").boundingBox()).height).toBeGreaterThan(1080 / 2);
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
  await page.setViewportSize({ width: 1366, height: 768 });
  await open(page, `./${new URL(await field(page).inputValue()).hash}`);
  for (const name of ["Randomize", "Draw", "Skip to result"]) {
    await expect(button(page, name)).toBeHidden();
  }
  await expect(button(page, "Boundary walk")).toBeVisible();
  expect(decodeLink(await shared(page)).view.hide).toEqual(["new", "skip"]);
  await open(
    page,
    linkTo("mnist-0vs1-784-2-1", { details: true }).replace(
      "#",
      "?hide=settings,reveal,text,unknown#",
    ),
  );
  for (const name of ["Boundary walk", "Hide the victim", "Start"]) {
    await expect(button(page, name)).toBeHidden();
  }
  await expect(button(page, "Randomize")).toBeVisible();
  expect(decodeLink(page.url()).view.hide).toContain("reveal");
  await finish(page);
  await expect(page.locator("#report")).toBeHidden();
});

test("a hidden victim's weights are neither listed nor saved", async ({ page }) => {
  await press(page, "Hide the victim");
  await finish(page);
  const table = (await details(page)).locator(".comparison");
  await expect(table).toHaveCount(0);
  await fromMore(page, "Export");
  await expect(button(page, "Victim as JSON")).toBeDisabled();
  await page.goBack();
  await press(page, "Hide the victim");
  await expect(table).toBeVisible();
});
