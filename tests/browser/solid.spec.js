import { RESULT } from "../../www/story/timeline.js";
import {
  button,
  expect,
  expectNoViolation,
  linkTo,
  moment,
  open,
  PHONE,
  picture,
  press,
  swipe,
  test,
} from "./page.js";

test.use({ start: "", reducedMotion: "reduce" });

const PANELS = ["victim", "attacker", "recovered"];
const tilted = (page, how) => expect(page.locator("#victim")).toHaveAccessibleName(how);

/** Reloads once the address has caught up, and expects the same picture. */
async function expectToTravel(page, ready) {
  await page.mouse.move(0, 0);
  await page.evaluate(() => document.activeElement.blur());
  const before = await moment(page);
  await page.waitForTimeout(500);
  await page.reload();
  await ready();
  await expect.poll(() => moment(page)).toEqual(before);
}

test("the landscape loads on demand, turns all panels, and its slider bends the copy alone", async ({
  page,
}) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await open(page, linkTo("missing-piece"));
  expect(fetched.join()).not.toContain("solid");
  await press(page, "Landscape");
  await tilted(page, /as a landscape/);
  expect(fetched.join()).toContain("solid");

  await press(page, "Boundary walk");
  await press(page, "Skip to result");
  await press(page, "Weights and caveats");
  await expect(page.locator("#caption")).toContainText(
    "can change in 2 ways without moving the coast",
  );
  const first = await moment(page);
  await page.locator("#recovered").press("ArrowLeft");
  const turned = await moment(page);
  for (const index of PANELS.keys()) expect(turned.panels[index]).not.toBe(first.panels[index]);

  await page.getByRole("slider", { name: "Other networks with these labels" }).press("End");
  const bent = await moment(page);
  expect(bent.panels.map((each, index) => each === turned.panels[index])).toEqual([
    true,
    true,
    false,
  ]);
  await expectNoViolation(page, "the landscape", "#demo");
  await expectToTravel(page, () => tilted(page, /as a landscape/));
  await press(page, "Map");
  await expect(page.locator("#recovered")).toHaveAccessibleName(/range of each loose line/);
});

test("a pinned copy says so, and has no slider", async ({ page }) => {
  await open(page, linkTo("two-neurons", { place: RESULT }));
  await expect(page.locator("#caption")).toContainText("we have the network itself");
  await expect(page.locator("#bend")).toBeHidden();
  await press(page, "Landscape");
  await expect(page.locator("#caption")).toContainText("No small change of its weights");
  await expect(page.locator("#bend")).toBeHidden();
});

test("three inputs open in 3-D, with planes and a slice that travel in the link", async ({
  page,
}) => {
  await open(page, linkTo("gem", { place: RESULT }));
  await tilted(page, /in 3-D/);
  const seen = [await picture(page, "victim")];
  await press(page, "Neuron planes");
  seen.push(await picture(page, "victim"));
  await page.getByRole("slider", { name: "Raise a slice" }).fill("0.2");
  seen.push(await picture(page, "victim"));
  await page
    .locator("#attacker")
    .dragTo(page.locator("#attacker"), { targetPosition: { x: 90, y: 90 } });
  seen.push(await picture(page, "victim"));
  expect(new Set(seen).size).toBe(4);
  await expect(page.locator("#own")).toBeEmpty();
  await expectNoViolation(page, "3-D", "#demo");
  await expectToTravel(page, () => tilted(page, /in 3-D/));
  await press(page, "Slice");
  await expect(page.locator("#victim")).not.toHaveAccessibleName(/in 3-D/);
  await expect(page.locator("[data-outcome]")).toHaveAttribute("data-outcome", "equivalent");
});

test.describe("on a phone, with motion", () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true, reducedMotion: "no-preference" });

  test("the map tilts by degrees, and a finger turns it", async ({ page }) => {
    await open(page, linkTo("star"));
    await button(page, "More").tap();
    const frames = page.locator("#victim").evaluate(async (canvas) => {
      const seen = new Set();
      while (seen.size < 4) {
        await new Promise(requestAnimationFrame);
        seen.add(canvas.toDataURL());
      }
    });
    await button(page, "Landscape").tap();
    await frames;
    await expect(button(page, "Reset view")).toBeHidden();
    await swipe(page, [100, 200], [140, 202], [220, 210]);
    await expect(page.locator("#reset-view")).not.toHaveAttribute("hidden");
  });
});
