/** The section below the demo that leads to the levels. */

import { box, inlineNote, make } from "../../lib/dom.js";
import { plural } from "../../text/format.js";
import { glyph } from "../../widgets/thumbnail.js";
import { LEVELS } from "./levels.js";
import { addressOf } from "./parts.js";
import { bestOf } from "./progress.js";
import "./invitation.css";

export function build() {
  const doors = LEVELS.map((level, index) => {
    const best = bestOf(level);
    const remark = best === undefined ? level.remark : `Won with ${plural(best, "question")}`;
    return make(
      "a",
      { className: "door", href: addressOf(level.id) },
      glyph(best === undefined ? String(index + 1) : "✓", "letter"),
      make("strong", {}, level.name),
      inlineNote(remark),
    );
  });
  const homework = make("a", { href: addressOf("homework") }, "a homework sheet with its key");
  const lead =
    "Now you are the attacker. The victim is hidden and your questions are counted: can you get its weights with fewer than the machine?";
  const more = make("p", {}, "For a class, there is ", homework, ".");
  return [box("invitation", make("p", {}, lead), box("doors", ...doors), more)];
}
