// Other activations than ReLU, and a shape that the attack is not told.

import {
  cutTexts,
  details,
  expect,
  expectNoViolation,
  exported,
  finish,
  load,
  open,
  PHONE,
  pickExample,
  pixelOf,
  press,
  settled,
  test,
} from "./page.js";

const graph = (within, name) => within.getByRole("radio", { name, exact: true });

test("the keys choose an activation, whose victim is pointed at, copied, linked and exported", async ({
  page,
}) => {
  await graph(page, "ReLU").focus();
  await page.keyboard.press("ArrowRight");
  await expect(page.locator("#victim-note")).toHaveText("leaky ReLU");
  await expect(graph(page, "leaky ReLU")).toBeFocused();
  await expect(page.locator("#attack-walk")).toHaveAttribute("aria-pressed", "true");

  await pickExample(page, "A smooth pebble");
  await expect(graph(page, "tanh")).toBeChecked();
  const result = await finish(page);
  expect(result.outcome).toBe("same-labels");
  await page.mouse.move(...(await pixelOf(page, [0, 0])));
  await expect(page.locator("#inside")).toHaveText(/^secret score .* answer: yes/);
  await expectNoViolation(page, "a smooth result");
  expect((await exported(page)).layers[0].activation).toBe("tanh");
  await page.reload();
  await expect(page.locator("[data-queries]")).toHaveAttribute("data-queries", `${result.queries}`);

  await press(page, "Paper’s attack");
  await expect(page.getByRole("alert")).toContainText("the boundary is a curve");
});

test("Draw learns with the chosen activation and keeps it, and a bare file is asked for its own", async ({
  page,
}) => {
  await press(page, "Draw");
  await graph(page, "leaky ReLU").check();
  await press(page, "Circle");
  await expect(page.locator("#training")).toContainText("learnt your painting");
  await press(page, "Lines and weights");
  await expect(page.getByLabel("neuron 1, leak")).toHaveValue("0.1");

  const arrays = {
    "0.weight": [
      [1, 0.2],
      [-0.3, 1],
    ],
    "0.bias": [0, 1],
    "2.weight": [[1, 1]],
  };
  await load(page, JSON.stringify(arrays), "bare.json");
  const dialog = page.getByRole("dialog");
  await graph(dialog, "sigmoid").check();
  await expect(dialog).toContainText("use sigmoid, as given");
  await expectNoViolation(page, "the choice for a file", "dialog[open]");
  await dialog.getByRole("button", { name: "Attack it" }).click();
  await expect(page.locator("#victim-note")).toHaveText("sigmoid");

  await open(page, "./");
  await pickExample(page, /^Drawing/);
  await expect(page.locator("#victim-note")).toHaveText("leaky ReLU");
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test("a tap hides the shape, and the result sets it beside the one found", async ({ page }) => {
    await page.locator("#open-more").tap();
    await page.getByLabel("Hide the shape from the attacker").tap();
    expect(await cutTexts(page, "#activation")).toEqual([]);
    await expectNoViolation(page, "the menu", "#more");
    await page.keyboard.press("Escape");
    await settled(page);
    expect((await finish(page)).outcome).toBe("same-labels");
    await expect(page.locator("#caption")).toContainText(/2-2-1, is the victim’s too.*not a proof/);
    await expect(await details(page)).toContainText("not told the shape");

    await page.reload();
    await page.locator("#open-more").tap();
    await expect(page.getByLabel("Hide the shape from the attacker")).toBeChecked();
    await graph(page, "SiLU").tap();
    await expect(page.locator("#victim-note")).toHaveText("SiLU · shape hidden");
  });
});
