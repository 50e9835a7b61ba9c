/** A sheet to print, on which two neurons are recovered with a pencil, and its key. */
/** @import { Homework } from "../../wasm/hardlabel.js" */

import {
  box,
  button,
  download,
  make,
  math,
  note,
  numberField,
  withElements,
} from "../../lib/dom.js";
import { svg, svgText } from "../../lib/svg.js";
import { decimal } from "../../text/format.js";
import { readWhole } from "../../text/numbers.js";
import { homework, Model } from "../../wasm/hardlabel.js";
import { table } from "../../widgets/table.js";
import { LAST_SEED } from "./levels.js";
import { addressOf, refusals } from "./parts.js";
import { say } from "./text.js";
import { letter, sum } from "./words.js";
import "./homework.css";

const AXES = ["x₁", "x₂"];

/** @param {number[]} point */
const pair = (point) => `(${point.map((value) => decimal(value, 3)).join(", ")})`;

/** Squared paper from −3 to 3, and on the key the boundary. @param {Homework} [key] */
function graph(key) {
  const label = say(key ? "challenge.boundary-through-six-points" : "challenge.squared-paper");
  const paper = svg("svg", { viewBox: "-345 -325 670 670", role: "img", "aria-label": label });
  /** @type {(kind: string, runs: number[][][]) => void} */
  const path = (kind, runs) => {
    const d = runs.map((run) => `M${run.map(([x, y]) => `${100 * x},${-100 * y}`).join(" ")}`);
    paper.append(svg("path", { class: kind, d: d.join("") }));
  };
  /** @type {(words: string, at: number[], kind?: string) => void} */
  const text = (words, [x, y], kind) => paper.append(svgText(words, [100 * x, -100 * y], kind));
  for (let step = -15; step <= 15; step++) {
    const at = step / 5;
    const rule = [-3, 3].map((end) => [at, end]);
    path(step % 5 ? "fine" : step ? "whole" : "axis", [rule, rule.map(([x, y]) => [y, x])]);
    if (step % 5) continue;
    text(step < 15 ? decimal(at, 0) : AXES[0], [at, -3.25]);
    text(step < 15 ? decimal(at, 0) : AXES[1], [-3.25, at]);
  }
  if (!key) return paper;
  path("boundary", key.boundary);
  path(
    "dots",
    key.points.map((point) => [point, point]),
  );
  for (const [index, { plane }] of key.pieces.entries()) {
    const ends = key.points.slice(2 * index, 2 * index + 2);
    const middle = [0, 1].map((axis) => (ends[0][axis] + ends[1][axis]) / 2 - 0.3 * plane[axis]);
    text(letter(index), middle, "piece");
  }
  return paper;
}

/** Each question with its answer. @param {Homework} sheet @returns {[string, string[]][]} */
function questions({ pieces, roles, solution, rescaled, victim }) {
  const [one, two, both] = roles.map(letter);
  const [{ factors, network }, c] = [solution, -victim.layers[1].bias[0]];
  const [{ weight, bias }] = network.layers;
  /** @type {(rows: number[][], digits: number) => string[]} */
  const neurons = (rows, digits) => rows.map((row, n) => `n${"₁₂"[n]} = ${sum(row, AXES, digits)}`);
  return [
    [say("challenge.homework-question-1"), [say("challenge.homework-answer-1")]],
    [
      say("challenge.homework-question-2"),
      pieces.map(({ plane }, index) => `${letter(index)} = ${sum(plane, AXES)}`),
    ],
    [say("challenge.homework-question-3"), [say("challenge.homework-answer-3", { both })]],
    [
      say("challenge.homework-question-4"),
      [
        say("challenge.homework-answer-4", { both, sum: sum(factors, [one, two]) }),
        ...neurons(
          weight.map((row, n) => [...row, bias[n]]),
          3,
        ),
      ],
    ],
    [
      say("challenge.homework-question-5", { c: decimal(c, 1) }),
      [
        say("challenge.homework-answer-5", { c: decimal(c, 1), found: decimal(factors[2], 3) }),
        ...neurons(rescaled, 1),
        say("challenge.homework-answer-5-scale"),
      ],
    ],
  ];
}

