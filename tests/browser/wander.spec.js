// A visitor who presses whatever is in reach. HARDLABEL_SEED picks another visitor.

import { expect, open, PHONE, picture, settled, test } from "./page.js";

const SEED = Number(process.env.HARDLABEL_SEED ?? 1);
const [STOPS, ACTIONS_PER_STOP] = [10, 25];
const SIZES = [{ width: 1366, height: 768 }, { width: 900, height: 700 }, PHONE];
const KEYS = ["PageDown", "PageUp", "ArrowRight", "Space", "Escape", "Tab"];
/** What is typed into each field. The last shape takes long enough to be cancelled. */
const TYPED = {
  shape: ["2-2-1", "2-4-3", "3-2-1", "1-2-1", "5-3-1", "2-3-3-1", "2--", "12-8-8-1"],
  precision: ["1e-10", "1e-14", "7"],
  seed: ["1", "77"],
  range: ["", "-2:2"],
  clamp: ["", "3"],
  budget: ["", "500"],
  other: ["0.5", "-1", "S"],
};
/** These take many seconds, or leave the page. Each has tests of its own. */
const LEFT_OUT =
  /MNIST|digit|\d vs \d|^Save$|Send…|Load|Restore|Choose the file|Full screen|^(Start|Lab|Defend it|language)$|times as long/;

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

/** Numbers from 0 to 1, by the minimal standard generator of Park and Miller. */
function generator(seed) {
  let state = (seed * 2654435761) % 2147483647 || 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Runs in the page: the controls that a pointer can reach, in the open dialog if there is one. */
function controlsInReach() {
  scrollTo(0, 0);
  const top =
    document.querySelector("dialog[open], :popover-open") ?? document.getElementById("demo");
  const all = top.querySelectorAll("button, input, select, summary, .stage > canvas");
  return [...all].flatMap((control) => {
    const { x, y, width, height } = control.getBoundingClientRect();
    const isHit = control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    if (!isHit || control.disabled || control.readOnly) return [];
    const { id, type = control.localName } = control;
    const name =
      control.ariaLabel ??
      ((type !== "select-one" && control.textContent.trim()) || id || control.value);
    return [{ id, type, name, box: [x, y, width, height] }];
  });
}

async function useControl(page, random, pick) {
  const controls = await page.evaluate(controlsInReach);
  const control = pick(controls.filter(({ name }) => !LEFT_OUT.test(name)));
  if (!control) return "nothing in reach";
  const { id, type, name, box } = control;
  const isArea = type === "canvas" || type === "range";
  const spot = () => [0, 1].map((axis) => box[axis] + box[axis + 2] * (isArea ? random() : 0.5));
  await page.mouse.move(...spot());
  await page.mouse.down();
  if (isArea && random() < 0.5) await page.mouse.move(...spot(), { steps: 2 });
  await page.mouse.up();
  if (type === "select-one") {
    await page.keyboard.press(pick(["ArrowDown", "ArrowUp"]));
    await page.keyboard.press("Enter");
  }
  if (type !== "text" && type !== "number") return name;
  const text = pick(TYPED[id] ?? TYPED.other);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(text);
  await page.keyboard.press("Enter");
  return `${name} = ${text}`;
}

/** Presses a button if it is on show, wherever it lies. */
const pressIfShown = (page, selector) =>
  page.evaluate((selector) => {
    const element = document.querySelector(selector);
    if (element?.checkVisibility()) element.click();
  }, selector);

/** Back or Forward, unless that would leave the site. */
const travel = (page, way) =>
  page.evaluate(async (way) => {
    const next = navigation.entries()[navigation.currentEntry.index + way];
    if (next?.sameDocument)
      await Promise.allSettled(Object.values(navigation.traverseTo(next.key)));
  }, way);

/** Closes what is open, leaves Draw, and pauses once the attack has ended or been cancelled. */
async function comeToRest(page) {
  await expect(async () => {
    await page.keyboard.press("Escape");
    await expect(page.locator("dialog[open], :popover-open")).toHaveCount(0, { timeout: 200 });
    if (await page.locator("#editor").isVisible())
      await page.locator("#play").dispatchEvent("click");
    await expect(page.locator("#editor")).toBeHidden({ timeout: 2000 });
  }).toPass();
  await page
    .locator("#cancel")
    .waitFor({ state: "hidden", timeout: 1500 })
    .catch(() => pressIfShown(page, "#cancel"));
  await settled(page);
  await page.locator("#play").evaluate((play) => play.textContent === "Pause" && play.click());
  await page.mouse.move(0, 0);
  await page.locator("#demo").focus();
}

/** The victim's diagram is drawn from its weights, and shows nothing of the visitor's own doing. */
async function seenIn(page) {
  const victim = await picture(page, "victim-strip");
  const words = page.locator("#caption, #victim-note, #veil:not([hidden])");
  return { victim, words: await words.allTextContents() };
}

test("a random walk raises no error, and its link always opens the same victim and sentence", async ({
  page,
  context,
}) => {
  test.setTimeout(240_000);
  const random = generator(SEED);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const [steps, errors] = [[], []];
  const moves = {
    reload: () =>
      page
        .reload()
        .then(() =>
          page.locator("#caption", { hasNotText: "Loading…" }).waitFor({ state: "attached" }),
        ),
    back: () => travel(page, -1),
    forward: () => travel(page, 1),
    resize: () => page.setViewportSize(pick(SIZES)),
    cancel: () => pressIfShown(page, "#cancel"),
    key: () => page.keyboard.press(pick(KEYS)),
  };
  const UNUSUAL = [
    "reload",
    "back",
    "back",
    "back",
    "forward",
    "resize",
    "cancel",
    "cancel",
    "key",
    "key",
    "key",
  ];
  // Randomize must draw the same victims each time.
  await page.addInitScript(`{
    const random = (${generator})(${SEED});
    crypto.getRandomValues = (array) => Object.assign(array, array.map(() => 256 * random()));
    // The page passes Back on from a dialog that has gone. Like \`travel\`, that must stay on the site.
    const go = history.go.bind(history);
    history.go = (way) => navigation.entries()[navigation.currentEntry.index + way]?.sameDocument && go(way);
  }`);
  await page.reload();
  await settled(page);
  const other = await context.newPage();
  other.on("pageerror", (error) => errors.push(error.message));

  for (let stop = 0; stop < STOPS; stop++) {
    await page.bringToFront();
    for (let action = 0; action < ACTIONS_PER_STOP; action++) {
      const move = random() < 0.25 && pick(UNUSUAL);
      steps.push(
        move ? await moves[move]().then(() => move) : await useControl(page, random, pick),
      );
      // The page catches what its own promises throw, and shows it.
      const alert = await page.evaluate(async () => {
        await new Promise(requestAnimationFrame);
        return document.getElementById("problem-text").textContent;
      });
      expect(alert, steps.join(" → ")).not.toMatch(
        /undefined|null|NaN|not a function|unreachable|Error/,
      );
    }
    await comeToRest(page);
    // A narrow window leaves out the diagram of a small panel.
    const size = page.viewportSize();
    await page.setViewportSize(SIZES[0]);
    await expect(async () => {
      await other.goto("about:blank");
      await open(other, page.url());
      await expect.poll(() => seenIn(other), { timeout: 3000 }).toEqual(await seenIn(page));
    }, steps.join(" → ")).toPass({ timeout: 30_000 });
    await page.setViewportSize(size);
  }
  if (process.env.HARDLABEL_SEED) console.log(steps.join(" → "));
  expect(errors).toEqual([]);
});
