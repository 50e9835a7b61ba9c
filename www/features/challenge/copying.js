/** The panel in which the player makes a copy and hands it in. */
/** @import { Board } from "./board.js" */
/** @import { Outlines } from "./outlines.js" */
/** @import { Round } from "./round.js" */
/** @import { CopyForm } from "./types.js" */

import {
  box,
  button,
  isSecondClick,
  make,
  math,
  note,
  numberField,
  setText,
  tint,
} from "../../lib/dom.js";
import { neuronTone } from "../../render/palette.js";
import { decimal, plural } from "../../text/format.js";
import { count } from "../../text/say.js";
import { parametersOf } from "../../victim/network.js";
import { table } from "../../widgets/table.js";
import { undone } from "./outlines.js";
import { panel, refusals } from "./parts.js";
import { FIELDS } from "./round.js";
import { wiring } from "./wiring.js";
import { pieceName, promise, sum } from "./words.js";

/** @typedef {{ round: Round, board: Board, fields: HTMLInputElement[], attempt: (act: () => void) => void }} FormParts */

/** @param {number[]} numbers @param {number} [digits] */
const typed = (numbers, digits = 3) => numbers.map((value) => decimal(value, digits));

/** @param {FormParts} parts @returns {CopyForm} */
function pointForm({ round, fields, attempt }) {
  const takeMiddle = () => {
    const { gap } = round.notebook;
    if (!gap) throw new Error("There is no gap yet. First find a yes and a no.");
    round.change({ fields: typed(gap.middle, 4) });
  };
  const labels = ["x₁", "x₂"].map((name, axis) => make("label", {}, math(name), fields[axis]));
  const take = button("Take the middle of the gap", () => attempt(takeMiddle));
  const bound = note();
  const show = () => setText(bound, promise(round));
  return { nodes: [box("coordinates", ...labels), take, bound], show };
}

/** @param {FormParts} parts @returns {CopyForm} */
function lineForm({ round, fields: [a, b, c], attempt }) {
  const working = note();
  const rule = () => {
    const { through, plane } = round.hidden.rule();
    round.change({ fields: typed(plane) });
    working.textContent = `The weights stand at right angles to the way from point ${through[0] + 1} to point ${through[1] + 1}, and the bias puts both points on the line. Is yes on the right side?`;
  };
  const swap = () => {
    const { answer, why } = round.copy;
    if (answer?.kind !== "weights") throw new Error(why);
    const [{ weight, bias }] = answer.network.layers;
    round.change({
      fields: [...weight[0], ...bias].map((value) => String(-value).replace("-", "−")),
    });
  };
  const buttons = [
    button("Fit a line to your points", () => attempt(rule)),
    button("Swap yes and no", () => attempt(swap)),
  ];
  const equation = box("equation", a, math("x₁ +"), b, math("x₂ +"), c, math("> 0"));
  return {
    nodes: [note("It says yes where"), equation, box("row", ...buttons), working],
    show() {},
  };
}

/** @param {FormParts} parts @returns {CopyForm} */
function neuronsForm({ round, fields, attempt }) {
  const [choices, working] = [box("row"), box("working")];
  const ask = make("legend", {}, "Along which piece are both neurons on?");
  /** @param {number} both */
  const solve = (both) => {
    round.change({ both, fields: typed(parametersOf(round.hidden.solve(both).network)) });
  };
  const names = [1, 2].map((n) => tint(make("span", {}, `Neuron ${n}`), neuronTone(n)));
  const weights = [
    table(
      ["", "x₁", "x₂", "bias"],
      [0, 1].map((n) => [names[n], ...fields.slice(3 * n, 3 * n + 3)]),
    ),
    table(["", "h₁", "h₂", "bias"], [["Output", ...fields.slice(6)]]),
  ];
  const show = () => {
    const [{ pieces }, { both }] = [round.notebook, round.progress];
    for (const [index, { twin }] of pieces.entries()) {
      const value = String(index);
      if (twin !== undefined || choices.querySelector(`[value="${value}"]`)) continue;
      choices.append(
        button(`Piece ${pieceName(pieces, index)}`, () => attempt(() => solve(index)), { value }),
      );
    }
    for (const choice of choices.querySelectorAll("button"))
      choice.ariaPressed = String(choice.value === String(both));
    if (both === undefined) {
      const wait =
        "A neuron is on where its sum is positive, and passes that on as h. Measure three pieces, or work the weights out and type them.";
      return working.replaceChildren(note(choices.children.length < 3 ? wait : ""));
    }
    const { outer, factors } = round.hidden.solve(both);
    const [one, two] = outer.map((piece) => pieceName(pieces, piece));
    const lines = [
      math(`${pieceName(pieces, both)} = ${sum(factors, [one, two], 2)}`),
      ...[one, two].map((piece, n) => {
        const line = math(`neuron ${n + 1} = ${sum([factors[n], factors[2]], [piece], 2)}`);
        return tint(line, neuronTone(n + 1));
      }),
    ];
    const signs = factors.every((factor) => factor > 0)
      ? "All three factors are positive, as they must be."
      : "A factor is negative, so this cannot be the piece.";
    return working.replaceChildren(...lines, note(signs));
  };

  return {
    nodes: [make("fieldset", {}, ask, choices), working, box("numbers", ...weights)],
    show,
  };
}

