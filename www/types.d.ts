// The data that the page passes around. What comes from Rust has the types that its build writes.

import type {
  Ambiguity,
  Gallery as CoreGallery,
  Credit,
  Diagnosis,
  Drawn,
  LinkedVictim,
  Network,
  Outcome,
  Report,
  Settings,
  Stamped,
  Window,
} from "./wasm/hardlabel.js";

export type {
  Activation,
  Agreement,
  Asked,
  Attack,
  Audit,
  Clamped,
  Drawn as Picture,
  Fold,
  Found,
  Landmark,
  Layer,
  Network,
  Place,
  Plane,
  Point,
  Regions,
  Report as Result,
  Role,
  Search,
  Segment,
  Settings,
  Solved,
  Stamped as AttackEvent,
  Window as Box,
  Working,
  Worksheet,
} from "./wasm/hardlabel.js";

/** What an attacker was told of a network. One whose shape is hidden has no hidden layers here. */
export type Outline = Network & { isConcealed?: boolean };

export type EventOf<Type extends Stamped["type"]> = Extract<Stamped, { type: Type }>;

/** From −127 to 127, input by input and within an input neuron by neuron. */
export type Pixels = Int8Array | number[];
export type Gallery = Omit<CoreGallery, "pixels"> & { pixels: Pixels };

/** Everything from which a worker can make the victim again. */
export type Source = LinkedVictim | { file: { name: string; bytes: Uint8Array; notes?: string[] } };

export interface Victim {
  shape: number[];
  picture: Drawn;
  diagnosis: Diagnosis;
  /** Whether its weights are withheld, here and in the run's result: see `state/secret.js`. */
  isSecret?: boolean;
  /** Left out for a victim that is secret, or too large to edit or to link by its weights. */
  network?: Network;
  gallery?: Gallery;
  /** With three inputs: the network in the coordinates of the events. */
  solid?: Network;
  /** With those and a range: the origin and the unit of each input. */
  solidAxes?: Drawn["axes"];
  /** An example's model file. */
  bytes?: Uint8Array;
}

/** One attack on one victim. */
export interface Job {
  source: Source;
  settings: Settings;
  /** Where the victim was drawn. The view stays there. */
  frame?: Window;
}

/** A job as a worker gets it. A worker does not know the page's address, and so not an example's. */
export interface Task extends Job {
  address?: string;
}

/** What a job's worker answers: `opened`, any number of `events`, then `done`. */
export type Reply =
  | { type: "opened"; victim: Victim; substitute?: Source }
  | { type: "events"; events: Stamped[] }
  | { type: "done"; result: Report };

export interface Score {
  attack: Settings["attack"];
  outcome: Outcome;
  queries: number;
}

/** A job as far as it has come. It is replaced whenever it grows. */
export interface Run extends Job {
  victim: Victim;
  events: Stamped[];
  status: "running" | "done" | "stopped";
  result?: Report;
  /** What its defences changed, once that has been worked out. */
  credits?: Credit[];
  /** What labels leave open of a copy with two inputs, once that has been worked out. */
  ambiguity?: Ambiguity;
}
