/** The section below the demo that leads to the levels. */

import { box, inlineNote, make, withElements } from "../../lib/dom.js";
import { glyph } from "../../widgets/thumbnail.js";
import { LEVELS } from "./levels.js";
import { addressOf } from "./parts.js";
import { bestOf } from "./progress.js";
import { say } from "./text.js";
import "./invitation.css";

export function build() {
  const doors = LEVELS.map((level, index) => {
    const best = bestOf(level);
    const remark = say(
      best === undefined ? `challenge.${level.id}-remark` : "challenge.won-with-questions",
      { count: best },
    );
    return make(
      "a",
      { className: "door", href: addressOf(level.id) },
      glyph(best === undefined ? String(index + 1) : "✓", "letter"),
      make("strong", {}, say(`challenge.${level.id}-name`)),
      inlineNote(remark),
    );
  });
  const homework = make("a", { href: addressOf("homework") }, say("challenge.homework-sheet-key"));
  const lead = say("challenge.invitation");
  const more = make(
    "p",
    {},
    ...withElements({ homework }, ({ homework }) => say("challenge.for-a-class", { homework })),
  );
  return [box("invitation", make("p", {}, lead), box("doors", ...doors), more)];
}
