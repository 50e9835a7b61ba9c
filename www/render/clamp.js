/** The box to which a victim clamps its inputs, and what that does to its picture. */
/** @import { Mark, MarkOf } from "../story/scene.js" */
/** @import { Clamped, Network, Segment } from "../types.js" */
/** @import { Surface } from "./surface.js" */

import { say } from "../text/say.js";
import { hiddenWidths, neuronNumber } from "../victim/network.js";
import { MOST_NAMED_NEURONS, neuronTone } from "./palette.js";
import { besideAny } from "./queries.js";
import { nameNeurons, regionsOf } from "./regions.js";

/**
 * Adds the box to a panel's marks, and puts the victim as it answers in place of the bare one.
 * @param {Mark[]} marks
 * @param {{ bare: Network, clamped: Clamped, bound: number, straight: boolean }} victim Draw keeps
 * its neuron lines `straight`, since they are what is dragged.
 * @returns {Mark[]}
 */
export function underClamp(marks, { bare, clamped, bound, straight }) {
  const { outline, network } = clamped;
  const showsVictim = marks.some((mark) => mark.kind === "boundary" && mark.network === bare);
  /** @type {Mark} */
  const box = { kind: "box", outline, bound, veiled: !network && showsVictim };
  /** @param {Mark} mark @returns {Mark} */
  const replace = (mark) => {
    // The copy is claimed only in the box, where the bare victim is the real one.
    if (mark.kind === "disagreement") return { ...mark, within: outline };
    if (!network || !("network" in mark) || mark.network !== bare) return mark;
    if (mark.kind === "regions" || mark.kind === "boundary") return { ...mark, network };
    if (straight) return mark;
    if (mark.kind === "neurons") return { kind: "bent", network, ghost: mark.ghost };
    if (mark.kind !== "spotlight") return mark;
    const number = mark.number + network.layers[0].bias.length;
    return { ...mark, network, number, tone: neuronTone(mark.number) };
  };
  return [box, ...marks.map(replace)];
}

/** @param {Surface} surface @param {MarkOf<"box">} mark */
export function drawBox(surface, { outline, bound, veiled }) {
  const { context, width, height } = surface;
  const corners = outline.map((corner) => surface.toPixel(corner));
  surface.trace([corners]).context.rect(0, 0, width + 1, height + 1);
  Object.assign(context, {
    fillStyle: surface.colour(veiled ? "track" : "ink"),
    globalAlpha: veiled ? 1 : 0.05,
  });
  context.fill("evenodd");
  surface.trace([[...corners, corners[0]]]).stroke({ tone: "ink", width: 1.2, opacity: 0.7 });
  const type = { tone: "ink", halo: true };
  if (veiled) {
    context.save();
    surface.trace([corners]).context.rect(0, 0, width + 1, height + 1);
    context.clip("evenodd");
    surface.text(say("page.not-drawn-outside-box"), [width / 2, surface.covered + 14], type);
    context.restore();
  }
  const edges = corners.map(
    (corner, index) => /** @type {Segment} */ ([corner, corners[(index + 1) % corners.length]]),
  );
  surface.label(
    say("page.box", { bound: String(bound) }),
    besideAny(edges, [0.5, 0.25, 0.75]),
    type,
  );
}

/** The lines of the neurons behind a clamp, which bend where they leave its box. @param {Surface} surface @param {MarkOf<"bent">} mark */
export function drawBent(surface, { network, ghost }) {
  const hidden = hiddenWidths(network).slice(1);
  const lines = regionsOf(surface, network)
    .neurons.filter(({ layer }) => layer > 0)
    .map(({ layer, index, segments }) => {
      const number = neuronNumber(hidden, layer - 1, index);
      const pen = { tone: neuronTone(number), width: 1.4, dash: layer > 1 ? [1, 4] : [5, 5] };
      surface.traceWorld(segments).stroke(ghost ? { tone: "muted", opacity: 0.5 } : pen);
      return { number, segments };
    });
  if (ghost || lines.length > MOST_NAMED_NEURONS) return undefined;
  return () => nameNeurons(surface, lines);
}
