// What a story hands to the views. A scene is plain data, and depends on the position alone.

import type { Pen } from "../render/surface.js";
import type { Cards } from "../render/wide/cards.js";
import type { Key } from "../text/say.js";
import type {
  Asked,
  Box,
  Gallery,
  Network,
  Picture,
  Pixels,
  Plane,
  Point,
  Run,
  Segment,
  Solved,
} from "../types.js";
import type { Sketch } from "../wasm/hardlabel.js";
import type { Teller as PaperTeller } from "./paper/index.js";
import type { Chart } from "./walk/chart.js";
import type { Teller as WalkTeller } from "./walk/index.js";

/** The name of a colour in styles/theme.css, without its dashes. */
export type Tone = string;

/** The answers to the left and then the right of one step along an edge. */
export interface Flanks {
  at: Point;
  heading: Point;
  labels: number[];
}

/** A measured piece of boundary, and the latest point on it. */
export interface Piece {
  id: number;
  name: string;
  plane: Plane;
  at: Point;
  seen: number;
}

/** Where the story has the worksheet open, and how far it is filled in. */
export interface Page {
  block: string;
  pieces: Piece[];
  /** The piece that the sentence is about. */
  piece?: number;
  /** The layer that it is about. */
  layer?: number;
  solved?: Solved;
  /** How many filters have been applied. */
  filters?: number;
  /** Whether a phone should rather show the beat's own panel. */
  yieldsOnPhone?: boolean;
}

/** Answers as pixels, row by row from the top: those `given` behind defences, and the network's `own`. */
export interface Raster {
  window: Box;
  width: number;
  height: number;
  given: Uint8Array;
  own: Uint8Array;
}

interface Marks extends Cards {
  raster: { raster: Raster };
  /** A lens on the boundary, which runs through its middle in this direction. */
  rasterLens: { raster: Raster; direction: Point };
  /** The visitor's `own` questions have a ring. */
  query: { at: Point; label: number; strong?: boolean; own?: boolean; radius?: number };
  /** Pales the marks before it, so that those after it stand out. */
  fade: unknown;
  found: { at: Point };
  /** Its radius is in pixels. One with a `fill` has no outline, unless it has a `pen`. */
  ring: { at: Point; radius?: number; pen?: Pen; fill?: [tone: Tone, opacity: number] };
  path: { runs: Point[][]; pen: Pen };
  /** A word beside a point. */
  name: { at: Point; text: string; tone: Tone };
  /** Regions that were drawn by hand. */
  sketch: { sketch: Sketch };
  /** Other marks in a circle, which covers the panel when `share` is 1. */
  reveal: { share: number; marks: Mark[] };
  /** A large question mark on an empty panel. */
  prompt: { text: string };
  /** Says why a panel has nothing in it. */
  vacancy: { text: string };
  /** Queries too close to `at` to tell apart, drawn spread out around it. */
  compass: { at: Point; probes: Asked[] };
  segment: { from: Point; to: Point; strong?: boolean; text?: string };
  line: {
    plane: Plane;
    tone: Tone;
    text?: string;
    /** For a small panel. */
    short?: string;
    near?: Point;
    faint?: boolean;
    strong?: boolean;
  };
  /** All lines through `apex` that pass between the two `ends`. */
  wedge: { apex: Point; ends: [Point, Point]; text: string };
  /** A bracket `width` long around `at`. Offsets count in widths along `direction`. */
  magnifier: {
    at: Point;
    direction: Point;
    width: number;
    probes: { offset: number; label: number }[];
  };
  traced: { edges: Segment[]; corners: Point[]; tone: Tone; wide?: boolean };
  /** `quiet` ones stay behind the walker. */
  flanks: { pairs: Flanks[]; quiet?: boolean };
  /** A lens on what lies within about `reach` of `at`. */
  closeup: {
    at: Point;
    reach: number;
    edges: Segment[];
    pairs?: Flanks[];
    probes?: Asked[];
    circle?: boolean;
  };
  /** In 3-D, `numbers` are those that its first neurons go by, or 0 for none. */
  regions: { network: Network; opacity?: number; named?: boolean; numbers?: number[] };
  /** The lines through which a neuron can swing, in order. A single one is pinned. */
  fan: { planes: Plane[]; tone: Tone };
  /** A flat polygon in space, or with two corners a line. */
  patch: { corners: number[][]; tone: Tone; opacity?: number; text?: string };
  boundary: { network: Network; tone: Tone; style?: "dashed" | "wide" };
  /** A `ghost` is another network's lines, in grey for comparison. Lines with `numbers` are those of the victim's neurons, and have no on side. */
  neurons: { network: Network; ghost?: boolean; numbers?: number[][] };
  /** A dot for each neuron on each linear region, filled where it is on. */
  patterns: { network: Network };
  /** The regions whose pattern starts with these digits. */
  shade: { network: Network; pattern: string; tone?: Tone };
  /** Names the parts of a network's boundary that lie on measured pieces. */
  pieces: { network: Network; pieces: Piece[]; lit?: number };
  /** Lights up what a term of the glossary names, among other marks. */
  glow: { term: string; marks: Mark[] };
  callout: { text: string; formula: string };
  /** One neuron's line and corners. */
  spotlight: { network: Network; number: number; text: string; tone?: Tone };
  /** The lines of a network whose first layer is a clamp, without that layer's. */
  bent: { network: Network; ghost?: boolean };
  /** A clamp's box. A `veiled` one hides what lies outside, where the picture would be untrue. */
  box: { outline: Point[]; bound: number; veiled: boolean };
  /** Where the pointer is, or the keyboard would ask. */
  pointer: { at: Point };
  painting: { painting: Uint8Array };
  brush: { at: Point; label: number };
  legend: { classes: number };
  disagreement: { networks: [Network, Network]; within?: Point[] };
  /** The nodes of `network`, and its weights too if they are `known`. Wide layers are bars, filled as far as `found`. */
  diagram: {
    network: Network;
    known: boolean;
    lit?: number;
    on?: boolean[];
    /** In place of `on`, what smooth neurons pass on. */
    levels?: number[];
    found?: number[];
    /** For a hidden shape: how many neurons have been found, which are those of `network`. */
    grown?: number;
  };
  /** Weights as pictures, of which the first `shown` inputs are known. */
  gallery: { gallery: Gallery; pixels: Pixels; shown?: number };
  bars: { rows: { text: string; count: number; share: number }[] };
}
export type MarkOf<Kind extends keyof Marks> = { kind: Kind } & Marks[Kind];
export type Mark = { [Kind in keyof Marks]: MarkOf<Kind> }[keyof Marks];

