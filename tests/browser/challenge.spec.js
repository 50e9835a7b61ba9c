// The player here knows only what the page shows.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import {
  button,
  cutTexts,
  expect,
  expectNoViolation,
  finish,
  linkTo,
  PHONE,
  press,
  settled,
  swipe,
  test,
} from "./page.js";

test.use({ start: "", reducedMotion: "reduce" });

/** A tall window has a large board, which leaves its panels the least room. */
const NARROWEST = { width: 1280, height: 800 };

const game = (page) => page.locator(".challenge");
const caption = (page) => game(page).locator(".caption");
const result = (page) => page.getByRole("region", { name: "Result" });
const link = (page, name) => game(page).getByRole("link", { name });
const tool = (page, name) => page.getByRole("button", { name: new RegExp(`^${name} `) });
const left = async (page) => Number(await page.locator(".budget b").textContent());
const numbersIn = (text) =>
  text
    .replaceAll("−", "-")
    .match(/-?\d+\.\d+/g)
    .map(Number);

/** Whether the victim says yes. One call to the page, since a level takes many. */
async function ask(page, at) {
  const said = await page.locator(".asking form").evaluate((form, at) => {
    for (const axis of [0, 1]) form.elements[axis].value = at[axis].toFixed(3);
    form.requestSubmit();
    return document.querySelector(".challenge .caption").textContent;
  }, at);
  return said.match(/it says (yes|no)/)[1] === "yes";
}

const ring = (count, radius) =>
  Array.from({ length: count }, (_, index) => {
    const angle = (2 * Math.PI * (index + 0.3)) / count;
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });

async function findGap(page) {
  const first = await ask(page, [-3, -3]);
  for (const corner of [
    [3, 3],
    [3, -3],
    [-3, 3],
  ])
    if ((await ask(page, corner)) !== first) return;
  throw new Error("All corners agree.");
}

/** Measures the slope between the middle and each point of a ring round it. */
async function goRound(page, count, radius) {
  await ask(page, [0, 0]);
  for (const at of ring(count, radius)) {
    await ask(page, at);
    await tool(page, "Slope").click();
  }
}

async function handIn(page, verdict) {
  await press(page, "Hand it in");
  await expect(result(page).locator(".verdict")).toContainText(verdict);
  await expect(result(page).locator(".verdict")).toBeFocused();
}

test("halving finds the boundary, and a game survives a reload", async ({ page }) => {
  await page.goto("./?challenge=point&seed=1");
  await tool(page, "Halve").click({ force: true });
  await expect(game(page).getByRole("alert").first()).toContainText("two different answers");
  await press(page, "Hand it in");
  await expect(game(page).getByRole("alert").last()).toContainText("still empty");
  await findGap(page);
  await press(page, "Hint");
  await expect(page.locator(".hints p")).toHaveText(/^1 of 3\. You need one yes/);

  const before = await game(page).innerText();
  await page.goto("./?challenge");
  await expect(page).toHaveURL(/challenge=point&seed=1$/);
  for (const part of [caption(page), page.locator(".hints p"), page.locator(".budget p")])
    expect(before).toContain(await part.innerText());

  const width = async () => Number((await caption(page).textContent()).match(/now (\S+) wide/)[1]);
  do await tool(page, "Halve").click();
  while ((await width()) > 0.019);
  const asked = 16 - (await left(page));
  await press(page, "Take the middle of the gap");
  await handIn(page, "Goal met");
  await expect(result(page)).toContainText("its first boundary point");
  await page.reload();
  await expect(link(page, "Find the boundary")).toContainText(`✓ ${asked}`);
  await link(page, "Next: Copy a line").click();
  await expect(game(page).getByRole("heading", { level: 2 })).toBeFocused();
  await page.goBack();
  await expect(result(page)).toContainText("Goal met");

  await link(page, "Another victim").click();
  await findGap(page);
  await press(page, "Take the middle of the gap");
  while (await left(page)) await ask(page, [0, 0]);
  await press(page, "Ask");
  await expect(game(page).getByRole("alert").first()).toContainText("No questions are left");
  await handIn(page, "Goal missed");
});

