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
import { decimal, neuronName } from "../../text/format.js";
import { sentences } from "../../text/say.js";
import { parametersOf } from "../../victim/network.js";
import { table } from "../../widgets/table.js";
import { undone } from "./outlines.js";
import { panel, refusals } from "./parts.js";
import { fieldNames } from "./round.js";
import { say } from "./text.js";
import { wiring } from "./wiring.js";
import { pieceName, promise, sum } from "./words.js";

/** @typedef {{ round: Round, board: Board, fields: HTMLInputElement[], attempt: (act: () => void) => void }} FormParts */

/** @param {number[]} numbers @param {number} [digits] */
const typed = (numbers, digits = 3) => numbers.map((value) => decimal(value, digits));

/** @param {FormParts} parts @returns {CopyForm} */
function pointForm({ round, fields, attempt }) {
  const takeMiddle = () => {
    const { gap } = round.notebook;
    if (!gap) throw new Error(say("challenge.no-gap-yet"));
    round.change({ fields: typed(gap.middle, 4) });
  };
  const labels = ["x₁", "x₂"].map((name, axis) => make("label", {}, math(name), fields[axis]));
  const take = button(say("challenge.take-middle-gap"), () => attempt(takeMiddle));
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
    working.textContent = say("challenge.how-line-was-fitted", {
      first: through[0] + 1,
      second: through[1] + 1,
    });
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
    button(say("challenge.fit-line-your-points"), () => attempt(rule)),
    button(say("challenge.swap-yes-no"), () => attempt(swap)),
  ];
  const equation = box("equation", a, math("x₁ +"), b, math("x₂ +"), c, math("> 0"));
  return {
    nodes: [note(say("challenge.says-yes-where")), equation, box("row", ...buttons), working],
    show() {},
  };
}

