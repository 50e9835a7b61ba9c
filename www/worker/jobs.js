/** @import { AttackEvent, Job, Reply, Result, Run, Victim } from "../types.js" */

import { addressOf, exampleOf } from "../victim/examples.js";
import { spawn } from "./spawn.js";
import Attacker from "./worker.js?worker";

/**
 * Runs a job in a worker of its own.
 * @param {Job} job
 * @param {(reply: Reply) => void} receive
 * @param {(cause: string) => void} fail
 * @returns {() => void} Cancels the job; nothing is received afterwards.
 */
export function startJob({ source, settings }, receive, fail) {
  // A reader of two digits is drawn with examples of those two.
  const digits = exampleOf(source)?.labels?.map(Number).filter(Number.isInteger);
  const task = { source, settings: { ...settings, digits }, address: addressOf(source) };
  return spawn(Attacker, { task, isLast: ({ type }) => type === "done", receive, fail }).end;
}

/** Runs a job out of sight. Once aborted, it never answers. @param {Job} job @param {AbortSignal} [signal] @returns {Promise<Run & { result: Result }>} */
export const finishedRun = (job, signal) =>
  new Promise((resolve, reject) => {
    /** @type {Victim} */
    let victim;
    /** @type {AttackEvent[]} */
    const events = [];
    /** @param {Reply} reply */
    const receive = (reply) => {
      if (reply.type === "opened") victim = reply.victim;
      else if (reply.type === "events") events.push(...reply.events);
      else resolve({ ...job, victim, events, status: "done", result: reply.result });
    };
    const end = startJob(job, receive, (cause) => reject(new Error(cause)));
    signal?.addEventListener("abort", end);
  });

/** Opens a job's victim, and attacks nothing. @param {Job} job @returns {Promise<Victim>} */
export const victimOf = (job) =>
  new Promise((resolve, reject) => {
    /** @param {Reply} reply */
    const receive = (reply) => {
      end();
      if (reply.type === "opened") resolve(reply.victim);
    };
    const end = startJob(job, receive, (cause) => reject(new Error(cause)));
  });
