// The marks of wide victims. All but `landmarks` are cards, which cover their panel.

import type { Fold, Gallery, Landmark } from "../../types.js";

/** Written above and below a card, and read out in its place. */
export interface Words {
  title: string;
  foot?: string;
}

/** The place of one of the victim's neurons. A `stray` that was found there is none of them. */
export interface Bin {
  number: number;
  ridges: number;
  isFound: boolean;
  isStray?: boolean;
}

export interface Cards {
  /** Questions that lie in no plane. Each has one answer, or is a ray with two or none. */
  answers: Words & { answers: number[][]; shown: number };
  /** By layer. `share` of the way from `before`, new ridges fall from the pile of `loose` ones. */
  bins: Words & { bins: Bin[][]; before: Bin[][]; share: number; loose: number };
  /** `share` of the way from the inputs to a layer's outputs. `numbers` are those of the creases. */
  fold: Words & { fold: Fold; share: number; number: number; numbers: number[] };
  /** Questions that set the same few `inputs`, each with its answer. */
  images: Words & {
    gallery: Gallery;
    inputs: number[];
    images: { values: number[]; label: number }[];
  };
  /** A cell per input, laid out as an image if there is a `gallery`. The first `done` are measured. */
  inputs: Words & { total: number; gallery?: Gallery; varied: number[]; done?: number };
  landmarks: {
    landmarks: Landmark[];
    /** Of the panel that each takes, if it is no thumbnail. */
    share?: number;
  };
  pairs: Words & { classes: number; pairs: [low: number, high: number, count: number][] };
  /** A bar for each of the `names` in each row, or a question mark. */
  vectors: Words & { names: string[]; rows: { name: string; values: (number | undefined)[] }[] };
}
