/** The screen of one game: the board, the panels beside it, the caption and the hints. */
/** @import { Puzzle } from "./types.js" */

import { box, button, make, setText, tint } from "../../lib/dom.js";
import { labelTone } from "../../render/palette.js";
import { sentences } from "../../text/say.js";
import { labelCount } from "../../victim/network.js";
import { askingPanel } from "./asking.js";
import { Board } from "./board.js";
import { copyingPanel } from "./copying.js";
import { panel } from "./parts.js";
import { resultPanel } from "./result.js";
import { Round } from "./round.js";
import { say } from "./text.js";
import { answerName, narration, place } from "./words.js";

/** @param {Puzzle} puzzle */
function legendOf(puzzle) {
  if (labelCount(puzzle.board.victim) > 2)
    return say("challenge.classes", { classes: labelCount(puzzle.board.victim) });
  const key = (/** @type {number} */ label) =>
    tint(
      make("span", { className: `key key-${label}` }, answerName(puzzle, label)),
      labelTone(label),
    );
  return make("span", {}, key(1), " ", key(0));
}

/** Hints come one at a time, and go round once all are out. @param {Round} round */
function hintsOf(round) {
  const { hints } = round.puzzle;
  const text = make("p", { role: "status" });
  let at = round.progress.hints;
  const show = () => {
    setText(
      text,
      at
        ? say("challenge.numbered-hint", { number: at, all: hints.length, hint: hints[at - 1] })
        : "",
    );
    setText(next, say(at ? "challenge.next-hint" : "challenge.hint"));
  };
  const next = button("", () => {
    at = (at % hints.length) + 1;
    round.change({ hints: Math.max(at, round.progress.hints) });
    show();
  });
  show();
  return box("hints", next, text);
}

/**
 * @param {Puzzle} puzzle
 * @param {{ ended: () => void, reopen: () => void }} page
 * @param {AbortSignal} signal Aborts when the page shows something else.
 */
export function gameScreen(puzzle, page, signal) {
  const round = new Round(puzzle);
  const spoken = make("p", { className: "unseen", ariaLive: "polite" });
  const asking = askingPanel(round, (at) => {
    if (board.isDrawing) board.draw([at]);
    return board.isDrawing;
  });
  /** @type {Board} */
  const board = new Board(
    round,
    {
      ask(at) {
        asking.aim(at);
        asking.play({ kind: "ask", at });
      },
      moved(at) {
        asking.aim(at);
        setText(spoken, place(puzzle, at));
      },
    },
    signal,
  );
  const [copying, hints] = [copyingPanel(round, board), hintsOf(round)];
  const [setting, task] = puzzle.headline;
  const headline = make(
    "h2",
    { className: "headline", tabIndex: -1 },
    setting,
    " ",
    make("strong", {}, task),
  );
  const caption = make("p", { className: "caption", role: "status" });
  const stage = panel(
    "board",
    say("challenge.the-victim-hidden"),
    legendOf(puzzle),
    box("stage", board.canvas),
  );
  const element = box(
    "game",
    headline,
    stage,
    caption,
    asking.element,
    copying.element,
    hints,
    spoken,
  );

  const restart = () => {
    round.restart();
    page.reopen();
  };
  const end = () => {
    const result = resultPanel(round, restart, signal);
    for (const part of [caption, asking.element, copying.element]) part.remove();
    hints.replaceWith(result.element);
    stage.ariaLabel = say("challenge.the-victim");
    stage.querySelector("h3")?.replaceChildren(stage.ariaLabel);
    board.isDrawing = false;
    element.classList.add("over");
    stage.scrollIntoView({ block: "nearest" });
    result.heading.focus({ preventScroll: true });
    page.ended();
  };
  round.onchange = () => {
    if (round.progress.ended) end();
    else {
      asking.show(board.isDrawing);
      copying.show();
      setText(
        caption,
        sentences(narration(round), !round.left && say("challenge.your-last-question")),
      );
    }
    board.show();
  };
  round.onstale = page.reopen;
  addEventListener("storage", () => round.isStale && page.reopen(), { signal });
  round.onchange();
  return element;
}
