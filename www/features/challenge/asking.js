/** The panel with the budget, the tools and the notebook. */
/** @import { Point } from "../../types.js" */
/** @import { Round } from "./round.js" */
/** @import { Play } from "./types.js" */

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
import { readDecimal } from "../../text/numbers.js";
import { count } from "../../text/say.js";
import { table } from "../../widgets/table.js";
import { panel, refusals } from "./parts.js";
import { say } from "./text.js";
import { answerName, coordinates, equationOf, pieceName, place, placeOf } from "./words.js";

/** @param {Round} round @param {(at: Point) => boolean} draws Takes a typed point for a corner, if an outline is being drawn. */
export function askingPanel(round, draws) {
  const { puzzle } = round;
  const { element: refusal, attempt } = refusals();
  /** @param {Play} move */
  const play = (move) => round.progress.ended || attempt(() => round.play(move));

  const [left, spent, words] = [make("b"), make("span"), inlineNote()];
  const meter = make("div", { className: "meter", ariaHidden: "true" }, spent);
  const tools = puzzle.tools.map((kind) => {
    const [name, remark] = [say(`challenge.tool-${kind}`), say(`challenge.tool-${kind}-remark`)];
    const cost = make("span", { className: "cost" });
    const element = button("", () => play({ kind }), { className: "tool" });
    element.append(make("strong", {}, name), " ", cost, " ", make("small", {}, remark));
    return { kind, element, cost };
  });

  const names = [puzzle.axes[0], puzzle.axes[1] || say("challenge.height")];
  const fields = names.map(numberField);
  const labels = names.map((name, axis) => make("label", {}, math(name), fields[axis]));
  const submit = make("button", {}, say("challenge.ask"));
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

  const notes = make("section", {
    className: "notebook",
    tabIndex: 0,
    ariaLabel: say("challenge.notebook"),
  });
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
    setText(
      words,
      say("challenge.questions-left-of", { count: round.left, budget: puzzle.budget }),
    );
    spent.style.width = `${(100 * round.left) / puzzle.budget}%`;
    setText(submit, say(isDrawing ? "challenge.add-corner" : "challenge.ask"));
    for (const { kind, element, cost } of tools) {
      const price = gap
        ? { halve: Math.min(1, costs[0]), bisect: costs[0], slope: costs[1] }[kind]
        : 0;
      // Not `disabled`: it keeps the focus, and says why when it is pressed.
      element.ariaDisabled = String(!price || price > round.left);
      setText(
        cost,
        say(
          price ? "page.n-questions" : gap ? "challenge.narrow-enough" : "challenge.needs-a-gap",
          { count: price },
        ),
      );
    }
    notes.replaceChildren(...notebookOf(round));
  };
  return {
    element: panel("asking", say("challenge.ask"), say("challenge.every-question-counts"), body),
    play,
    aim,
    show,
  };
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
  if (!answers.length) return [note(say("challenge.your-answers-will-noted"))];
  return [
    ...(measured.length
      ? [table([say("challenge.piece"), say("challenge.its-line")], measured)]
      : []),
    ...(found.length && !measured.length
      ? [table([say("challenge.point"), say("challenge.on-the-boundary")], found)]
      : []),
    table(
      [say("challenge.question-number"), say("challenge.you-asked"), say("challenge.it-said")],
      answers.reverse(),
    ),
  ];
}