test("a promise is of the player's point, and no slip costs a question or the game", async ({
  page,
  context,
}) => {
  await page.goto("./?challenge=point&seed=7");
  await page.getByRole("application").dblclick({ position: { x: 9, y: 9 } });
  await button(page, "Ask").dblclick();
  expect(await left(page)).toBe(14);
  await findGap(page);
  await tool(page, "Halve").click();
  await press(page, "Take the middle of the gap");
  const other = await context.newPage();
  await other.addInitScript(() => {
    const { setItem } = Storage.prototype;
    window.written = [];
    Storage.prototype.setItem = function (key, value) {
      window.written.push(key);
      setItem.call(this, key, value);
    };
  });
  await other.goto(page.url());
  const before = await left(other);
  for (const _ of [1, 2, 3, 4]) await tool(page, "Halve").click();
  await expect.poll(() => left(other)).toBe(before - 4);
  // What a watching tab wrote could replace a move that it has not heard of yet.
  expect(await other.evaluate(() => window.written)).not.toContain("hardlabel-challenge");
  await other.close();

  await button(page, "Give up").dblclick();
  await press(page, "Keep playing");
  const promise = await page.getByText(/^Your point is/).textContent();
  await handIn(page, "Goal missed");
  const [distance] = numbersIn(await result(page).locator(".verdict").textContent());
  expect(numbersIn(promise)[0]).toBeGreaterThanOrEqual(distance);

  await press(page, "Start again");
  await expect(page.locator(".budget b")).toHaveText("16");
  await findGap(page);
  while (await left(page)) await tool(page, "Halve").click();
  await press(page, "Take the middle of the gap");
  await handIn(page, "Goal met");
  await expect(result(page)).toContainText("does not count");
  await expect(page.locator(".best")).toHaveCount(0);

  // A tab that slept has heard of no change.
  await press(page, "Start again");
  await page.evaluate(() => {
    const kept = JSON.parse(localStorage.getItem("hardlabel-challenge"));
    kept.games[0][1].moves = [1, 2].map((x) => ({ kind: "ask", at: [x, 0] }));
    localStorage.setItem("hardlabel-challenge", JSON.stringify(kept));
  });
  await press(page, "Hint");
  await expect(page.locator(".budget b")).toHaveText("14");
  for (const name of ["Give up", "Show the victim"]) await press(page, name);
  await expect(result(page)).toContainText("no grade");
});

async function fitLine(page, seed, isRight) {
  await page.goto(`./?challenge=line&seed=${seed}`);
  // A level's line is never steep, and passes near the middle.
  for (const x of [-0.7, 0.7]) {
    for (const y of [-3, 3]) await ask(page, [x, y]);
    await tool(page, "Bisect").click();
  }
  await press(page, "Fit a line to your points");
  const fits = (await page.locator(".check").textContent()).includes("fits");
  if (fits !== isRight) await press(page, "Swap yes and no");
}

test("two points copy a line at any scale, and the wrong side loses", async ({ page }) => {
  await page.setViewportSize(NARROWEST);
  await fitLine(page, 2, false);
  expect(await cutTexts(page, ".challenge")).toEqual([]);
  await expect(page.locator(".check")).toContainText("contradicts");
  await handIn(page, "Goal missed");

  await fitLine(page, 1, true);
  for (const field of await page.locator(".equation input").all()) {
    const tripled = 3 * numbersIn(await field.inputValue())[0];
    await field.fill(` ${tripled.toFixed(4).replace(".", ",")}`);
  }
  await handIn(page, "Goal met");
  await expect(result(page)).toContainText("attack copied it");
  const machine = await page.locator(".lane b").last().textContent();
  await link(page, "Watch the machine").click();
  await expect(game(page)).toHaveCount(0);
  await settled(page);
  expect((await finish(page)).queries).toBe(Number(machine.replace(/\D/g, "")));
});

