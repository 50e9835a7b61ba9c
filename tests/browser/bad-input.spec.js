import {
  applySettings,
  button,
  expect,
  finish,
  load,
  modelFile,
  picture,
  press,
  settled,
  test,
  typeShape,
} from "./page.js";

async function firstPicture(page) {
  await page.getByLabel("Timeline").fill("0");
  return picture(page, "victim");
}

/** Does something wrong, and expects a message with the cause and the same victim as before. */
async function expectRefusal(page, cause, act) {
  await page.getByLabel("Timeline").fill("0");
  const victim = await picture(page, "victim");
  await act();
  await expect(page.getByRole("alert")).toContainText(cause);
  await page.getByLabel("Timeline").fill("0");
  expect(await picture(page, "victim")).toBe(victim);
  await press(page, "Dismiss");
}

test("an impossible shape", async ({ page }) => {
  for (const [shape, cause] of [
    ["two", "like 2-4-1"],
    ["2-0-1", "at least one"],
    ["2-99999-1", "limit"],
  ]) {
    await expectRefusal(page, cause, () => typeShape(page, shape));
  }
  expect((await finish(page)).outcome).toBe("equivalent");
});

test("a file with a non-finite weight, or no model at all", async ({ page }) => {
  const infinite = modelFile([{ weight: [[1, 7]], bias: [0] }]).replace("7", "1e999");
  await expectRefusal(page, /finite|out of range/, () => load(page, infinite));
  await expectRefusal(page, "<b>notes", () => load(page, "plain words", "<b>notes.json"));
});

test("settings out of range", async ({ page }) => {
  await expectRefusal(page, "precision", () => applySettings(page, { Precision: "0.5" }));
  await expectRefusal(page, "seed", () =>
    applySettings(page, { Precision: "1e-9", "Attack seed": "-1" }),
  );
});

test("a cut or altered link", async ({ page }) => {
  const link = page.url();
  const at = link.length - 30;
  const altered = link.slice(0, at) + (link[at] === "A" ? "B" : "A") + link.slice(at + 1);
  await expectRefusal(page, "cut short", () => page.goto(link.slice(0, at)));
  await expectRefusal(page, "altered", () => page.goto(altered));
  expect(page.url()).not.toBe(altered);

  const tab = await page.context().newPage();
  await tab.goto(altered);
  expect((await finish(tab)).outcome).toBe("same-labels");
  await expect(tab.getByRole("alert")).toContainText("altered");
});

test("a victim with one label everywhere", async ({ page }) => {
  const layers = [
    {
      weight: [
        [1, 0],
        [0, 1],
      ],
      bias: [0, 0],
    },
    { weight: [[1, 1]], bias: [1] },
  ];
  const previous = await firstPicture(page);
  await load(page, modelFile(layers));
  await expect(page.getByRole("alert")).toContainText(/yes/);
  await expect(page.locator("[data-outcome]")).toHaveAttribute("data-outcome", "partial");
  await press(page, "Back to the previous victim");
  await settled(page);
  expect(await firstPicture(page)).toBe(previous);
});

test("a search too large to finish", async ({ page }) => {
  await press(page, "Paper’s attack");
  await settled(page);
  const previous = await firstPicture(page);
  await typeShape(page, "32-12-1");
  await expect(page.getByRole("alert")).toContainText("too large to finish");
  await press(page, "Back to the previous victim");
  await settled(page);
  expect(await firstPicture(page)).toBe(previous);

  await typeShape(page, "32-12-1");
  await expect(page.getByRole("alert")).toContainText("too large to finish");
  await press(page, "Run the walk instead");
  await expect(button(page, "Boundary walk")).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator("#shape")).toHaveValue("32-12-1");
  await expect(page.locator("#problem-text")).not.toContainText("too large");
});

const WORKER = /\/worker-[^/]*\.js$/;

test("a worker that fails to load or dies", async ({ page }) => {
  const dying = "onmessage = () => { throw new Error('out of memory'); };";
  for (const [files, cause, answer] of [
    [WORKER, "failed to load", (route) => route.fulfill({ status: 404 })],
    [
      WORKER,
      "out of memory",
      (route) => route.fulfill({ contentType: "text/javascript", body: dying }),
    ],
  ]) {
    await page.context().route(files, answer);
    await expectRefusal(page, cause, () => press(page, "Randomize"));
    await page.context().unroute(files);
  }
});

test("Run again recovers from a first worker that failed to load", async ({ page }) => {
  await page.context().route(WORKER, (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("failed to load");
  await page.context().unroute(WORKER);
  await press(page, "Run again");
  await settled(page);
  expect((await finish(page)).outcome).toBe("equivalent");
});

test("a core that fails to load is reported", async ({ page }) => {
  await page.context().route(/\.wasm$/, (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("could not load its WebAssembly");
});
