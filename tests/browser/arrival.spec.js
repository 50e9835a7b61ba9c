import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { EXAMPLES } from "../../www/victim/examples.js";
import {
  button,
  expect,
  expectNoViolation,
  finish,
  fromMore,
  open,
  pickExample,
  picture,
  press,
  test,
} from "./page.js";

test.use({ start: "" });

test("the heart is copied on screen before any WebAssembly, within 200 KB", async ({
  page,
  baseURL,
}) => {
  const names = new Set();
  page.on("response", (response) => names.add(response.url().replace(baseURL, "") || "index.html"));
  const held = [];
  await page.route("**/*.wasm", (route) => held.push(route));
  await page.goto("./");
  await expect(page.locator("#caption")).toContainText("follow the boundary");
  const first = await picture(page, "attacker");
  await expect.poll(() => picture(page, "attacker")).not.toBe(first);
  const bytes = [...names].reduce(
    (sum, name) => sum + gzipSync(readFileSync(`dist/${name}`)).length,
    0,
  );
  console.log(`Up to the first motion: ${bytes} bytes gzipped.`);
  expect(bytes).toBeLessThan(200_000);

  const recorded = await finish(page);
  await expect(page.locator("#punchline")).toBeVisible();
  await expect(page.locator("#recovered")).toHaveAccessibleName(/region of each label/);

  // The recording is what the core in the page gives for the link to it.
  await held[0].continue();
  await page.unrouteAll();
  await expect(page).toHaveURL(/#v1/);
  await page.reload();
  expect(await finish(page)).toEqual(recorded);
});

test("the first screen has twelve controls, shows the network large, and leads on", async ({
  page,
}) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(page, "./");
  await expect(page.getByRole("contentinfo")).toContainText(
    /ASIACRYPT.*source.*hardlabel extract/s,
  );
  const controls = page.locator("#demo :is(a, button, input, select, .term):not(.nodes *):visible");
  for (const [width, height] of [
    [360, 640],
    [1366, 768],
  ]) {
    await page.setViewportSize({ width, height });
    await expect.poll(() => controls.count()).toBeLessThanOrEqual(12);
    for (const name of ["Start", "Randomize", "Draw", "Share"])
      await expect(button(page, name)).toBeInViewport({ ratio: 1 });
    await expect(page.locator(".headline")).toContainText("neural");
    await expect(page.locator("#victim-strip")).toBeInViewport({ ratio: 1 });
    expect((await page.locator("#victim-strip").boundingBox()).height).toBeGreaterThan(120);
    await expectNoViolation(page, `the first screen, ${width} wide`);
  }
  await expect(page.getByRole("link", { name: "Source" })).toBeVisible();
  await page.getByRole("link", { name: "Manual" }).click();
  await page.getByRole("main").getByRole("link", { name: "glossary" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Glossary");
});

test("later runs are told briefly, until the visitor asks for each step", async ({ page }) => {
  await open(page, "./");
  await pickExample(page, "A star, 2-6-1");
  await expect(page.locator("#caption")).toHaveText(/weights are secret|^We ask about points/);
  await press(page, "Explain each step");
  await expect(page.locator("#caption")).toContainText("We know its shape, 2-6-1");
  await press(page, "Add neurons");
  await expect(page.locator("#caption")).toContainText("We know its shape, 2-7-1");
  await press(page, "Fewer neurons");
  await expect(page.locator("#shape")).toHaveValue("2-6-1");
});

test("with reduced motion the opening is its finished picture", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(page, "./");
  await expect(page.locator("[data-outcome]")).toHaveAttribute("data-outcome", "same-labels");
  await fromMore(page, "Gallery");
  await expect(page.locator("#gallery .thumbnail")).toHaveCount(EXAMPLES.length);
  await expectNoViolation(page, "the Gallery", "#gallery");
});
