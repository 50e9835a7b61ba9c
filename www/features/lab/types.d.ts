import type { Audit, Result, Settings } from "../../types.js";

/** One attack on one victim, measured and not shown. */
export interface Trial {
  /** A random victim, or the absolute address of a model file. */
  victim: { shape: string; seed: number; conditions: boolean } | { url: string };
  settings: Settings;
}

export interface Measurement extends Pick<Result, "outcome" | "reason" | "queries"> {
  audit?: Audit;
  /** From the attack's first event to its last. */
  seconds: number;
  /** Also making the victim, the audit, and handing the result to JavaScript. */
  totalSeconds: number;
  /** The size of WebAssembly's memory, which never shrinks. */
  bytes: number;
}

/** Where a trial stands. A worker answers with any number of `running`, then `done` or `error`. */
export type Status =
  | { state: "waiting" | "cancelled" }
  | { state: "running"; queries: number }
  | { state: "done"; measurement: Measurement }
  | { state: "error"; message: string };
