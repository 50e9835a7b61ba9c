// All that the page remembers. Actions replace it, and everything on screen derives from it.

import type {
  Activation,
  Box,
  Job,
  Network,
  Picture,
  Place,
  Run,
  Score,
  Search,
  Settings,
} from "../types.js";
import type { Copy, Deck, Digit } from "../wasm/hardlabel.js";

export interface State {
  /** The victim on screen, and how it is attacked. */
  job: Job;
  /** The latest run. In Draw it lags behind the job. */
  run?: Run;
  showing: Showing;
  /** A job whose victim is still opening. Nothing else changes until it has, so bad input loses nothing. */
  asked?: Request;
  /** What the visitor chose, which holds for every new victim. */
  chosen: Choices;
  /** The last victim before this one that had a story. */
  previous?: { job: Job; brief: boolean; hidden: boolean };
  /** How the other attack did on this job's victim. */
  rival?: Score;
  drawing: Drawing;
  /** The visitor's own questions to this victim. They are counted apart from the attack's. */
  own: Own;
  /** The panel that the visitor made the large one, on a narrow screen. */
  enlarged?: Panel;
  /** Moments that the visitor collects, or was sent. It outlasts any victim. */
  deck?: Deck;
  /** The deck's slides before each change, the latest last, for Undo. */
  earlierSlides: string[][];
  /** The dialog or sheet that is open. */
  dialog?: { name: string };
  /** The groups of controls that a teacher's link leaves out. */
  hide: string[];
  /** Whether the page is a bare loop in someone's frame. */
  loops: boolean;
  /** Counts the entries of the browser's history. */
  entry: number;
  speed: number;
  /** The code of the landscape and of 3-D, once it has been fetched. */
  solid?: typeof import("../features/solid/solid.js");
  /** How far the map has tilted into the landscape, from 0 to 1. */
  rise: number;
  /** With reduced motion, nothing plays unasked and each sentence has a still picture. */
  calm: boolean;
  /** Stays until it is dealt with. */
  problem?: Problem;
  /** Fades. */
  notice?: { text: string };
}

export type Panel = "victim" | "attacker" | "recovered";

export interface Own {
  /** The latest last. A click is a search of one question. */
  searches: Search[];
  count: number;
  /** How many questions of the latest search have been shown. */
  shown: number;
}

/** The centre of a view, and half of what a panel's shorter side spans. */
export type Camera = [x: number, y: number, radius: number];

/** In radians: round the upright axis, and away from looking straight down. */
export type Orbit = [turn: number, tilt: number];

/** A link from before there were places has a share of the whole story instead. */
export type Whereabouts = Place | { position: number };

/** How a run is shown. A link holds all of it. */
export interface Showing {
  place: Whereabouts;
  playing: boolean;
  /** The sender's words, which last as long as their victim. */
  title?: string;
  /** Whether the victim's panel is veiled. */
  hidden: boolean;
  /** Whether the result stands beside the other attack's. */
  compare: boolean;
  /** Whether the weights and caveats are open at the result. */
  details: boolean;
  /** Whether the story is told briefly. */
  brief: boolean;
  /** Whether it is shown as the page's opening. */
  intro: boolean;
  /** The block at which the visitor holds the worksheet open, or "off". Else it follows the story. */
  worksheet?: string;
  /** What is on the pad of a digit reader. */
  digit?: Digit;
  /** Set once the visitor has moved the view. */
  camera?: Camera;
  /** Whether two inputs are shown as a landscape. */
  landscape: boolean;
  /** Whether three inputs are shown on a slice, and not in 3-D. */
  flat: boolean;
  /** Whether 3-D shows where the neurons switch. */
  planes: boolean;
  /** Set once the visitor has turned one of those views. */
  orbit?: Orbit;
  /** The height of a plane through the 3-D view, from −1 to 1. */
  slice?: number;
  /** How many stops the copy is slid along the networks that have its labels. */
  bend?: number;
  /** How many events the run had reported when it was cancelled. A repeat of it stops there too. */
  cancelled?: number;
}

export interface Request {
  job: Job;
  showing: Showing;
  /** Whether it gets an entry of its own in the history. */
  isNew: boolean;
  rival?: Score;
  /** What Draw held, when the history goes back to it. */
  drawing?: Drawing;
  /** The visitor's questions, when the history goes back to them. */
  own?: Own;
}

/** A link, or an entry of the browser's history. */
export interface Entry extends Omit<Request, "isNew"> {
  deck?: Deck;
  hide?: string[];
  /** The run, if it was cancelled during this visit. */
  stopped?: Run;
  /** Whether it comes from outside, and not from the history. */
  isLink?: boolean;
}

export interface Choices {
  /** Without an attack, each victim gets one that suits it. */
  settings: Partial<Settings>;
  /** Whether stories are told at length. */
  long: boolean;
  /** Whether random victims meet the paper's conditions. */
  conditions: boolean;
}

/** The buttons that can lead on from a problem. */
export type Way = "previous" | "example" | "walk" | "undefend" | "save" | "load";

export interface Problem {
  text: string;
  ways: Way[];
  /** Lines to copy. */
  code: string;
}

/** The label of each cell of a square grid, row by row from the top. */
export type Painting = Uint8Array;

/** One step of Draw, which Undo can take back. */
export interface Version {
  /** In the victim's own units. */
  network: Network;
  /** The range in whose coordinates the frame and the painting lie, if the victim has one. */
  axes?: Picture["axes"];
  frame: Box;
  /** Left out if the network did not come from one: see `paintingOf`. */
  painting?: Painting;
  /** Why Draw began with this victim, and not with the one that was on screen. */
  remark?: string;
  /** How well the network has the painting, from 0 to 1, if it was trained on it. */
  overlap?: number;
}

export interface Drawing {
  isOpen: boolean;
  tab: "paint" | "lines";
  /** The label that the brush paints. */
  brush: number;
  /** What is on screen, which may be halfway through a drag or a stroke. */
  now: Version;
  /** The completed versions, the latest last. */
  kept: Version[];
  /** For a painting whose victim has no hidden layer yet, and so no activation of its own. */
  activation: Activation;
  /** The painting that is being learnt, and by which kind of neurons. */
  training?: { painting: Painting; activation: Activation };
  /** Whether Draw closes as soon as the training is over. */
  isLeaving?: boolean;
  /** What the attack made of a recent version. */
  copy?: Copy;
}
