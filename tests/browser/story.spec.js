import {
  applySettings,
  button,
  details,
  drag,
  expect,
  exported,
  finish,
  fromMore,
  moment,
  pickExample,
  picture,
  press,
  test,
  typeShape,
} from "./page.js";

test("the paper's story passes through all five steps to a recovered network", async ({ page }) => {
  await expect(page.locator("[data-outcome]")).toHaveCount(0);
  await press(page, "More");
  await page.getByLabel("Speed").selectOption("4");
  await page.keyboard.press("Escape");
  for (const step of ["1 Find", "2 Measure", "3 Solve weights", "4 Solve biases", "5 Filter"]) {
    await page.getByRole("button", { name: step }).click();
    await expect(page.locator("[aria-current=step]")).toContainText(step);
    await expect(button(page, "Play")).toBeVisible();
  }
  await press(page, "Play");
  await expect(page.locator("[data-outcome]")).toHaveAttribute("data-outcome", "equivalent");
  await expect(button(page, "Play")).toBeVisible();

  await details(page);
  const rows = page.locator(".comparison tbody tr");
  await expect(rows).toHaveCount(9);
  for (const row of await rows.all()) {
    const [victim, recovered] = await row.locator("td").allInnerTexts();
    expect(recovered).toBe(victim);
  }
  expect((await exported(page)).layers).toHaveLength(2);
});

test("stepping back shows exactly what stepping forward showed", async ({ page }) => {
  await page.getByLabel("Timeline").fill("0");
  const seen = [];
  while (!(await page.locator("[data-outcome]").count())) {
    const now = await moment(page);
    expect(now.words).not.toMatch(/NaN|undefined|Infinity/);
    seen.push(now);
    await press(page, "Step");
    await picture(page, "attacker");
  }
  expect(new Set(seen.map(({ words }) => words)).size).toBeGreaterThan(12);
  for (const expected of seen.reverse()) {
    await press(page, "Back");
    expect(await moment(page)).toEqual(expected);
  }
});

test("examples end as their attacks allow, and a failure is explained", async ({ page }) => {
  for (const [name, outcome] of [
    ["A straight line", "equivalent"],
    ["Two hidden layers", "same-labels"],
    ["Where the paper’s attack fails", "failed"],
  ]) {
    await pickExample(page, name);
    expect((await finish(page)).outcome).toBe(outcome);
  }
  await expect(page.locator("#caption")).toContainText("and neuron 2 cannot");
  await expect((await details(page)).locator("li").first()).toBeVisible();
});

test("Randomize keeps to the paper's conditions unless that is switched off", async ({ page }) => {
  const before = await picture(page, "victim");
  await press(page, "More");
  await page.getByLabel("Tell every story at length").check();
  await press(page, "Randomize");
  await expect(page.locator("#caption")).toContainText("picked to meet the paper’s conditions");
  expect(await picture(page, "victim")).not.toBe(before);

  await fromMore(page, "Settings");
  await page.getByLabel("Random victims meet").uncheck();
  await page.keyboard.press("Escape");
  await press(page, "Randomize");
  await expect(page.locator("#caption")).toContainText(/is outside|happens to meet/);
});

test("a shape that cannot meet the conditions gets any victim, and its failure is explained", async ({
  page,
}) => {
  await press(page, "Paper’s attack");
  await typeShape(page, "2-4-1");
  await expect(page.getByRole("status")).toContainText("no victim of this shape");
  expect((await finish(page)).outcome).toBe("failed");
  await expect(await details(page)).toContainText("outside the paper’s conditions");
});

test("a coarser precision asks fewer questions", async ({ page }) => {
  const fine = await finish(page);
  await applySettings(page, { Precision: "1e-9" });
  expect((await finish(page)).queries).toBeLessThan(fine.queries);
});

test("Cancel stops a long attack, and the page goes on working", async ({ page }) => {
  await press(page, "Paper’s attack");
  await typeShape(page, "200000-4-1");
  // While hidden, it still has the last run's count.
  await expect(page.locator("#work:visible")).toHaveText(/Attacking: [1-9]/, { timeout: 45_000 });
  await button(page, "Cancel").press("Enter");
  await expect(page.locator("#caption")).toContainText("stopped before it had a copy");
  await expect.poll(() => page.workers().length).toBe(0);
  await expect(page.locator("[data-outcome]")).toHaveCount(0);
  await expect(button(page, "Run again")).toBeFocused();

  await typeShape(page, "2-1");
  expect((await finish(page)).outcome).toBe("equivalent");
});

test("the panels pan and zoom together, by mouse and by keyboard", async ({ page }) => {
  await page.getByLabel("Timeline").fill("500");
  const home = await moment(page);
  const pull = () =>
    drag(
      page,
      [
        [0, 3],
        [1, 2],
      ],
      "recovered",
    );
  const wheel = async () => {
    await page.mouse.move(200, 300);
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, 200);
    await page.keyboard.up("Control");
  };
  for (const move of [pull, wheel, () => page.locator("#recovered").press("ArrowLeft")]) {
    await move();
    await expect(button(page, "Reset view")).toBeVisible();
    const { panels } = await moment(page);
    expect(panels.filter((panel) => home.panels.includes(panel))).toEqual([]);
    await press(page, "Reset view");
    expect(await moment(page)).toEqual(home);
  }
});
