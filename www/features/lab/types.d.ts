import type { Audit, Result } from "../../types.js";

export interface Measurement extends Pick<Result, "outcome" | "stop" | "queries"> {
  /** The summary and then the caveats. */
  reasons: Result["caveats"];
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