/** Four letters that match a sheet to its key. They come from its table, since its seed opens the key. @param {Homework} sheet */
function markOf({ brackets }) {
  const thousandths = brackets
    .slice(0, 2)
    .flatMap(([no]) => no.map((value) => Math.round(1000 * Math.abs(value))));
  return thousandths.map((value) => letter(value % 26)).join("");
}

/** A browser prints the address in the margin, and the seed with it. @param {() => number} seed @param {AbortSignal} signal */
function hideSeedInPrint(seed, signal) {
  /** @param {number} [shown] */
  const readdress = (shown) => history.replaceState(null, "", addressOf("homework", shown));
  addEventListener("beforeprint", () => readdress(), { signal });
  addEventListener("afterprint", () => readdress(seed()), { signal });
}

/** @param {Homework} sheet @param {number} seed @param {boolean} isKey */
function page(sheet, seed, isKey) {
  const rows = sheet.brackets.map(([no, yes], index) => [
    letter(Math.floor(index / 2)),
    pair(no),
    pair(yes),
    make("span", { className: "answer" }, isKey ? pair(sheet.points[index]) : ""),
  ]);
  const items = questions(sheet).map(([question, lines]) => {
    const answer = box("answer", ...(isKey ? lines.map((line) => make("p", {}, line)) : []));
    answer.style.setProperty("--lines", String(lines.length));
    return make("li", {}, question, answer);
  });
  return [
    make(
      "header",
      {},
      make("h2", { tabIndex: -1 }, say("challenge.homework-title")),
      make(
        "p",
        {},
        isKey
          ? say("challenge.key-sheet-seed", { mark: markOf(sheet), seed: String(seed) })
          : say("challenge.sheet-name", { mark: markOf(sheet) }),
      ),
    ),
    make(
      "p",
      {},
      ...withElements(
        { output: math("f = max(n₁, 0) + max(n₂, 0) − c"), neuron: math("n = w₁ x₁ + w₂ x₂ + b") },
        ({ output, neuron }) => say("challenge.homework-setting", { output, neuron }),
      ),
    ),
    box(
      "given",
      table(
        [
          say("challenge.piece"),
          say("challenge.it-says-no"),
          say("challenge.it-says-yes"),
          say("challenge.boundary-point"),
        ],
        rows,
      ),
      graph(isKey ? sheet : undefined),
    ),
    make("ol", {}, ...items),
  ];
}

/** @param {number} first The seed that it opens on. @param {AbortSignal} signal Tells when it is left. */
export function homeworkScreen(first, signal) {
  let [seed, isKey] = [first, false];
  const paper = make("article", { className: "paper" });
  const { element: refusal, attempt } = refusals();
  const show = () => {
    paper.replaceChildren(...page(homework(seed), seed, isKey));
    toggle.ariaPressed = String(isKey);
  };
  const field = Object.assign(numberField(say("challenge.seed")), {
    value: String(seed),
    inputMode: "numeric",
  });
  field.onchange = () =>
    attempt(() => {
      seed = readWhole(field.value, say("page.the-seed"), 0, LAST_SEED);
      history.replaceState(null, "", addressOf("homework", seed));
      show();
    });
  const toggle = button(say("challenge.show-the-key"), () => {
    isKey = !isKey;
    show();
  });
  const save = () => {
    const model = Model.fromLayers(homework(seed).victim);
    download(`victim-${seed}.json`, new Blob([/** @type {BlobPart} */ (model.json())]));
    model.free();
  };
  show();
  hideSeedInPrint(() => seed, signal);
  const controls = box(
    "row",
    make("label", {}, say("challenge.seed"), field),
    toggle,
    button(say("challenge.save-the-victim"), save),
    button(say("challenge.print"), () => print(), { className: "primary" }),
  );
  const honour = note(say("challenge.seed-opens-key"));
  return box("homework", controls, refusal, honour, paper);
}
