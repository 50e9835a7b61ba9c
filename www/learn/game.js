/** "Be the attacker": the visitor asks a hidden victim for labels. */
/** @import { Mark } from "../story/scene.js" */
/** @import { Job, Point } from "../types.js" */
/** @import { Surface } from "../views/surface.js" */
/** @import { Visit } from "./types.js" */

import { DEFAULT_SETTINGS } from "../examples.js";
import { count, decimal, labelName, messageOf, percent, plural, scientific } from "../format.js";
import { between, distance } from "../geometry.js";
import { succeeded, VERDICTS } from "../story/verdict.js";
import { make } from "../ui/dom.js";
import { labelTone } from "../views/palette.js";
import { drawAnswer } from "../views/queries.js";
import { freshSeed, Model } from "../wasm/hardlabel.js";
import { finishedRun, victimOf } from "../worker/jobs.js";
import { Figure, fragmentOf, part, portrait } from "./figure.js";
import html from "./game.html?raw";
import { agreement, constantScore, Guess, gridOf, SIDE } from "./guess.js";
import "./learn.css";

/** Victims are drawn until neither label takes more of the board than this, or the tries run out. */
const [MOST_LOPSIDED, MOST_TRIES] = [0.75, 20];
/** Below this gap, f64 soon has no point left between two answers. */
const LEAST_GAP = 1e-13;

/** @type {(model: Model, grid: Point[]) => number[]} */
const labelsOf = (model, grid) => grid.map((point) => model.label(Float64Array.from(point)));

/** @param {string} shape */
async function drawVictim(shape) {
  const first = freshSeed();
  for (let tries = 1; ; tries++) {
    const random = { shape, seed: (first + tries) >>> 0, conditions: shape === "2-2-1" };
    /** @type {Job} */
    const job = { source: { random }, settings: { ...DEFAULT_SETTINGS, attack: "walk" } };
    const { network, window } = (await victimOf(job)).picture;
    const [model, grid] = [Model.fromLayers(network), gridOf(window)];
    const truth = labelsOf(model, grid);
    if (constantScore(truth) <= MOST_LOPSIDED || tries === MOST_TRIES) {
      return { model, network, window, truth, job, guess: new Guess(grid), revealed: false };
    }
    model.free();
  }
}

/** Starts a path round the chosen squares of the grid. @param {Surface} surface @param {(index: number) => boolean} chosen */
function traceSquares(surface, chosen) {
  const size = surface.width / SIDE;
  surface.context.beginPath();
  for (let index = 0; index < SIDE * SIDE; index++) {
    const start = index;
    if (!chosen(start)) continue;
    while ((index + 1) % SIDE && chosen(index + 1)) index++;
    const [x, y] = [start % SIDE, Math.floor(start / SIDE)];
    surface.context.rect(x * size, y * size, (index - start + 1) * size, size);
  }
  return surface;
}

class Game {
  #round;
  /** @type {Point} */
  #cursor = [0, 0];
  #root;
  #figure;

