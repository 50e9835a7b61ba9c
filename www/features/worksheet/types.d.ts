import type { Piece } from "../../story/scene.js";
import type { Role, Solved, Worksheet } from "../../types.js";
import type { Study } from "./study.js";

/** All that a block is written from. */
export interface View {
  study: Study;
  sheet: Worksheet;
  /** Those found so far. */
  pieces: Piece[];
  /** The piece that the sentence is about. */
  piece?: number;
  /** The guess on show, and its network or the reason that it has none. */
  roles?: Role[];
  solved?: Solved;
  failure?: string;
  /** The last layer that the story has solved. */
  layer?: number;
  /** How many filters the story has applied. */
  filters?: number;
  /** Whether the victim is hidden, and with it all that comes from its weights. */
  isVeiled: boolean;
  /** Whether every listed input and more digits are wanted. */
  isFull: boolean;
  number(value: number): string;
  /** `whole` is its length before the core shortened it. */
  vector(values: number[], whole?: number): string;
  /** Stays in the block, with another guess. */
  guess(roles: Role[]): void;
}

export interface Block {
  /** What a link calls it. It never changes. */
  id: "signature" | "patterns" | "guess" | "weights" | "biases" | "filters" | "scale";
  applies?(sheet: Worksheet): boolean;
  write(view: View): HTMLElement[];
}