/** @param {FormParts} parts @returns {CopyForm} */
function neuronsForm({ round, fields, attempt }) {
  const [choices, working] = [box("row"), box("working")];
  const ask = make("legend", {}, say("challenge.along-piece-both-neurons"));
  /** @param {number} both */
  const solve = (both) => {
    round.change({ both, fields: typed(parametersOf(round.hidden.solve(both).network)) });
  };
  const names = [1, 2].map((n) =>
    tint(make("span", {}, say("challenge.neuron", { number: n })), neuronTone(n)),
  );
  const weights = [
    table(
      ["", "x₁", "x₂", say("page.bias")],
      [0, 1].map((n) => [names[n], ...fields.slice(3 * n, 3 * n + 3)]),
    ),
    table(["", "h₁", "h₂", say("page.bias")], [[say("challenge.output"), ...fields.slice(6)]]),
  ];
  const show = () => {
    const [{ pieces }, { both }] = [round.notebook, round.progress];
    for (const [index, { twin }] of pieces.entries()) {
      const value = String(index);
      if (twin !== undefined || choices.querySelector(`[value="${value}"]`)) continue;
      choices.append(
        button(
          say("challenge.piece-named", { piece: pieceName(pieces, index) }),
          () => attempt(() => solve(index)),
          { value },
        ),
      );
    }
    for (const choice of choices.querySelectorAll("button"))
      choice.ariaPressed = String(choice.value === String(both));
    if (both === undefined) {
      const wait = say("challenge.neuron-where-sum-positive");
      return working.replaceChildren(note(choices.children.length < 3 ? wait : ""));
    }
    const { outer, factors } = round.hidden.solve(both);
    const [one, two] = outer.map((piece) => pieceName(pieces, piece));
    const lines = [
      math(`${pieceName(pieces, both)} = ${sum(factors, [one, two], 2)}`),
      ...[one, two].map((piece, n) => {
        const line = math(`${neuronName(n + 1)} = ${sum([factors[n], factors[2]], [piece], 2)}`);
        return tint(line, neuronTone(n + 1));
      }),
    ];
    const signs = say(
      factors.every((factor) => factor > 0)
        ? "challenge.all-three-factors-positive"
        : "challenge.factor-negative-cannot-piece",
    );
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
  const toggle = button(say("challenge.draw-by-hand"), () => {
    board.isDrawing = !board.isDrawing;
    round.onchange();
    if (board.isDrawing) board.canvas.scrollIntoView({ block: "nearest" });
  });
  /** What each Undo took back, and what it left. @type {{ from: Outlines, to: Outlines }[]} */
  const taken = [];
  const canRedo = () => taken.at(-1)?.to.loops === round.progress.loops;
  const undo = button(say("page.undo"), () => {
    const { loops, dragged } = round.progress;
    if (!loops.some((loop) => loop.length)) return;
    const to = undone({ loops, dragged });
    taken.push({ from: { loops, dragged }, to });
    round.change(to);
  });
  const redo = button(
    say("challenge.redo"),
    () => canRedo() && round.change({ ...taken.pop()?.from }),
  );
  const show = () => {
    const hasDrawn = round.progress.loops.some((loop) => loop.length);
    toggle.ariaPressed = String(board.isDrawing);
    undo.ariaDisabled = String(!hasDrawn);
    redo.ariaDisabled = String(!canRedo());
    const rest = hasDrawn ? "challenge.drawing-is-the-copy" : "challenge.slopes-are-joined";
    setText(how, say(board.isDrawing ? "challenge.how-to-draw" : rest));
  };
  return { nodes: [box("row", toggle, undo, redo), how], show };
}

const FORMS = { point: pointForm, line: lineForm, neurons: neuronsForm, outline: outlineForm };

/** @param {Round} round */
const isBlank = ({ copy: { answer } }) =>
  answer?.kind === "sketch" && !answer.sketch.outlines.length;

/** @param {Round} round */
const fits = (round) => check(round) !== "" && !isBlank(round) && !round.copy.wrong.length;

/** Whether the copy suits the answers in hand, which costs no question. @param {Round} round */
function check(round) {
  const [{ answer, wrong }, { asked }] = [round.copy, round.notebook];
  if (!answer || answer.kind === "point" || !asked.length) return "";
  if (isBlank(round)) return say("challenge.no-outline-yet");
  return wrong.length
    ? say("challenge.contradicts-your-answers", { count: asked.length, wrong: wrong.length })
    : say("challenge.fits-your-answers", { count: asked.length });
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
  const handIn = choice(
    say("challenge.hand-it-in"),
    () => attempt(() => round.handIn()),
    "primary",
  );
  const stay = choice(
    say("challenge.keep-playing"),
    () => offer([handIn, giveUp], giveUp),
    "primary",
  );
  const leave = choice(say("challenge.show-the-victim"), () => round.change({ ended: "given-up" }));
  const warning = note(say("challenge.giving-up-shows-victim"));
  /** @type {HTMLElement} */
  const giveUp = choice(say("challenge.give-up"), () => offer([warning, stay, leave], stay));
  const end = box("end", handIn, giveUp);
  return end;
}

/** @param {Round} round @param {Board} board */
export function copyingPanel(round, board) {
  const { copy, task, grading, notes } = round.puzzle;
  const { element: refusal, attempt } = refusals();
  const fields = fieldNames()[copy].map(numberField);
  for (const field of fields)
    field.oninput = () =>
      round.change({ both: undefined, fields: fields.map(({ value }) => value) });
  const form = FORMS[copy]({ round, board, fields, attempt });
  const verdict = make("p", { className: "check", role: "status" });
  const end = endOf(round, attempt);
  const goal = make("p", { className: "goal" }, sentences(task, grading));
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
    verdict.classList.toggle("holds", fits(round));
    verdict.classList.toggle("fails", round.copy.wrong.length > 0);
  };
  const title = say(copy === "point" ? "challenge.your-point" : "challenge.your-copy");
  return { element: panel("copying", title, say("challenge.one-try"), body), show };
}
