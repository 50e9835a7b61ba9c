import { exampleNamed } from "../../www/victim/examples.js";
import { decodeLink } from "../../www/wasm/hardlabel.js";
import {
  applySettings,
  button,
  details,
  expect,
  finish,
  linkTo,
  loadVictim,
  modelFile,
  moment,
  open,
  pixelOf,
  polygon,
  press,
  settled,
  test,
  typeShape,
} from "./page.js";

async function openPolygon(page, sides) {
  await page.getByLabel("Timeline").fill("0");
  await loadVictim(page, modelFile(polygon(sides)));
  await settled(page);
}

test("one click runs the walk where the paper's attack fails, and a link repeats it", async ({
  page,
}) => {
  await press(page, "Paper’s attack");
  await openPolygon(page, 4);
  const paper = await finish(page);
  expect(paper.outcome).toBe("failed");
  await press(page, "Try the boundary walk");
  const walk = await finish(page);
  expect(walk.outcome).toBe("same-labels");
  await expect(page.locator(".scores div")).toHaveText([
    `Paper’s attackNot recovered${paper.queries.toLocaleString("en-US")} questions`,
    `Boundary walkSame labels${walk.queries.toLocaleString("en-US")} questions`,
  ]);
  await expect(page.locator("#report")).toContainText(/Claimed out to±\d/);

  await press(page, "Share");
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  expect(await finish(tab)).toEqual(walk);
  await expect(button(tab, "Boundary walk")).toHaveAttribute("aria-pressed", "true");
  await tab.close();

  await typeShape(page, "2-2-1");
  await finish(page);
  await details(page);
  await expect(page.locator(".scores")).toHaveCount(0);
});

test("the walk's story steps both ways, and open weights are not called an error", async ({
  page,
}) => {
  // The second neuron never switches on the boundary, so nothing pins its line down.
  const layers = [
    {
      weight: [
        [1, 0.2],
        [-1, -0.2],
        [0.1, 1],
      ],
      bias: [0.3, -9, 0.2],
    },
    { weight: [[1, -2, -0.8]], bias: [-0.5] },
  ];
  await open(page, linkTo({ ...exampleNamed("star"), source: { layers } }));
  await expect(page.locator("#rail li")).toHaveText([/Ask/, /Walk/, /islands/, /Fit/, /Test/]);
  const seen = [await moment(page)];
  while (!(await page.locator("[data-outcome]").count())) {
    await press(page, "Step");
    seen.push(await moment(page));
  }
  const words = seen.map((each) => each.words).join(" ");
  expect(words).toMatch(
    /24 random.*eight times.*tiny circle.*island.*already gives a copy.*neuron lines.*coincide.*fresh/s,
  );
  expect(words).not.toMatch(/NaN|undefined|Infinity/);
  await details(page);
  await expect(page.locator("#attacker-title")).toHaveText("Same boundary, other weights");
  await expect(page.locator("#report")).not.toContainText("error");
  await expect(page.locator("#figures")).not.toContainText("error");
  await press(page, "Weights and caveats");
  for (const expected of seen.slice(-6, -1).reverse()) {
    await press(page, "Back");
    expect(await moment(page)).toEqual(expected);
  }
});

test("where two networks differ, the plane is hatched", async ({ page }) => {
  const hatched = () =>
    page.locator("#recovered").evaluate(async (canvas) => {
      await new Promise(requestAnimationFrame);
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const isRed = (at) => data[at] > 170 && data[at + 1] < 70 && data[at + 2] < 70;
      return data.filter((_, at) => at % 4 === 0 && isRed(at)).length;
    });
  const zoomOnCorner = async () => {
    await finish(page);
    await page.mouse.move(...(await pixelOf(page, [-0.161, 1.534])));
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -1500);
    await page.keyboard.up("Control");
    await expect(button(page, "Reset view")).toBeVisible();
  };
  await zoomOnCorner();
  expect(await hatched()).toBe(0);
  await applySettings(page, { Precision: "1e-2" });
  await zoomOnCorner();
  expect(await hatched()).toBeGreaterThan(50);
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("a neuron lights up in all panels by mouse, keyboard and touch", async ({ page }) => {
    await page.getByLabel("Timeline").fill("0");
    const plain = await moment(page);
    const node = button(page, "Show the victim’s neuron 1");
    const { x, y } = await node.boundingBox();
    const [line, away] = [await pixelOf(page, [0, 2.5]), await pixelOf(page, [3, 3])];
    for (const [on, off] of [
      [() => page.mouse.move(x + 11, y + 11), () => page.mouse.move(...away)],
      [() => page.mouse.move(...line), () => page.mouse.move(0, 0)],
      [() => page.touchscreen.tap(...line), () => page.touchscreen.tap(...away)],
      [() => node.focus(), () => node.blur()],
    ]) {
      await on();
      await expect(page.locator("#demo")).toHaveAttribute("data-neuron", "victim’s neuron 1");
      const { panels } = await moment(page);
      expect(panels.filter((panel) => plain.panels.includes(panel))).toEqual([]);
      await off();
      await expect(page.locator("[data-neuron]")).toHaveCount(0);
    }
    await node.press("ArrowDown");
    await expect(page.locator("#demo")).toHaveAttribute("data-neuron", "victim’s neuron 2");
  });

  test("two fingers zoom by as much as they spread", async ({ page }) => {
    await page.getByLabel("Timeline").fill("0");
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...xs) =>
      session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: xs.map((x, id) => ({ x, y: 300, id })),
      });
    await touch("touchStart", 665, 695);
    for (const apart of [30, 60, 100, 150]) await touch("touchMove", 680 - apart, 680 + apart);
    await touch("touchEnd");
    await expect.poll(() => decodeLink(page.url()).view.camera?.[2]).toBeCloseTo(0.35, 2);
  });
});
