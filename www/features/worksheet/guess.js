/** The visitor's turn: assign patterns and signs, and see what the filters say. */
/** @import { Role, Working } from "../../types.js" */
/** @import { Block, View } from "./types.js" */

import { box, button, inlineNote, make, math } from "../../lib/dom.js";
import { affine, pieceName } from "../../story/paper/notation.js";
import { piecesNamed } from "../../story/paper/sentences.js";
import { neuronNumber } from "../../victim/network.js";
import { hasSlope, isSameGuess, laterStates, withLaterOff } from "./bookmark.js";
import { abreast, bound, dots, numbersOn, row, scrollingTable } from "./parts.js";
import { roleName } from "./signature.js";
import { firstWeights, mixLine, mixPicture } from "./systems.js";
import { linked, prose } from "./terms.js";
import { say } from "./text.js";

/** @param {string} ariaLabel @param {string[]} texts @param {number} chosen @param {(index: number) => void} choose */
function menu(ariaLabel, texts, chosen, choose) {
  const options = texts.map((text, index) => make("option", { selected: index === chosen }, text));
  const select = make(
    "select",
    { ariaLabel, onchange: () => choose(select.selectedIndex) },
    ...options,
  );
  select.dataset.text = texts[chosen];
  return select;
}

/** @param {View} view @param {Role[]} roles @param {number} index */
function roleRow({ sheet, guess }, roles, index) {
  const role = roles[index];
  const name = say(role.only ? "worksheet.only-neuron" : "story.all-on", { number: index + 1 });
  /** @param {Partial<Role>} changes A piece that is taken changes places. */
  const change = (changes) =>
    guess(
      roles.map((other) => {
        if (other === role) return { ...role, ...changes };
        return other.piece === changes.piece ? { ...other, piece: role.piece } : other;
      }),
    );
  const names = Array.from({ length: sheet.search?.pieces ?? 0 }, (_, id) => pieceName(id));
  const piece = menu(say("worksheet.piece-with", { name }), names, role.piece, (piece) =>
    change({ piece }),
  );

  const signs = ["+", "−"];
  const sign = role.only
    ? menu(say("worksheet.sign-with", { name }), signs, +(role.sign < 0), (minus) =>
        change({ sign: minus ? -1 : 1 }),
      )
    : "";

  const { gamma, b } = sheet.signature[role.piece];
  const more =
    sheet.hidden.length > 1
      ? laterMenu(role, name, sheet.hidden, change)
      : math(affine(gamma, b, sheet.inputs));
  const head = make("span", { className: "role" }, dots(role.pattern), roleName(role, index, true));
  return bound(row(undefined, head, piece, more, sign), `piece:${role.piece}`);
}

/** Remark 2 leaves the later layers free. @param {Role} role @param {string} name @param {number[]} hidden @param {(changes: Partial<Role>) => void} change */
function laterMenu(role, name, hidden, change) {
  const { length } = laterStates(role);
  if (!role.only || !length) return "";
  const all = Array.from({ length: 2 ** length }, (_, off) => withLaterOff(role, off));
  const [patterns, first] = [all.filter(hasSlope), neuronNumber(hidden, role.only[0] + 1, 0)];
  /** @param {boolean[][]} pattern */
  const text = (pattern) => numbersOn(laterStates({ ...role, pattern }), first).join(", ");
  const texts = patterns.map(text);
  return menu(
    say("worksheet.later-neurons", { name }),
    texts,
    texts.indexOf(text(role.pattern)),
    (index) => change({ pattern: patterns[index] }),
  );
}

/** @param {Working["checks"]} checks @param {number} pieces */
function verdicts({ droppedBy, missing, contradicted, agreeing, asked }, pieces) {
  /** @type {[boolean, string][]} */
  const all = [
    [
      droppedBy !== "signature",
      missing.length
        ? say("worksheet.signature-filter-lacks", { pieces: piecesNamed(missing) })
        : say("worksheet.signature-filter-all-pieces", { count: pieces }),
    ],
    [
      contradicted === undefined,
      contradicted === undefined
        ? say("worksheet.sign-filter-guessed")
        : say("worksheet.sign-filter-not-guessed", { pieces: piecesNamed([contradicted]) }),
    ],
    [agreeing === asked, say("worksheet.prediction-matching-ratio", { agreeing, asked })],
  ];
  const items = all.map(([isGood, text]) => {
    const mark = make(
      "span",
      { role: "img", ariaLabel: say(isGood ? "worksheet.passes" : "worksheet.fails") },
      isGood ? "✓ " : "✗ ",
    );
    return make("li", { className: isGood ? "good" : "bad" }, mark, ...linked(text));
  });
  return make(
    "ul",
    { className: "verdicts", ariaLabel: say("worksheet.what-filters-say") },
    ...items,
  );
}

/** @param {View} view */
function stepper({ study: { sample, sheet }, roles, guess }) {
  if (!sample.length) return [];
  const at = sample.findIndex((each) => isSameGuess(each.roles, roles));
  const all = sheet.search?.left[0] ?? 0;
  const among = sample.length < all ? "sampled" : "of";
  const values = { number: at + 1, sample: sample.length, all };
  const own = say(`worksheet.place-${sample[at]?.kept ? "kept" : "other"}-${among}`, values);
  const place = at < 0 ? say("worksheet.another-guess") : own;
  const next = button(say("worksheet.next-guess"), () =>
    guess(sample[(at + 1) % sample.length].roles),
  );
  const back =
    at && sample[0].kept ? [button(say("worksheet.best-guess"), () => guess(sample[0].roles))] : [];
  return [box("stepper", next, ...back, inlineNote(place))];
}

/** @type {Block} */
export const guess = {
  id: "guess",
  applies: ({ hidden }) => hidden.length > 0,
  write(view) {
    const { sheet, roles, solved, pieces, failure = "" } = view;
    if (!roles) return [prose(failure)];
    const third = say(
      sheet.hidden.length > 1 ? "worksheet.later-neurons-on" : "worksheet.measured-x-b",
    );
    const rows = roles.map((_, index) => roleRow(view, roles, index));
    const choices = scrollingTable(
      say("worksheet.the-guess"),
      [say("worksheet.pattern"), say("worksheet.piece"), third, say("worksheet.sign")],
      rows,
    );
    if (!solved) return [choices, make("p", { className: "bad" }, failure), ...stepper(view)];
    const { working } = solved;
    const sums = [
      prose(say("worksheet.one-weights")),
      ...firstWeights(view, working),
      prose(
        sheet.hidden.length > 1
          ? say("worksheet.all-on-mixes-layer", { layer: sheet.hidden.length })
          : say("worksheet.all-mixes-them"),
      ),
      mixLine(view, working),
    ];
    return [
      choices,
      verdicts(working.checks, Math.min(pieces.length, sheet.search?.pieces ?? 0)),
      ...stepper(view),
      abreast(make("div", {}, ...sums), mixPicture(view, working, working.layers.length - 1)),
    ];
  },
};
