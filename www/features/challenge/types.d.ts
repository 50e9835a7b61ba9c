import type { Job, Point } from "../../types.js";
import type { Board, Goal, HandIn, Play, Secret } from "../../wasm/hardlabel.js";

export type Tool = Exclude<Play["kind"], "ask">;

export interface Rules {
  goal: Goal;
  budget: number;
  tools: Tool[];
  /** What the player hands in. */
  copy: "point" | "line" | "neurons" | "outline";
}

export interface Level extends Rules {
  /** Addresses hold it, so it never changes. */
  id: "point" | "line" | "neurons" | "drawing";
  secret: Secret;
  /** Added to the seed, so that one seed gives two levels two victims. */
  shift?: number;
}

/** One victim to be copied: a level's, or a link's. */
export interface Puzzle extends Rules {
  /** What is hidden, and what to do. */
  headline: [string, string];
  /** The goal, in a sentence. */
  task: string;
  /** What does and does not count towards it. */
  grading?: string;
  hints: string[];
  /** What its progress is kept under. */
  key: string;
  level?: Level;
  seed?: number;
  board: Board;
  /** The machine's run on the same victim. */
  job: Job;
  axes: string[];
  /** With a range: the origin and the unit of each axis's numbers. */
  units?: [number, number][];
  /** What the reveal calls the victim. */
  name?: string;
  /** Small print, shown from the start. It may tell nothing of the weights. */
  notes: string[];
}

/** All that the player has done. A game is restored by playing its moves again. */
export interface Progress {
  moves: Play[];
  hints: number;
  /** The copy's numbers, as typed. */
  fields: string[];
  /** The piece along which both neurons are taken to be on. */
  both?: number;
  /** Outlines drawn by hand. The last is still open. */
  loops: Point[][];
  /** Which of them were drawn in one drag, and so are undone in one step. */
  dragged?: number[];
  /** Whether the player has seen this victim, at the end of an earlier game. */
  isReplay?: boolean;
  ended?: "handed-in" | "given-up";
}

/** The controls with which one kind of copy is made. */
export interface CopyForm {
  nodes: Node[];
  /** Brings them up to date. */
  show(): void;
}

export type { HandIn, Play };
