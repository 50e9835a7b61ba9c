import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { RESULT } from "../../www/story/timeline.js";
import { DEFAULT_SETTINGS } from "../../www/victim/examples.js";
import {
  button,
  details,
  expect,
  expectNoViolation,
  fromMore,
  linkTo,
  open,
  PHONE,
  picture,
  pixelOf,
  press,
  shared,
  test,
} from "./page.js";

const BLOCKS = ["Signature", "Patterns", "Guess", "Weights", "Biases", "Filters", "Scale"];

const at = (job, worksheet, view) => linkTo(job, { place: RESULT, worksheet, ...view });
const random = (shape) => ({
  source: { random: { shape, seed: 1, conditions: true } },
  settings: DEFAULT_SETTINGS,
});
const sheetOf = (page) => page.getByRole("region", { name: "Worksheet", exact: true });

async function turnTo(page, name) {
  await press(page, name);
  await expect(button(page, name)).toHaveAttribute("aria-current");
}

const numbersIn = (text) => (text.replaceAll("−", "-").match(/-?\d+(\.\d+)?/g) ?? []).map(Number);

/** The text of each cell of a table's body, row by row. */
const cellsOf = (table) =>
  table
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map(({ cells }) => [...cells].map((cell) => cell.textContent)));

const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
const transposed = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));

/** Gauss–Jordan elimination. Rows beyond the unknowns must agree with the others. */
function solve(matrix, right) {
  const rows = matrix.map((row, index) => [...row, right[index]]);
  const solved = matrix[0].map((_, column) => {
    const size = (row) => (row.isUsed ? -1 : Math.abs(row[column]));
    const pivot = rows.reduce((best, row) => (size(row) > size(best) ? row : best));
    pivot.isUsed = true;
    for (const row of rows.filter((row) => row !== pivot)) {
      const factor = row[column] / pivot[column];
      for (const index of row.keys()) row[index] -= factor * pivot[index];
    }
    return pivot;
  });
  for (const row of rows.filter(({ isUsed }) => !isUsed)) expect(row.at(-1)).toBeCloseTo(0, 5);
  return solved.map((row, column) => row.at(-1) / row[column]);
}

/** Section 5.2, from the signature and the guess alone: each neuron's weights, then its bias. */
function byHand(signature, guess, widths) {
  const [layers, roles] = [[], [...guess]];
  let slopes;
  for (const width of widths) {
    const next = roles.splice(0, width).map((r) => signature[r.piece].gamma.map((g) => r.sign * g));
    layers.push(slopes ? next.map((right) => solve(transposed(slopes), right)) : next);
    slopes = next;
  }
  const equations = guess.map(({ piece, on }) => {
    let [effect, number, entries] = [[1], guess.length, [1]];
    for (const layer of layers.slice(1).reverse()) {
      number -= layer[0].length;
      effect = transposed(layer).map((w, j) => (on.includes(number + j) ? dot(w, effect) : 0));
      entries = [...effect, ...entries];
    }
    const { gamma, b } = signature[piece];
    return [entries, (dot(effect, transposed(layers[0])[0]) / gamma[0]) * b];
  });
  const biases = solve(...transposed(equations));
  return layers.flat().map((weights, index) => [...weights, biases[index]]);
}

/** Solves each system of the open block as it is written, and checks the solution under it. */
async function solveWritten(page) {
  const solutions = [];
  for (const table of await sheetOf(page).getByRole("table", { name: "System of" }).all()) {
    const rows = (await cellsOf(table)).map((cells) => cells.slice(1).flatMap(numbersIn));
    const stated = (await table.locator("tfoot tr").allInnerTexts()).map(numbersIn);
    const matrix = rows.map((row) => row.slice(0, stated[0].length));
    const rights = transposed(rows).slice(stated[0].length);
    const own = stated.map((_, side) => solve(matrix, rights[side]));
    expectClose(stated, own);
    solutions.push(...own);
  }
  return solutions;
}

function expectClose(rows, wanted) {
  expect(rows).toEqual(wanted.map((row) => row.map((value) => expect.closeTo(value, 5))));
}

test.use({ start: "", permissions: ["clipboard-read", "clipboard-write"] });