/** Measures at both ends of the arc that says yes, and then near its middle until it has three pieces. */
async function measureThree(page) {
  await ask(page, [0, 0]);
  const [points, yes] = [ring(16, 2.95), []];
  for (const at of points) yes.push(await ask(page, at));
  const start = yes.findIndex((says, index) => says && !yes.at(index - 1));
  const count = yes.filter(Boolean).length;
  for (const step of [0, count - 1, count >> 1, (count >> 1) + 1, (count >> 1) - 1]) {
    if (/measured piece C/.test(await caption(page).textContent())) return;
    await ask(page, points[(start + step) % 16]);
    await tool(page, "Slope").click();
  }
}

test("three slopes copy two neurons, with the right piece in the middle", async ({ page }) => {
  await page.setViewportSize(NARROWEST);
  for (const [piece, check, verdict] of [
    ["A", "contradicts", "missed"],
    ["C", "fits", "met"],
  ]) {
    await page.goto("./?challenge=neurons&seed=1");
    await measureThree(page);
    await press(page, `Piece ${piece}`);
    await expect(page.locator(".check")).toContainText(check);
    expect(await cutTexts(page, ".challenge")).toEqual([]);
    await expectNoViolation(page, "playing");
    await handIn(page, `Goal ${verdict}`);
    if (verdict === "missed") await page.evaluate(() => localStorage.clear());
  }
  const cells = await result(page)
    .getByRole("row", { name: "neuron 1" })
    .getByRole("cell")
    .allTextContents();
  const [theirs, ours] = cells.map(numbersIn);
  for (const index of [0, 1, 2]) expect(ours[index]).toBeCloseTo(theirs[index], 1);
  await page.emulateMedia({ colorScheme: "dark" });
  await expectNoViolation(page, "the result, dark");
});

test("slopes trace a drawing, and too few lose", async ({ page }) => {
  await page.goto("./?challenge=drawing&seed=5");
  await goRound(page, 10, 2.9);
  await handIn(page, /Goal met.*It was a house/);
  await link(page, "Another victim").click();
  await goRound(page, 3, 2.9);
  await handIn(page, "Goal missed");
});

const challengeOf = (job, changes) => linkTo(job, {}, changes).replace("#", "?challenge#");

test("a link's victim stays hidden until the reveal", async ({ page }) => {
  const shown = [];
  // They have one shape, so nothing may tell them apart.
  for (const name of ["missing-piece", "two-neurons"]) {
    await page.goto(challengeOf(name));
    await page.reload();
    await expect(caption(page)).toBeVisible();
    await expect(game(page)).toContainText("rests on honour");
    shown.push(await page.locator("body").innerHTML());
  }
  expect(shown[0]).toBe(shown[1]);
  await expect(page.locator("#demo")).toBeHidden();
  await measureThree(page);
  await handIn(page, "Goal met");
  await press(page, "Start again");
  expect(await left(page)).toBe(300);
});

