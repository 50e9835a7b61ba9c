// Victims with many inputs: the slice, the lift's pictures, example files and the drawn digit.

import { demoIn } from "../../www/state/link.js";
import {
  button,
  details,
  expect,
  expectNoViolation,
  finish,
  linkTo,
  open,
  PHONE,
  pickExample,
  picture,
  press,
  settled,
  test,
  typeShape,
} from "./page.js";

/** The share of pixels in which the victim's panel and the recovered one clearly differ. */
const unlike = (page) =>
  page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    const [ours, theirs] = ["victim", "recovered"].map((id) => {
      const canvas = document.getElementById(id);
      return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    });
    return ours.filter((value, at) => Math.abs(value - theirs[at]) > 6).length / ours.length;
  });

async function stepTo(page, words) {
  for (let steps = 0; steps < 30; steps++) {
    await press(page, "Step");
    await picture(page, "victim");
    if ((await page.locator("#caption").innerText()).includes(words)) return;
  }
  throw new Error(`No sentence has "${words}".`);
}

test("MNIST 784-32-1 is fetched when chosen, lifted pixel by pixel, and reads a drawn digit", async ({
  page,
}) => {
  const before = await picture(page, "victim");
  await page.context().route("**/mnist/*", (route) => route.abort());
  await pickExample(page, /784-32-1/);
  await expect(page.getByRole("alert")).toContainText("could not be fetched");
  await expect(page.getByRole("textbox", { name: "Shape" })).toHaveValue("2-2-1");
  await page.context().unrouteAll();

  await pickExample(page, /784-32-1/);
  await expect.poll(() => picture(page, "victim")).not.toBe(before);
  await expect(page.locator("#plane")).toContainText("784 inputs");
  expect((await finish(page)).outcome).toBe("equivalent");
  await expect(page.locator(".pairs canvas")).toHaveCount(32);

  // A ring by mouse is a 0, and a bar by keyboard a 1.
  const [pad, answers] = [page.locator(".pad .ink"), page.locator(".pad dd")];
  const { x, y, width } = await pad.boundingBox();
  for (let turn = 0; turn < 6.6; turn += 0.4) {
    const [across, down] = [0.3 + 0.15 * Math.sin(turn), 0.4 + 0.2 * Math.cos(turn)];
    await page.mouse.move(x + across * width, y + down * width);
    if (!turn) await page.mouse.down();
  }
  await page.mouse.up();
  await expect(answers).toHaveText(["even", "even"]);
  await press(page, "Clear");
  for (const key of ["Space", "ArrowDown", "ArrowDown", "ArrowDown"]) await pad.press(key);
  await expect(answers).toHaveText(["odd", "odd"]);
  await press(page, "Clear");

  await press(page, "Explain each step");
  await press(page, "Pause");
  await page.getByRole("button", { name: "Measure all inputs" }).click();
  await stepTo(page, "slope along every pixel");
  expect(await unlike(page)).toBeLessThan(0.002);
  await press(page, "Back");
  await press(page, "Play");
  await expect(page.locator("#figures")).toContainText("of 784 inputs");
  await press(page, "Pause");
  expect(await unlike(page)).toBeGreaterThan(0.1);

  await press(page, "Share");
  expect(new URL(page.url()).hash.length).toBeLessThan(120);
  const figures = await page.locator("#figures").innerText();
  await page.reload();
  await settled(page);
  await expect(page.locator("#figures")).toHaveText(figures, { useInnerText: true });
});

test("the MNIST victims with ten classes and with two layers get their labels", async ({
  page,
}) => {
  for (const shape of ["784-16-10", "784-16-8-1"]) {
    await pickExample(page, new RegExp(shape));
    await expect(page.getByRole("textbox", { name: "Shape" })).toHaveValue(shape);
    expect(["equivalent", "same-labels"]).toContain((await finish(page)).outcome);
    const pad = page.locator(".pad .ink");
    for (const key of ["Space", "ArrowDown", "ArrowDown", "ArrowDown"]) await pad.press(key);
    const answer = shape === "784-16-10" ? "1" : "odd";
    await expect(page.locator(".pad dd")).toHaveText([answer, answer]);
  }
});