export interface Figure {
  value: string;
  label: string;
}

export interface Scene {
  queries: number;
  /** Shown after the count of queries. */
  figures: Figure[];
  formulas?: string[];
  /** The digits of the last formula that are still open. */
  unknown?: string;
  /** Takes the place of the victim's regions. */
  victim?: Mark[];
  /** Lies over the victim's regions. */
  onVictim?: Mark[];
  attacker: Mark[];
  recovered: Mark[];
  /** The remark in the corner of the recovered panel. */
  note: string;
  page?: Page;
}

/** One sentence and the motion that goes with it. */
export interface Beat {
  /** The id of one of the story's steps, "victim" before the first, or "result" after the last. */
  step: string;
  seconds: number;
  caption: string;
  /** The panel to watch, which a phone shows large. The attacker's, if left out. */
  lead?: "victim" | "attacker" | "recovered";
  /** The plane that the panels show, if not the victim's own. */
  picture?: Picture;
  /** Whether Step passes on into this beat from one with the same sentence. */
  joins?: boolean;
  /** Points that the view should widen to take in. */
  focus?: Point[];
  /** `progress` runs from 0 to 1. */
  scene(progress: number): Scene;
}

export interface StoryStep {
  /** Links hold it, so it never changes. */
  id: string;
  name: string;
}

/** One sentence of the brief telling, and the steps that it covers. */
export interface Phase {
  steps: string[];
  caption: string;
  seconds: number;
}

/** How one attack is told. More events only ever extend the beats. */
export interface Story {
  steps(run: Run): StoryStep[];
  /** Brief ones leave out the first, slow telling of each thing. */
  beats(run: Run, brief: boolean, view?: View): Beat[];
  phases(run: Run): Phase[];
  /** The sentence for rounds that repeat earlier steps. */
  again: Key;
}

/** What another view changes of a story: the steps that need other pictures, and how marks are placed. */
export interface View {
  paper(tellers: Record<string, PaperTeller>): Record<string, PaperTeller>;
  walk(brief: boolean): { chart: Chart; tellers: Record<string, WalkTeller> };
  place(beat: Beat): Beat;
}

export interface Moment {
  beat: Beat;
  scene: Scene;
  window: Box;
  /** How much of the beat's step has played. */
  stepShare: number;
}