for (const [shape, job] of [
  ["2-2-1", "two-neurons"],
  ["2-2-2-1", "two-layers"],
  ["8-3-1", random("8-3-1")],
]) {
  test(`the numbers on the page solve to the result's weights for ${shape}`, async ({ page }) => {
    const widths = shape.split("-").slice(1).map(Number);
    await open(page, at(job));
    await press(page, "Worksheet");
    await press(page, "in full");
    await picture(page, "victim");
    const signature = {};
    for (const [piece, gamma, b] of await cellsOf(page.getByRole("table", { name: "Signature" })))
      signature[piece] = { gamma: numbersIn(gamma), b: numbersIn(b)[0] };

    await turnTo(page, "Guess");
    const guess = await sheetOf(page)
      .locator("tbody tr")
      .evaluateAll((rows) =>
        rows.map((row) => ({
          piece: row.querySelector("[aria-label^=Piece]").value,
          sign: row.querySelector("[aria-label^=Sign]")?.value === "−" ? -1 : 1,
          on: row.querySelector("[role=img]").ariaLabel.match(/\d+/g).map(Number),
        })),
      );
    await turnTo(page, "Weights");
    const first = (await sheetOf(page).locator(".line").allInnerTexts()).map(numbersIn);
    const weights = [...first, ...(await solveWritten(page))];
    await turnTo(page, "Biases");
    const [biases] = await solveWritten(page);

    const shown = {};
    for (const [name, , found] of await cellsOf((await details(page)).locator(".comparison"))) {
      const unit = name.split(" · ")[0];
      shown[unit] = [...(shown[unit] ?? []), ...numbersIn(found)];
    }
    // The result lists a neuron's first four weights.
    const listed = (row) => [...row.slice(0, -1).slice(0, 4), row.at(-1)];
    expectClose(Object.values(shown), byHand(signature, guess, widths).map(listed));
    expectClose(
      Object.values(shown),
      weights.map((row, index) => listed([...row, biases[index]])),
    );
  });
}

