// The demo on links that have float32, a clamp or a budget.

import { details, expect, finish, linkTo, open, press, settled, test, typeShape } from "./page.js";

test.use({ start: "" });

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
  const link = (maxQueries) =>
    linkTo("two-neurons", {}, { attack: "walk", defences: { float32: true }, maxQueries });
  await open(page, link(900_000));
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

  await page.goto("about:blank");
  await open(page, link(300));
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

test("a clamp is drawn as the victim really answers", async ({ page }) => {
  // Yes where x₁ + 2·x₂ > 1. Clamped to ±1.5, the point (−3.2, 1.7) turns from no to yes.
  const source = { layers: [{ weight: [[1, 2]], bias: [-1] }] };
  const job = { source, settings: { attack: "paper", precision: 1e-14, seed: 13 } };
  await open(page, linkTo(job));
  expect(await saysYes(page, -3.2, 1.7)).toBe(false);
  await page.goto("about:blank");
  await open(page, linkTo(job, {}, { defences: { clamp: 1.5 } }));
  expect((await finish(page)).outcome).toBe("equivalent");
  expect(await saysYes(page, -3.2, 1.7)).toBe(true);
  await expect(page.locator("#victim")).toHaveAccessibleName(/box of ±1.5/);
  await expect(await details(page)).toContainText(
    "told the box ±1.5, and asked only inside it. There the copy agrees on 100%",
  );
  await press(page, "Share");
  await page.reload();
  await settled(page);
  await expect(page.locator("#victim-note")).toHaveText("clamp");

  await page.goto("about:blank");
  await open(page, linkTo(job, {}, { defences: { clamp: 2 }, maxQueries: 5000 }));
  await typeShape(page, "64-2-1");
  await finish(page);
  await expect(page.locator("#plane")).toContainText("inside its box only");
  await expect(page.locator("#victim")).toHaveAccessibleName(/box of ±2/);
});

test("a search that is too large is not told to try another seed", async ({ page }) => {
  await open(page, linkTo("two-neurons"));
  await press(page, "Paper’s attack");
  await typeShape(page, "8-6-1");
  await expect(page.getByRole("alert")).toContainText("too large");
  await expect(await details(page)).toContainText("too many guesses to try");
  await expect(await details(page)).not.toContainText("another attack seed");
});