/** @param {FormParts} parts @returns {CopyForm} */
function outlineForm({ round, board }) {
  const how = note();
  const toggle = button("Draw by hand", () => {
    board.isDrawing = !board.isDrawing;
    round.onchange();
    if (board.isDrawing) board.canvas.scrollIntoView({ block: "nearest" });
  });
  /** What each Undo took back, and what it left. @type {{ from: Outlines, to: Outlines }[]} */
  const taken = [];
  const canRedo = () => taken.at(-1)?.to.loops === round.progress.loops;
  const undo = button("Undo", () => {
    const { loops, dragged } = round.progress;
    if (!loops.some((loop) => loop.length)) return;
    const to = undone({ loops, dragged });
    taken.push({ from: { loops, dragged }, to });
    round.change(to);
  });
  const redo = button("Redo", () => canRedo() && round.change({ ...taken.pop()?.from }));
  const show = () => {
    const hasDrawn = round.progress.loops.some((loop) => loop.length);
    toggle.ariaPressed = String(board.isDrawing);
    undo.ariaDisabled = String(!hasDrawn);
    redo.ariaDisabled = String(!canRedo());
    const joined =
      "Each slope that you measure is joined to its neighbours. Or ask wherever you like, and draw the outline yourself.";
    const drawn = "Your drawing is the copy. Undo all of it to go back to the measured pieces.";
    const drawing =
      "Drag round a shape, or click its corners and then the first again. This asks nothing. Press Draw by hand again to go on asking.";
    setText(how, board.isDrawing ? drawing : hasDrawn ? drawn : joined);
  };
  return { nodes: [box("row", toggle, undo, redo), how], show };
}

const FORMS = { point: pointForm, line: lineForm, neurons: neuronsForm, outline: outlineForm };

/** Whether the copy suits the answers in hand, which costs no question. @param {Round} round */
function check({ copy: { answer, wrong }, notebook: { asked } }) {
  if (!answer || answer.kind === "point" || !asked.length) return "";
  if (answer.kind === "sketch" && !answer.sketch.outlines.length)
    return "No outline yet: it gives one answer everywhere.";
  return wrong.length
    ? `✗ It contradicts ${count(wrong.length)} of your ${plural(asked.length, "answer")}.`
    : `✓ It fits your ${plural(asked.length, "answer")}.`;
}

/** The two ways to end a game. Giving up asks first. @param {Round} round @param {FormParts["attempt"]} attempt */
function endOf(round, attempt) {
  /** Each takes the place of another, which a double click must not reach. @type {(text: string, act: () => void, className?: string) => HTMLElement} */
  const choice = (text, act, className = "") =>
    make(
      "button",
      { type: "button", className, onclick: (event) => isSecondClick(event) || act() },
      text,
    );
  /** @param {HTMLElement[]} parts @param {HTMLElement} focus */
  const offer = (parts, focus) => {
    end.replaceChildren(...parts);
    focus.focus();
  };
  const handIn = choice("Hand it in", () => attempt(() => round.handIn()), "primary");
  const stay = choice("Keep playing", () => offer([handIn, giveUp], giveUp), "primary");
  const leave = choice("Show the victim", () => round.change({ ended: "given-up" }));
  const warning = note("Giving up shows the victim, and ends this game without a grade.");
  /** @type {HTMLElement} */
  const giveUp = choice("Give up", () => offer([warning, stay, leave], stay));
  const end = box("end", handIn, giveUp);
  return end;
}

/** @param {Round} round @param {Board} board */
export function copyingPanel(round, board) {
  const { copy, task, notes } = round.puzzle;
  const { element: refusal, attempt } = refusals();
  const fields = FIELDS[copy].map(numberField);
  for (const field of fields)
    field.oninput = () =>
      round.change({ both: undefined, fields: fields.map(({ value }) => value) });
  const form = FORMS[copy]({ round, board, fields, attempt });
  const verdict = make("p", { className: "check", role: "status" });
  const end = endOf(round, attempt);
  const goal = make("p", { className: "goal" }, task);
  const wires = box("room");
  const body = box(
    "body",
    goal,
    ...notes.map((text) => note(text)),
    ...form.nodes,
    verdict,
    refusal,
    wires,
    end,
  );

  const show = () => {
    for (const [index, field] of fields.entries()) {
      const value = round.progress.fields[index] ?? "";
      if (field.value !== value) field.value = value;
    }
    form.show();
    const { answer } = round.copy;
    const network = answer?.kind === "weights" ? answer.network : undefined;
    if (copy !== "outline") wires.replaceChildren(wiring(copy === "neurons" ? 2 : 0, network));
    refusal.textContent = "";
    setText(verdict, check(round));
    verdict.classList.toggle("holds", verdict.textContent.startsWith("✓"));
    verdict.classList.toggle("fails", round.copy.wrong.length > 0);
  };
  const title = copy === "point" ? "Your point" : "Your copy";
  return { element: panel("copying", title, "one try", body), show };
}
