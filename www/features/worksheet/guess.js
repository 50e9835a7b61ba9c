/** The visitor's turn: assign patterns and signs, and see what the filters say. */
/** @import { Role, Working } from "../../types.js" */
/** @import { Block, View } from "./types.js" */

import { box, button, inlineNote, make, math } from "../../lib/dom.js";
import { affine, pieceName } from "../../story/paper/notation.js";
import { piecesNamed } from "../../story/paper/sentences.js";
import { plural } from "../../text/format.js";
import { count } from "../../text/say.js";
import { neuronNumber } from "../../victim/network.js";
import { hasSlope, isSameGuess, laterStates, withLaterOff } from "./bookmark.js";
import { abreast, bound, dots, numbersOn, row, scrollingTable } from "./parts.js";
import { roleName } from "./signature.js";
import { firstWeights, mixLine, mixPicture } from "./systems.js";
import { linked, prose } from "./terms.js";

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
  const name = role.only ? `only neuron ${index + 1}` : "all on";
  /** @param {Partial<Role>} changes A piece that is taken changes places. */
  const change = (changes) =>
    guess(
      roles.map((other) => {
        if (other === role) return { ...role, ...changes };
        return other.piece === changes.piece ? { ...other, piece: role.piece } : other;
      }),
    );
  const names = Array.from({ length: sheet.search?.pieces ?? 0 }, (_, id) => pieceName(id));
  const piece = menu(`Piece with ${name}`, names, role.piece, (piece) => change({ piece }));

  const signs = ["+", "−"];
  const sign = role.only
    ? menu(`Sign with ${name}`, signs, +(role.sign < 0), (minus) =>
        change({ sign: minus ? -1 : 1 }),
      )
    : "";

  const { gamma, b } = sheet.signature[role.piece];
  const more =
    sheet.hidden.length > 1
      ? laterMenu(role, name, sheet.hidden, change)
      : math(affine(gamma, b, sheet.inputs));
  const head = make("span", { className: "role" }, dots(role.pattern), roleName(role, index, ""));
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
    `Later neurons that are on with ${name}`,
    texts,
    texts.indexOf(text(role.pattern)),
    (index) => change({ pattern: patterns[index] }),
  );
}

/** @param {Working["checks"]} checks @param {number} pieces */
function verdicts({ droppedBy, missing, contradicted, agreeing, asked }, pieces) {
  const lacks = `lacks ${piecesNamed(missing)}`;
  /** @type {[boolean, string][]} */
  const all = [
    [
      droppedBy !== "signature",
      `signature filter: ${missing.length ? lacks : `has all ${plural(pieces, "piece")}`}`,
    ],
    [
      contradicted === undefined,
      `sign filter: ${contradicted === undefined ? "as guessed" : `not as guessed on ${piecesNamed([contradicted])}`}`,
    ],
    [agreeing === asked, `prediction matching ratio: ${count(agreeing)} of ${count(asked)}`],
  ];
  const items = all.map(([isGood, text]) => {
    const mark = make(
      "span",
      { role: "img", ariaLabel: isGood ? "passes" : "fails" },
      isGood ? "✓ " : "✗ ",
    );
    return make("li", { className: isGood ? "good" : "bad" }, mark, ...linked(text));
  });
  return make("ul", { className: "verdicts", ariaLabel: "What the filters say" }, ...items);
}

/** @param {View} view */
function stepper({ study: { sample, sheet }, roles, guess }) {
  if (!sample.length) return [];
  const at = sample.findIndex((each) => isSameGuess(each.roles, roles));
  const all = sheet.search?.left[0] ?? 0;
  const among = sample.length < all ? `${sample.length} sampled from ${count(all)}` : sample.length;
  const place =
    at < 0 ? "another guess" : `guess ${at + 1} of ${among}${sample[at].kept ? ", kept" : ""}`;
  const next = button("Next guess", () => guess(sample[(at + 1) % sample.length].roles));
  const back = at && sample[0].kept ? [button("Best guess", () => guess(sample[0].roles))] : [];
  return [box("stepper", next, ...back, inlineNote(place))];
}

/** @type {Block} */
export const guess = {
  id: "guess",
  name: "Guess",
  cites: "§4, step 3; §5.2",
  applies: ({ hidden }) => hidden.length > 0,
  write(view) {
    const { sheet, roles, solved, pieces, failure = "" } = view;
    if (!roles) return [prose(failure)];
    const third = sheet.hidden.length > 1 ? "Later neurons on" : "Measured Γ·x + B";
    const rows = roles.map((_, index) => roleRow(view, roles, index));
    const choices = scrollingTable("The guess", ["Pattern", "Piece", third, "Sign"], rows);
    if (!solved) return [choices, make("p", { className: "bad" }, failure), ...stepper(view)];
    const { working } = solved;
    const mixed = sheet.hidden.length > 1 ? `layer ${sheet.hidden.length}’s slopes c` : "them";
    const sums = [
      prose("One on: ±Γ is its weights"),
      ...firstWeights(view, working),
      prose(`All on: Γ mixes ${mixed}`),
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
