/** A sheet to print, on which students record the three levels. */

import { box, button, make, note } from "../../lib/dom.js";
import { textOf } from "../../text/say.js";
import { table } from "../../widgets/table.js";
import { columns } from "./chart.js";
import { goalOf, LEVELS, titleOf } from "./levels.js";
import { say } from "./text.js";

const TRIES = 2;

export function homework() {
  const rows = () =>
    Array.from({ length: TRIES }, () => make("tr", {}, ...columns().map(() => make("td"))));
  const parts = LEVELS.flatMap((level) => [
    make("h3", {}, titleOf(level)),
    make("p", {}, goalOf(level)),
    table(columns(), rows()),
    make("p", { className: "question" }, textOf({ key: `defend.${level.id}-homework` })),
  ]);
  const heading = make("h2", {}, say("defend.homework-title"));
  const address = `${location.href.split(/[?#]/)[0]}?defend=${LEVELS[0].id}`;
  const paper = make(
    "article",
    { className: "paper" },
    make("header", {}, heading, note(say("defend.student-name"))),
    make("p", {}, say("defend.homework-task", { address })),
    ...parts,
    make("p", { className: "question" }, say("defend.homework-last")),
  );
  return box(
    "assignment",
    button(say("defend.print"), () => print(), { className: "primary" }),
    paper,
  );
}