  /** @param {HTMLElement} root @param {Visit} visit @param {Awaited<ReturnType<typeof drawVictim>>} round */
  constructor(root, visit, round) {
    this.#root = root;
    const figure = new Figure(root);
    this.#figure = figure;
    const level = part(root, "select", HTMLSelectElement);
    this.#round = round;
    let asked = 0;
    const restart = async () => {
      const turn = ++asked;
      this.#say("Hiding a new victim…");
      try {
        const next = await drawVictim(level.value);
        if (turn !== asked) return;
        this.#round = next;
        this.#begin();
      } catch (error) {
        this.#say(`No new victim could be drawn. ${messageOf(error)}`);
      }
    };
    level.onchange = this.#button("new").onclick = restart;
    this.#button("reveal").onclick = () => this.#reveal();
    this.#button("watch").onclick = () => visit(this.#round.job);
    this.#button("halve").onclick = () => {
      const { bracket } = this.#round.guess;
      if (!bracket) this.#say("First find a yes and a no.");
      else if (distance(bracket.from, bracket.to) < LEAST_GAP)
        this.#say("This gap is about as small as numbers allow. Try another part of the boundary.");
      else this.#ask(between(bracket.from, bracket.to, 0.5));
    };
    const { canvas, surface } = figure;
    canvas.onclick = (event) => this.#ask(figure.pointAt(surface.pixelOf(event)));
    canvas.onfocus = canvas.onblur = () => this.#show();
    canvas.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) this.#ask(this.#cursor);
    };
    /** @param {Point} point */
    const aim = (point) => {
      this.#cursor = point;
      this.#show();
    };
    figure.steer(() => this.#cursor, aim);
    this.#begin();
  }

  /** @param {string} name */
  #button(name) {
    return part(this.#root, `#game-${name}`, HTMLButtonElement);
  }

  /** @param {string} text */
  #say(text) {
    part(this.#root, ".readout").textContent = text;
  }

  #begin() {
    const [left, bottom, right, top] = this.#round.window;
    this.#figure.frame(this.#round.window);
    this.#cursor = between([left, bottom], [right, top], 0.5);
    this.#say("A victim is hidden on the board. Ask it something.");
    this.#show();
  }

  /** @param {Point} at */
  #ask(at) {
    const { model, guess, revealed } = this.#round;
    if (revealed) return;
    const label = model.label(Float64Array.from(at));
    guess.add({ at, label });
    this.#cursor = at;
    const { bracket } = guess;
    const hint = bracket
      ? `The nearest ${labelName(1 - label, 2)} is ${scientific(distance(bracket.from, bracket.to))} away.`
      : `Now find a ${labelName(1 - label, 2)}.`;
    const place = at.map((value) => decimal(value)).join(", ");
    this.#say(`Question ${guess.asked.length}, at (${place}): ${labelName(label, 2)}. ${hint}`);
    this.#show();
  }

  async #reveal() {
    const round = this.#round;
    const { guess, truth, job } = round;
    round.revealed = true;
    const [score, constant] = [agreement(guess.labels, truth), constantScore(truth)];
    const verdict = score > constant ? "better" : "no better";
    this.#say(
      `After ${plural(guess.asked.length, "question")}, your guess is right on ${percent(score)} of the board: ${verdict} than never asking. The grey patches are where it is wrong.`,
    );
    /** @type {(name: string, ...cells: string[]) => HTMLElement} */
    const row = (name, ...cells) =>
      make("tr", {}, make("th", { scope: "row" }, name), ...cells.map((c) => make("td", {}, c)));
    let machine = row("The machine", "working…", "–");
    const rows = [
      row("Always the commoner label", "0", percent(constant)),
      row("You", count(guess.asked.length), percent(score)),
    ];
    const [body, remark] = [part(this.#root, "tbody"), part(this.#root, "#game-remark")];
    body.replaceChildren(...rows, machine);
    remark.textContent = "";
    this.#show();
    this.#button("watch").focus({ preventScroll: true });

    let words = "";
    try {
      const { result } = await finishedRun(job);
      const found = result.found && Model.fromLayers(result.found.picture);
      const share = found ? percent(agreement(labelsOf(found, guess.grid), truth)) : "–";
      found?.free();
      machine = row("The machine", count(result.queries), share);
      words = succeeded(result)
        ? "The machine asks far more than the board needs: it pins each edge to many digits, far beyond the board, and then tests its copy."
        : `${VERDICTS[result.outcome]}: ${result.reason}`;
    } catch (error) {
      [machine, words] = [row("The machine", "–", "–"), messageOf(error)];
    }
    if (round !== this.#round) return;
    body.replaceChildren(...rows, machine);
    remark.textContent = words;
  }

  #show() {
    const { guess, network, truth, revealed } = this.#round;
    const { asked, bracket, labels } = guess;
    /** @type {Mark[]} */
    const gap = bracket ? [{ kind: "segment", ...bracket, strong: true }] : [];
    this.#figure.show(revealed ? portrait(network) : gap, (surface) => {
      if (revealed) traceSquares(surface, (i) => labels[i] !== truth[i]).fill("ink", 0.3);
      for (const label of revealed ? [] : [0, 1])
        traceSquares(surface, (i) => labels[i] === label).fill(labelTone(label), 0.15);
      for (const { at, label } of asked) drawAnswer(surface, surface.toPixel(at), label, 5);
      if (!asked.length) {
        const type = { tone: "muted", size: 16, halo: true };
        surface.text("Click or tap anywhere", [surface.width / 2, surface.height / 2 - 34], type);
      }
      if (!revealed && (asked.length || surface.canvas.matches(":focus-visible")))
        surface.circle(surface.toPixel(this.#cursor), 10).stroke({ tone: "accent", width: 2 });
    });
    part(this.#root, "#game-count").textContent = count(asked.length);
    part(this.#root, "#game-score").hidden = !revealed;
    this.#button("halve").disabled = revealed;
    this.#button("reveal").disabled = revealed || !asked.length;
  }
}

/** @param {Visit} visit @returns {Promise<Node[]>} */
export async function build(visit) {
  const root = part(fragmentOf(html), ".game");
  new Game(root, visit, await drawVictim(part(root, "select", HTMLSelectElement).value));
  return [root];
}
