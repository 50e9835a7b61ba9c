/** The panel with the budget, the tools and the notebook. */
/** @import { Point } from "../../types.js" */
/** @import { Round } from "./round.js" */
/** @import { Play, Tool } from "./types.js" */

import {
  box,
  button,
  inlineNote,
  isSecondClick,
  make,
  math,
  note,
  numberField,
  setText,
} from "../../lib/dom.js";
import { nouns, plural } from "../../text/format.js";
import { readDecimal } from "../../text/numbers.js";
import { count } from "../../text/say.js";
import { table } from "../../widgets/table.js";
import { panel, refusals } from "./parts.js";
import { answerName, coordinates, equationOf, pieceName, place, placeOf } from "./words.js";

/** @type {Record<Tool, [string, string]>} */
const TOOLS = {
  halve: ["Halve", "Asks midway between a yes and a no"],
  bisect: ["Bisect", "Halves the gap until it is a point"],
  slope: ["Slope", "Bisects, then measures the piece there"],
};

/** @param {Round} round @param {(at: Point) => boolean} draws Takes a typed point for a corner, if an outline is being drawn. */
export function askingPanel(round, draws) {
  const { puzzle } = round;
  const { element: refusal, attempt } = refusals();
  /** @param {Play} move */
  const play = (move) => round.progress.ended || attempt(() => round.play(move));

  const [left, spent, words] = [make("b"), make("span"), inlineNote()];
  const meter = make("div", { className: "meter", ariaHidden: "true" }, spent);
  const tools = puzzle.tools.map((kind) => {
    const [name, remark] = TOOLS[kind];
    const cost = make("span", { className: "cost" });
    const element = button("", () => play({ kind }), { className: "tool" });
    element.append(make("strong", {}, name), " ", cost, " ", make("small", {}, remark));
    return { kind, element, cost };
  });

  const names = [puzzle.axes[0], puzzle.axes[1] || "height"];
  const fields = names.map(numberField);
  const labels = names.map((name, axis) => make("label", {}, math(name), fields[axis]));
  const submit = make("button", {}, "Ask");
  submit.onclick = (event) => {
    if (isSecondClick(event)) event.preventDefault();
  };
  const form = make("form", { className: "coordinates" }, ...labels, submit);
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(() => {
      const numbers = fields.map(({ value }, axis) => readDecimal(value, names[axis]));
      const at = placeOf(puzzle, numbers);
      if (!draws(at)) round.play({ kind: "ask", at });
    });
  };
  /** @param {Point} at */
  const aim = (at) => {
    for (const [axis, value] of coordinates(puzzle, at).entries()) fields[axis].value = value;
  };
  const [low, bottom, high, top] = puzzle.board.window;
  aim([(low + high) / 2, (bottom + top) / 2]);

  const notes = make("section", { className: "notebook", tabIndex: 0, ariaLabel: "Notebook" });
  const body = box(
    "body",
    box("tools-row", ...tools.map(({ element }) => element)),
    refusal,
    form,
    notes,
  );
  const budget = box("budget", make("p", {}, left, " ", words), meter);
  body.prepend(budget);

  /** @param {boolean} isDrawing */
  const show = (isDrawing) => {
    const { gap, costs } = round.notebook;
    setText(left, count(round.left));
    setText(words, `${nouns(round.left, "question")} left, of ${count(puzzle.budget)}`);
    spent.style.width = `${(100 * round.left) / puzzle.budget}%`;
    setText(submit, isDrawing ? "Add corner" : "Ask");
    for (const { kind, element, cost } of tools) {
      const price = gap
        ? { halve: Math.min(1, costs[0]), bisect: costs[0], slope: costs[1] }[kind]
        : 0;
      // Not `disabled`: it keeps the focus, and says why when it is pressed.
      element.ariaDisabled = String(!price || price > round.left);
      setText(cost, price ? plural(price, "question") : gap ? "narrow enough" : "needs a gap");
    }
    notes.replaceChildren(...notebookOf(round));
  };
  return { element: panel("asking", "Ask", "every question counts", body), play, aim, show };
}

/** @param {Round} round */
function notebookOf({ puzzle, notebook: { asked, points, pieces } }) {
  const measured = pieces.flatMap(({ plane, twin }, index) =>
    twin === undefined ? [[pieceName(pieces, index), math(equationOf(puzzle, plane))]] : [],
  );
  const found = points.map((at, index) => [`${index + 1}`, math(place(puzzle, at, 3))]);
  const answers = asked.flatMap(({ at, label, own }, index) =>
    own ? [[`${index + 1}`, math(place(puzzle, at, 3)), answerName(puzzle, label)]] : [],
  );
  if (!answers.length) return [note("Your answers will be noted here.")];
  return [
    ...(measured.length ? [table(["Piece", "Its line"], measured)] : []),
    ...(found.length && !measured.length ? [table(["Point", "On the boundary"], found)] : []),
    table(["No.", "You asked", "It said"], answers.reverse()),
  ];
}
