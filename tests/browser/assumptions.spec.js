import {
  applySettings,
  details,
  expect,
  finish,
  fromMore,
  loadVictim,
  modelFile,
  press,
  settled,
  test,
  typeShape,
} from "./page.js";

const CLAMP = "Clamp inputs to ±";

/** Whether the victim's panel is tinted orange, for yes, at a point of the usual view of ±3.5. */
const saysYes = (page, x, y) =>
  page.locator("#victim").evaluate(
    async (canvas, [x, y]) => {
      await new Promise(requestAnimationFrame);
      const scale = Math.min(canvas.width, canvas.height) / 7;
      const place = [canvas.width / 2 + x * scale, canvas.height / 2 - y * scale];
      const [red, , blue] = canvas.getContext("2d").getImageData(...place, 1, 1).data;
      return red > blue;
    },
    [x, y],
  );

test("float32 and a budget end honestly, are explained, and travel in the link", async ({
  page,
  context,
}) => {
  await press(page, "Boundary walk");
  await settled(page);
  await fromMore(page, "Settings");
  await page.getByLabel("The victim computes in float32").check();
  await page.keyboard.press("Escape");
  await expect(page.locator("#victim-note")).toHaveText("float32");
  await applySettings(page, { "Budget of questions": "900.000" });
  const result = await finish(page);
  expect(result.outcome).toBe("same-labels");
  await expect(await details(page)).toContainText("a band along the boundary");
  await expect(await details(page)).toContainText(
    /did not protect the labels: the copy agrees on (100|99\.9\d?)%/,
  );
  await expect(await details(page)).toContainText(
    `${result.queries.toLocaleString("en-US")} of the 900,000 questions`,
  );

  await press(page, "Share");
  const other = await context.newPage();
  await other.goto(page.url());
  await settled(other);
  expect(await finish(other)).toEqual(result);
  await expect(other.locator("#victim-note")).toHaveText("float32 · budget");
  await other.close();

  await applySettings(page, { "Budget of questions": "300" });
  for (const attack of ["Boundary walk", "Paper’s attack"]) {
    await press(page, attack);
    const { outcome, queries } = await finish(page);
    expect(["partial", "failed"]).toContain(outcome);
    expect(queries).toBeLessThanOrEqual(300);
    await expect(await details(page)).toContainText("The budget stopped the attack");
    await expect(await details(page)).toContainText(/and as (equivalent|same-labels) after/);
    await expect(await details(page)).not.toContainText("times as long");
  }
  await press(page, "Run without defences");
  expect((await finish(page)).outcome).toBe("equivalent");
  await expect(await details(page)).not.toContainText("defences");
});

test("a clamp is drawn as the victim really answers, and bad values are refused", async ({
  page,
}) => {
  // Yes where x₁ + 2·x₂ > 1. Clamped to ±1.5, the point (−3.2, 1.7) turns from no to yes.
  await loadVictim(page, modelFile([{ weight: [[1, 2]], bias: [-1] }]));
  await press(page, "Paper’s attack");
  await settled(page);
  await press(page, "Back");
  expect(await saysYes(page, -3.2, 1.7)).toBe(false);
  await applySettings(page, { [CLAMP]: "1.5" });
  expect((await finish(page)).outcome).toBe("equivalent");
  expect(await saysYes(page, -3.2, 1.7)).toBe(true);
  await expect(page.locator("#victim")).toHaveAccessibleName(/box of ±1.5/);
  await expect(await details(page)).toContainText(
    "told the box ±1.5, and asked only inside it. There the copy agrees on 100%",
  );
  await press(page, "Share");
  await page.reload();
  await settled(page);
  await expect(page.getByLabel(CLAMP)).toHaveValue("1.5");

  for (const [label, value, message] of [
    ["Budget of questions", "2.5", "whole number"],
    [CLAMP, "-1", "between 0.001"],
  ]) {
    await applySettings(page, { [label]: value });
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(page.locator("#victim-note")).toHaveText("clamp");
  }

  await applySettings(page, { [CLAMP]: "2", "Budget of questions": "5000" });
  await typeShape(page, "64-2-1");
  await finish(page);
  await expect(page.locator("#plane")).toContainText("inside its box only");
  await expect(page.locator("#victim")).toHaveAccessibleName(/box of ±2/);
});

test("a search that is too large is not told to try another seed", async ({ page }) => {
  await press(page, "Paper’s attack");
  await typeShape(page, "8-6-1");
  await expect(page.getByRole("alert")).toContainText("too large");
  await expect(await details(page)).toContainText("too many guesses to try");
  await expect(await details(page)).not.toContainText("another attack seed");
});