test("the copy fools the victim on a drawn digit, by keyboard, and a link holds it", async ({
  page,
}) => {
  await page.setViewportSize(PHONE);
  await open(page, linkTo("mnist-0vs1-784-2-1", { details: true }));
  await finish(page);
  await press(page, "Fool it on an MNIST digit");
  await expect(page.locator(".fooled")).toContainText("Fooled");
  const pad = page.locator(".pad .ink");
  for (const key of ["Space", "ArrowDown", "ArrowDown", "ArrowDown"]) await pad.press(key);
  await expect(page.locator(".fooled")).toBeEmpty();
  await button(page, "Fool the victim").press("Enter");
  const words =
    /The copy says 1\d+ pixels? changed: it says 0Fooled: asked once, the victim says 0/;
  await expect(page.locator(".fooled")).toHaveText(words);
  await expect(page.locator(".fooled strong")).toBeInViewport();
  await expectNoViolation(page, "a fooled victim", "#demo");

  const text = await page.locator(".fooled").textContent();
  await expect
    .poll(() => demoIn(new URL(page.url()).hash.slice(1)).showing.digit?.strokes.length)
    .toBe(16);
  await expect
    .poll(() => demoIn(new URL(page.url()).hash.slice(1)).showing.digit?.fooled)
    .toBe(true);
  await page.reload();
  await settled(page);
  await expect(page.locator(".fooled")).toHaveText(text);
});

test("a deep victim's pictures load on demand, and each says what it shows", async ({ page }) => {
  const hasPainters = () =>
    page.evaluate(() =>
      performance.getEntriesByType("resource").some(({ name }) => name.includes("painters")),
    );
  expect(await hasPainters()).toBe(false);
  await open(page, linkTo("layers"));
  await expect.poll(hasPainters).toBe(true);
  const seen = new Set();
  for (const [words, panel, name] of [
    ["walk the boundary in it", "attacker", /traced pieces/],
    ["sort the bends", "recovered", /bin per neuron/],
    ["so its line is bent", "recovered", /layer 1’s outputs, it is straight/],
    ["fresh questions", "attacker", /agrees on all/],
  ]) {
    await stepTo(page, words);
    await expect(page.locator(`#${panel}`)).toHaveAccessibleName(name);
    seen.add(await picture(page, panel));
  }
  expect(seen.size).toBe(4);
  await page.getByRole("button", { name: "Read layer 2" }).click();
  await expect(page.locator("#plane")).toContainText("bend of neuron");
});

test("two first-layer neurons are walked on the plane that shows the whole network", async ({
  page,
}) => {
  await pickExample(page, /0.*1.*784-2-1/);
  await expect(page.locator("#plane")).toContainText("shows the whole network");
  await press(page, "Boundary walk");
  expect((await finish(page)).outcome).toBe("equivalent");
  await expect(page.locator("#rail li")).toContainText(["Find", "Ask", "Walk", "Fit", "Measure"]);
  await expect(page.locator(".pairs canvas")).toHaveCount(2);

  await typeShape(page, "999999-999-1");
  await expect(page.getByRole("alert")).toContainText("limit");
  await press(page, "Paper’s attack");
  await settled(page);
  await typeShape(page, "8-4-3");
  await expect(page.getByRole("alert")).toContainText("needs one output");
  await expect(button(page, "Run the walk instead")).toBeVisible();
});

test("the result shows the first pictures of a wide layer, and the rest on request", async ({
  page,
}) => {
  await page.evaluate(() => {
    crypto.getRandomValues = (bytes) => bytes.fill(1);
  });
  await press(page, "Boundary walk");
  await typeShape(page, "64-36-1");
  await settled(page);
  await finish(page);
  await details(page);
  await expect(page.locator(".pairs canvas")).toHaveCount(32);
  await press(page, "Show 4 more");
  await expect(page.locator(".pairs canvas")).toHaveCount(36);
  await expect(page.locator(".pairs")).toBeFocused();
});
