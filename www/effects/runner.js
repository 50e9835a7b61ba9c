/** Keeps a worker on the job that was asked for, and one on the run that is shown. */
/** @import { Settings } from "../types.js" */
/** @import { Store } from "../state/store.js" */

import { defencesOf } from "../victim/defences.js";
import { runJob } from "../worker/jobs.js";

/** @param {Store} store */
export function runJobs(store) {
  const { act } = store;
  /** A run goes on until the next victim has opened. @type {Record<string, AbortController | undefined>} */
  const workers = {};
  store.watch(
    ({ asked }) => asked?.job,
    (job) => {
      workers.opening?.abort();
      if (!job) return;
      const own = new AbortController();
      workers.opening = own;
      runJob(job, own.signal, (reply) => {
        if (reply.type === "events") return act.heard(reply.events);
        if (reply.type === "done") return act.finished(reply.result);
        workers.running?.abort();
        [workers.running, workers.opening] = [own, undefined];
        act.opened(reply.victim, reply.substitute);
      }).catch((error) => {
        if (!own.signal.aborted) (own === workers.running ? act.broke : act.refused)(error);
      });
    },
  );
  store.watch(
    ({ run }) => run?.status === "stopped",
    (isStopped) => isStopped && workers.running?.abort(),
  );
}

/** A link says only that the attacks are compared, so the other one runs here too. @param {Store} store */
export const runRivals = (store) =>
  store.workOn(
    ({ showing, rival, run, job }) => (showing.compare && !rival && run?.result ? job : undefined),
    async (job, signal) => {
      const attack = job.settings.attack === "paper" ? "walk" : "paper";
      /** @type {Settings} */
      const settings = { ...job.settings, attack, patience: undefined };
      const { outcome, queries } = (await runJob({ ...job, settings }, signal)).result;
      store.act.compared({ attack, outcome, queries });
    },
  );

/** A defended run's report compares it with one that has no defences, which runs once it is wanted. @param {Store} store */
export const runUndefended = (store) =>
  store.workOn(
    ({ showing, run, job }) =>
      showing.details && run?.result && !run.credits && defencesOf(run.settings).length
        ? job
        : undefined,
    async (job, signal) => {
      const { creditsOf } = await import("../worker/tasks.js");
      store.act.credited(await creditsOf(store.state.run ?? job, signal));
    },
  );
