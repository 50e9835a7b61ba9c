import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { EXAMPLES } from "../../www/victim/examples.js";
import { button, expect, expectNoViolation, finish, open, picture, press, test } from "./page.js";

test.use({ start: "" });

const doors = (page) => page.getByRole("navigation", { name: "Where to go next" });

test("the heart is copied on screen before any WebAssembly, within 200 KB", async ({
  page,
  baseURL,
}) => {
  const names = new Set();
  page.on("response", (response) => names.add(response.url().replace(baseURL, "") || "index.html"));
  const held = [];
  await page.route("**/*.wasm", (route) => held.push(route));
  await page.goto("./");
  await expect(page.locator("#caption")).toContainText("follow the edge");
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

test("the three doors lead on, from the opening and from any result", async ({ page }) => {
  await open(page, "./");
  await expect(page.getByRole("contentinfo")).toContainText(
    /ASIACRYPT.*source.*hardlabel extract/s,
  );
  await press(page, "See how it works");
  await expect(button(page, "Paper’s attack")).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator("#caption")).toContainText("The attacker knows its shape, 2-2-1");
  await expect(doors(page)).toBeHidden();
  await finish(page);
  await expect(page.locator("#caption")).toHaveText(/^[\d,]+ questions were enough[^.]*\.$/);
  await expect(button(page, "Share this result")).toBeVisible();
  await expect(page.locator("#report")).toBeHidden();

  await press(page, "Copy a digit reader");
  await expect(page.locator("#shape")).toHaveValue("784-32-1");
  await press(page, "Draw");
  await expect(page.locator("#shape")).toHaveValue("2-2-1");
  await press(page, "Attack it");
  await finish(page);
  await press(page, "Draw your own");
  await expect(page.getByLabel("Type a letter")).toBeVisible();
});

test("later runs are told briefly, until the visitor asks for each step", async ({ page }) => {
  await open(page, "./");
  await press(page, "A star, 2-6-1");
  await expect(page.locator("#caption")).toHaveText(/^A secret network|^Ask, and follow/);
  await press(page, "Explain each step");
  await expect(page.locator("#caption")).toContainText("The attacker knows its shape, 2-6-1");
  await press(page, "Add neurons");
  await expect(page.locator("#caption")).toContainText("The attacker knows its shape, 2-7-1");
  await press(page, "Fewer neurons");
  await expect(page.locator("#shape")).toHaveValue("2-6-1");
});

test("with reduced motion the opening is its finished picture", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(page, "./");
  await expect(page.locator("[data-outcome]")).toHaveAttribute("data-outcome", "same-labels");
  await expect(doors(page).getByRole("button")).toHaveCount(3);
  await press(page, "Gallery");
  await expect(page.locator("#gallery .thumbnail")).toHaveCount(EXAMPLES.length);
  await expectNoViolation(page, "the Gallery", "#gallery");
});