test("any victim is a challenge, and a bad address says why it is none", async ({ page }) => {
  await page.goto(challengeOf("mnist-digits-784-16-10", { maxQueries: 25 }));
  await expect(game(page)).toContainText("one plane through the victim’s 784 inputs");
  await page.getByRole("application").press("Enter");
  await expect(caption(page)).toContainText(/it says class \d/);
  expect(await left(page)).toBe(24);

  await page.goto(challengeOf("line", { range: [[100, 200]] }).replace("?", "?embed&"));
  await expect(game(page)).toContainText("2-1 network");
  await ask(page, [180, 120]);
  await expect(caption(page)).toContainText("At (180.0, 120.0) it says yes");
  await page.getByRole("textbox", { name: "x₁" }).fill("50");
  await press(page, "Ask");
  await expect(game(page).getByRole("alert").first()).toContainText("off the board");

  await page.evaluate(() =>
    localStorage.setItem("hardlabel-challenge", '{"games":[["point/1",{"moves":[7]}]]}'),
  );
  await page.goto("./?challenge=point");
  expect(await left(page)).toBe(16);
  for (const [address, cause] of [
    [challengeOf("heart").slice(0, 60), "cut short"],
    ["./?challenge=<b>", "no level named “<b>”"],
    ["./?challenge=line&seed=-1", "whole number"],
  ]) {
    await page.goto(address);
    await expect(game(page).getByRole("alert")).toContainText(cause);
  }
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test("the board and its tools share the screen, and a finger draws", async ({ page }) => {
    await page.goto("./?challenge=drawing&seed=5");
    const board = page.getByRole("application");
    await board.tap();
    await board.tap({ position: { x: 20, y: 20 } });
    for (const part of [board, caption(page), tool(page, "Slope"), page.locator(".budget")])
      await expect(part).toBeInViewport({ ratio: 1 });
    for (const control of await game(page).locator("button, a, input").all()) {
      const { width, height, x } = await control.boundingBox();
      expect([Math.min(width, height) >= 44, x + width <= PHONE.width]).toEqual([true, true]);
    }
    await expectNoViolation(page, "a phone");

    await button(page, "Draw by hand").tap();
    const { x, y, width } = await board.boundingBox();
    await swipe(page, ...ring(12, 80).map(([dx, dy]) => [x + width / 2 + dx, y + width / 2 + dy]));
    await expect(page.locator(".check")).toHaveText("✓ It fits your 2 answers.");
    await press(page, "Undo");
    await expect(page.locator(".check")).toContainText("No outline yet");
    await press(page, "Redo");
    await handIn(page, /Goal missed.*matches [5-8]\d/);
  });
});

test("the homework prints on a page, its key is right, and the manual's solution works", async ({
  page,
}, info) => {
  await page.goto("./?challenge=homework&seed=7");
  await expect(page.locator(".paper")).toContainText(/Sheet [A-Z]{4} ·/);
  const [, mark] = (await page.locator(".paper").textContent()).match(/Sheet (\w+)/);
  await page.evaluate(() =>
    addEventListener("beforeprint", () => Object.assign(window, { printed: location.search })),
  );
  expect((await page.locator(".answer").allTextContents()).join("")).toBe("");
  const pages = async () => (await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g).length;
  expect(await pages()).toBe(1);
  expect(await page.evaluate(() => window.printed)).toBe("?challenge=homework");
  await expect(page).toHaveURL(/seed=7$/);
  await press(page, "Show the key");
  await expect(page.locator(".paper")).toContainText(`Key to sheet ${mark}, from seed 7`);
  expect(await pages()).toBe(1);
  await expectNoViolation(page, "the key");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page, "Save the victim"),
  ]);
  const file = info.outputPath("victim.json");
  await download.saveAs(file);
  const [{ weight, bias }] = JSON.parse(readFileSync(file, "utf8")).layers;
  const lines = await page.locator("li:last-child .answer p", { hasText: "=" }).allTextContents();
  const key = lines.map((line) => numbersIn(line.replaceAll("− ", "−")));
  expect(key.sort()).toEqual(weight.map((row, neuron) => [...row, bias[neuron]]).sort());

  const folder = resolve(join(process.env.CARGO_TARGET_DIR ?? "target", "debug"));

  const options = {
    cwd: dirname(file),
    env: { ...process.env, PATH: `${folder}:${process.env.PATH}` },
  };
  execFileSync("python3", [resolve("examples/attack.py")], options);
  const report = execFileSync(
    "hardlabel",
    ["compare", "victim.json", "guess.json", "--json"],
    options,
  );
  expect(JSON.parse(report).parameterError).toBeLessThan(1e-6);
});