test("each link of the table from the paper shows what the table quotes", async ({ page }) => {
  test.slow();
  const doc = readFileSync("docs/teaching.md", "utf8");
  const targets = new Map([...doc.matchAll(/^\[(.+)\]: \S+?(#\S+)$/gm)].map(([, ...pair]) => pair));
  const rows = [...doc.matchAll(/^\| [3-6][.\d]* \| (.+?) \| \[.+?\]\[(.+?)\] \| “(.+)” \|$/gm)];
  expect(new Set(rows.map((row) => row[2]))).toEqual(new Set(targets.keys()));
  const subjects = rows.map((row) => row[1]).join();
  const named = { Definition: [11, 12, 13, 14], Lemma: [1, 2], Step: [1, 2, 3, 4, 5] };
  for (const [noun, numbers] of Object.entries(named))
    for (const number of numbers) expect(subjects).toContain(`${noun} ${number}`);
  for (const [, subject, name, quoted] of rows) {
    await open(page, `./${targets.get(name)}`);
    await expect(page.locator("#demo"), subject).toContainText(quoted, { useInnerText: true });
    await expect(page.getByRole("alert")).toBeHidden();
  }
});

test("it follows the story, and fills in as pieces are found", async ({ page }) => {
  await open(page, linkTo("two-layers"));
  const seen = [];
  while (!(await page.locator("[data-outcome]").count())) {
    await press(page, "Step");
    await picture(page, "victim");
    const sheet = sheetOf(page);
    if (!(await sheet.count())) continue;
    const block = await sheet.locator("[aria-current]").innerText();
    seen.push(`${block} ${await sheet.locator(block === "Weights" ? "h3" : "tbody tr").count()}`);
  }
  expect([...new Set(seen)]).toEqual([
    "Signature 1",
    expect.stringMatching(/Signature [5-9]/),
    ...["Patterns 5", "Guess 5", "Weights 1", "Weights 2", "Weights 3", "Biases 5", "Filters 0"],
  ]);
});

test("a visitor's guess is solved, caught by a filter, and kept in the link", async ({ page }) => {
  await open(page, at("two-neurons", "guess"));
  const verdicts = page.getByRole("list", { name: "What the filters say" });
  await expect(verdicts.getByRole("img", { name: "passes" })).toHaveCount(3);
  const [right, sign] = [
    await picture(page, "recovered"),
    page.getByLabel("Sign with only neuron 1"),
  ];
  await sign.focus();
  await sign.selectOption("−");
  await expect(page.locator("#caption")).toContainText("its signs contradict the guess");
  await expect(verdicts).toContainText("✗ sign filter");
  await expect(sign).toBeFocused();
  expect(await picture(page, "recovered")).not.toBe(right);

  const [link, words] = [await shared(page), await sheetOf(page).innerText()];
  await page.goto("about:blank");
  await open(page, link);
  await expect(sheetOf(page)).toHaveText(words, { useInnerText: true });

  await press(page, "Best guess");
  const pieces = sheetOf(page).getByLabel("Piece with");
  const names = () => pieces.evaluateAll((all) => all.map(({ value }) => value));
  await expect(sheetOf(page)).toContainText("guess 1 of 6, kept");
  const [one, two, all] = await names();
  await pieces.last().selectOption(one);
  await expect.poll(names).toEqual([all, two, one]);
  await turnTo(page, "Filters");
  await expect(sheetOf(page).getByRole("button", { name: /^Candidate \d/ })).toHaveCount(6);
  await expect(sheetOf(page).getByRole("button", { name: /passes all three/ })).toHaveCount(1);
});

test("pointing at a row, a word or an object lights the others, and terms are defined", async ({
  page,
}) => {
  await open(page, at("two-neurons", "signature"));
  const [victim, rows] = [page.locator("#victim"), sheetOf(page).locator("tbody tr")];
  for (const index of [1, 2]) {
    await rows.nth(index)[index === 1 ? "hover" : "focus"]();
    await expect(victim).toHaveAttribute("aria-label", new RegExp(`On ${"ABC"[index]} `));
  }
  // On the boundary, where only neuron 1 is on.
  await page.mouse.move(...(await pixelOf(page, [0.8333, -2])));
  await expect(sheetOf(page).locator("tr.lit")).toContainText("(1, −0.167)");
  await expect(victim).toHaveAttribute(
    "aria-label",
    /only neuron 1 is on, so f = 1.2 x₁ − 0.2 x₂ − 1.4/,
  );

  await turnTo(page, "Scale");
  await button(page, "Show the victim’s neuron 2").focus();
  await expect(sheetOf(page).locator("tr.lit")).toContainText("b₂ = 0.4 ÷ 0.15 = 2.667");

  await turnTo(page, "Patterns");
  await page.locator("#caption").getByRole("button", { name: "activation pattern" }).press("Enter");
  await expect(page.locator(".definition")).toContainText("Which neurons are on");
  await page.keyboard.press("Escape");
  await expect(page.locator(".definition")).toBeHidden();
});

test("a block copies as LaTeX, and the exported report has the same numbers", async ({ page }) => {
  await open(page, at("two-neurons", "weights"));
  await press(page, "copy LaTeX");
  await expect(page.locator("#notice")).toContainText("LaTeX");
  const latex = await page.evaluate(() => navigator.clipboard.readText());
  expect(latex).toContain("\\begin{bmatrix} 1 & -1 \\\\ -0.167 & 7.333 \\end{bmatrix}");
  expect(latex).toContain("w_{3} = \\begin{bmatrix} 1.127 \\\\ 0.127 \\end{bmatrix}");
  expect(latex).toMatch(/^[ -~\n]+$/);

  await fromMore(page, "Export");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Report as JSON" }).click(),
  ]);
  const { worksheet } = JSON.parse(await readFile(await download.path(), "utf8"));
  expectClose([worksheet.solution.layers[1].neurons[0].solution], [[1.2 / 1.065, 0.135 / 1.065]]);
});

test("a hidden victim's weights and patterns stay out of it", async ({ page }) => {
  await open(page, at("two-neurons", "signature", { hidden: true }));
  await expect(button(page, "Scale")).toBeHidden();
  for (const block of BLOCKS.filter((name) => name !== "Scale")) {
    await turnTo(page, block);
    await expect(sheetOf(page)).not.toContainText(/1\.065|0\.5 ÷|Found:/);
  }
  await press(page, "Hide the victim");
  await turnTo(page, "Scale");
  await expect(sheetOf(page)).toContainText("1.065");
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true, colorScheme: "dark" });

  test("every block fits, has room for a finger, and passes axe", async ({ page }) => {
    test.slow();
    await open(page, at("two-layers"));
    await button(page, "Worksheet").tap();
    for (const block of BLOCKS) {
      await button(page, block).tap();
      await expect(button(page, block)).toHaveAttribute("aria-current");
      const faults = await sheetOf(page).evaluate((sheet) => [
        ...[...sheet.querySelectorAll("button, select")]
          .filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44)
          .map(({ textContent }) => `small ${textContent}`),
        ...[document.documentElement, sheet.querySelector(".scroller")]
          .filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)
          .map(({ tagName }) => `wide ${tagName}`),
      ]);
      expect.soft(faults, block).toEqual([]);
      await expectNoViolation(page, block, ".attacker");
    }
  });
});
