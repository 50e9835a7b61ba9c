/** Step 2: the slope of the flat piece under each boundary point. */
/** @import { EventOf } from "../../types.js" */
/** @import { Beat, Piece, Scene } from "../scene.js" */
/** @import { Ledger } from "./ledger.js" */

import { between, ease, mix } from "../../lib/geometry.js";
import { decimal, subscript } from "../../text/format.js";
import { say } from "../../text/say.js";
import { montage, queryMarks } from "../parts.js";
import { Replay } from "../search.js";
import { pieceName } from "./notation.js";
import { aboutMerging, aboutPatterns, aboutSignature } from "./sentences.js";

const DIGITS = 13;

/** Later slopes are told in passing. */
const MOST_SLOPES = 3;

/** @type {import("./index.js").Teller} */
export function pieceBeats(events, ledger) {
  /** @type {Beat[]} */
  const beats = [];
  /** Points since the last beat. Only the final run of them gets a beat. @type {(() => Scene)[]} */
  let frames = [];
  // Of a wide victim's many slopes per piece, the first stands for all.
  let sloped = false;
  for (const event of events) {
    if (event.type === "signs" && ledger.isNew("signs")) beats.push(signsBeat(event, ledger));
    if (event.type === "slope" && !sloped) {
      const told = slopeBeats(event, ledger);
      beats.push(...told);
      if (told.length) frames = [];
      sloped = true;
    }
    ledger.queries = event.queries;
    if (event.type !== "piece" && event.type !== "duplicate") continue;
    sloped = false;
    const scene = pieceFrame(ledger.note(event), ledger);
    if (ledger.timesTold("piece")) frames.push(scene);
    else
      beats.push({
        step: "pieces",
        seconds: 2.5,
        caption: say("story.first-piece"),
        focus: [event.at],
        scene,
      });
  }
  if (frames.length)
    beats.push(
      montage(
        {
          step: "pieces",
          seconds: 3.5 / ledger.round,
          caption: aboutMerging(ledger.pieces),
          joins: ledger.round > 1,
        },
        frames,
      ),
    );
  return ledger.hasWorksheet && ledger.pieces.length && ledger.isNew("signature")
    ? [...beats, ...signatureBeats(ledger)]
    : beats;
}

/** What the pieces are called, and which of them the next step needs. @param {Ledger} ledger @returns {Beat[]} */
function signatureBeats(ledger) {
  const { pieces, solvedLayers } = ledger;
  const blocks = [["signature", aboutSignature(pieces.length)]];
  if (solvedLayers.length) blocks.push(["patterns", aboutPatterns(solvedLayers, pieces.length)]);
  return blocks.map(([block, caption]) => {
    const still = ledger.worked(block);
    return { step: "pieces", seconds: 5, caption, scene: () => still() };
  });
}

/** @param {Piece} piece @param {Ledger} ledger @returns {() => Scene} */
function pieceFrame({ id, at, plane }, ledger) {
  const still = ledger.worked("signature");
  return () => {
    const scene = still({ piece: id });
    scene.attacker.push({ kind: "line", plane, tone: "accent", faint: true }, { kind: "ring", at });
    scene.recovered.push({ kind: "found", at }, { kind: "ring", at });
    return scene;
  };
}

/** @param {EventOf<"signs">} signs @param {Ledger} ledger @returns {Beat} */
function signsBeat({ at, probes, queries }, ledger) {
  const still = ledger.still();
  return {
    step: "pieces",
    seconds: 3,
    caption: say("story.up-close-boundary-straight"),
    focus: [at],
    scene(progress) {
      const scene = still();
      const shown = probes.slice(0, Math.ceil(progress * probes.length));
      scene.queries = queries - probes.length + shown.length;
      scene.attacker.push(
        { kind: "fade" },
        { kind: "found", at },
        { kind: "compass", at, probes: shown },
      );
      return scene;
    },
  };
}

/** The digits on which both ends of a range agree, and a mark for each of the rest. @param {number[]} range */
function settledDigits(range) {
  const [low, high] = range.map((value) => decimal(value, DIGITS));
  let length = 0;
  while (length < low.length && low[length] === high[length]) length++;
  return { known: low.slice(0, length), unknown: "?".repeat(low.length - length) };
}

/** @param {EventOf<"slope">} slope @param {Ledger} ledger @returns {Beat[]} */
function slopeBeats(slope, ledger) {
  const times = ledger.timesTold("slope");
  if (times >= MOST_SLOPES || ledger.round > 1) return [];
  const { at, search, stride, checks } = slope;
  const [axis, pivot] = [slope.axis, slope.pivot].map((index) => subscript(index + 1));
  const replay = new Replay(search);
  const still = ledger.still();
  const name = say("story.piece-in-doubt", { piece: pieceName(ledger.pieces.length) });
  ledger.trail.push(...replay.marks(Infinity, false), ...queryMarks(checks));

  /** @param {number} strode How much of the stride is done. @param {number} shown */
  const scene = (strode, shown) => {
    const scene = still();
    const bracket = replay.bracket(shown);
    const to = between(at, search.start, strode);
    scene.attacker.push({ kind: "fade" });
    scene.queries = Math.max(scene.queries, replay.counted(shown, slope.queries - checks.length));
    scene.figures[0] = {
      value: `${replay.halvings(shown)} / ${replay.length - replay.flip}`,
      label: say("story.bits-slope"),
    };
    scene.attacker.push(
      { kind: "segment", from: at, to, strong: true, text: `s${axis}` },
      { kind: "found", at },
    );
    if (shown > 0) scene.attacker.push(...replay.marks(shown, true), ...replay.magnifier(shown));
    scene.recovered.push({ kind: "found", at });
    const { known, unknown } = bracket
      ? settledDigits(bracket.map((t) => -t / stride))
      : { known: "", unknown: "?".repeat(DIGITS) };
    if (bracket) {
      const [near, far] = bracket.map((t) => replay.point(t));
      scene.attacker.push({
        kind: "segment",
        from: search.start,
        to: near,
        strong: true,
        text: `s${pivot}`,
      });
      scene.recovered.push({ kind: "wedge", apex: at, ends: [near, far], text: name });
    }
    return {
      ...scene,
      formulas: [`Γ${axis} / Γ${pivot} = −s${pivot} / s${axis} = ${known}`],
      unknown,
    };
  };
  /** @param {number} progress */
  const approach = (progress) =>
    scene(ease(progress * 2), mix(0, replay.flip, Math.max(0, progress * 2 - 1)));
  /** @param {number} progress */
  const narrow = (progress) => scene(1, replay.halving(progress));

  const common = { step: "pieces", focus: [at, ...replay.reach] };
  if (times > 0) {
    const caption = say("story.unknown-piece", { count: ledger.pieces.length });
    return [montage({ ...common, seconds: 2.5, caption }, [approach, narrow])];
  }
  const strideCaption = say("story.step-off-and-search", { axis, pivot });
  const narrowCaption = say("story.strides-give-slope");
  return [
    { ...common, seconds: 3, caption: strideCaption, scene: approach },
    { ...common, seconds: 5.5, caption: narrowCaption, scene: narrow },
  ];
}
