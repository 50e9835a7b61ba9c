/** Ridges as diamonds, which fall from a pile into a bin for each neuron. */
/** @import { MarkOf } from "../../story/scene.js" */
/** @import { Box, Point } from "../../types.js" */
/** @import { Surface } from "../surface.js" */
/** @import { Bin } from "./cards.js" */

import { between, clamp, diamond, ease, mix } from "../../lib/geometry.js";
import { neuronName } from "../../text/format.js";
import { say } from "../../text/say.js";
import { neuronTone } from "../palette.js";
import { cells, cover, fitted, isSmall } from "./layout.js";

/** @param {Surface} surface @param {MarkOf<"bins">} mark */
export function drawBins(surface, mark) {
  const { bins, before, share, loose } = mark;
  const [left, top, right, bottom] = cover(surface, mark);
  const hasWords = !isSmall(surface);
  const floor = mix(top, bottom, 0.2);
  const tall = (bottom - floor) / bins.length;
  const head = hasWords && bins.length > 1 && tall > 40 ? 16 : 0;
  const grids = bins.map(({ length }, layer) => {
    const y = floor + 6 + layer * tall;
    const grid = cells([left, y + head, right, y + tall - 6], length, { aspect: 1.25, most: 120 });
    const [x, above] = grid.at(0);
    if (head)
      surface.text(say("page.layer", { layer: layer + 1 }), [x + 4, above - 6], {
        tone: "muted",
        align: "left",
      });
    return grid;
  });
  const pitch = clamp(Math.min(...grids.map(({ width }) => width)) / 4.6, 4, 14);

  /** @type {{ to: Point, tone: string }[]} */
  const falling = [];
  for (const [layer, { at }] of grids.entries()) {
    for (const [index, bin] of bins[layer].entries()) {
      // Under a hidden shape, a bin comes with its neuron.
      const old = before[layer]?.[index] ?? { ...bin, ridges: 0, isFound: false };
      const { places, tone } = drawBin(surface, at(index), share > 0.3 ? bin : old, bin, pitch);
      const lying = places.slice(0, old.ridges).map((place) => diamond(place, 0.42 * pitch));
      surface.trace(lying).fill(tone);
      falling.push(...places.slice(old.ridges).map((to) => ({ to, tone })));
    }
  }

  const label = hasWords ? 16 : 0;
  const across = Math.max(1, Math.floor((right - left) / pitch) - 1);
  const room = across * Math.max(1, Math.floor((floor - top - label) / pitch));
  const piled = Math.min(room, loose + falling.length);
  /** @param {number} index @returns {Point} */
  const inPile = (index) => [
    (left + right) / 2 + ((index % across) - (Math.min(across, piled) - 1) / 2) * pitch,
    top + label + (Math.floor((index % room) / across) + 0.5) * pitch,
  ];
  const pile = Array.from({ length: Math.min(room, loose) }, (_, index) => inPile(index));
  surface.trace(pile.map((place) => diamond(place, 0.42 * pitch))).fill("ink");
  const isEmpty = !loose && (share === 1 || !falling.length);
  const words = say(isEmpty ? "page.no-ridge-waiting" : "page.measured-not-yet-sorted");
  if (hasWords) surface.text(words, [(left + right) / 2, top + 4], { tone: "muted" });
  for (const [index, { to, tone }] of falling.entries()) {
    const fallen = ease(2 * share - (index + 1) / falling.length + 1e-9);
    const place = between(inPile(loose + index), to, fallen);
    surface.trace([diamond(place, 0.42 * pitch)]).fill(fallen > 0 ? tone : "ink");
  }
}

/**
 * Draws a bin as it is `shown`, and gives the places of the ridges that it will hold.
 * @param {Surface} surface @param {Box} box @param {Bin} shown @param {Bin} bin @param {number} pitch
 */
function drawBin(surface, [x, y, farRight, low], shown, bin, pitch) {
  const gap = Math.min(5, (farRight - x) / 10);
  const label = farRight - x > 24 && !isSmall(surface) ? 16 : 0;
  const [left, top, right, bottom] = [x + gap, y + gap, farRight - gap, low - label - gap / 2];
  const tone = neuronTone(bin.isStray ? 0 : bin.number);
  const pen = shown.isFound ? { tone, width: 1.6 } : { tone: "muted", dash: [2, 3], opacity: 0.6 };
  surface.trace([
    [
      [left, top],
      [left, bottom],
      [right, bottom],
      [right, top],
    ],
  ]);
  if (shown.isFound) surface.fill(tone, 0.1);
  surface.stroke(pen);
  if (label) {
    const name = right - left > 60 ? neuronName(bin.number) : String(bin.number);
    const text = shown.isFound ? (bin.isStray ? say("page.false-neuron") : name) : "?";
    const type = { tone: shown.isFound ? tone : "muted" };
    fitted(surface, text, [(left + right) / 2, bottom + 9], farRight - x, type);
  }
  const across = Math.max(1, Math.floor((right - left - 2) / pitch));
  const length = Math.min(bin.ridges, across * Math.max(1, Math.floor((bottom - top) / pitch)));
  /** @type {Point[]} */
  const places = Array.from({ length }, (_, index) => [
    (left + right) / 2 + ((index % across) - (across - 1) / 2) * pitch,
    bottom - 1 - (Math.floor(index / across) + 0.5) * pitch,
  ]);
  return { places, tone };
}
