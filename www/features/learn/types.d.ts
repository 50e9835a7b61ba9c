import type { Job } from "../../types.js";

/** Opens a job in the demo and brings the demo into view. `step` is the id of a step, or "result". */
export type Visit = (job: Job, step?: string) => void;
