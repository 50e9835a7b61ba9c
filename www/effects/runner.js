/** Keeps a worker on the job that was asked for, and one on the run that is shown. */
/** @import { Store } from "../state/store.js" */
/** @import { Job } from "../types.js" */

import { defencesOf } from "../victim/defences.js";
import { finishedRun, startJob } from "../worker/jobs.js";

/** @param {Store} store */
export function runJobs(store) {
  const { act } = store;
  let [endOpening, endRun] = [() => {}, () => {}];

  /** @param {Job} job */
  const start = (job) => {
    let isOpen = false;
    const end = startJob(
      job,
      (reply) => {
        if (reply.type === "events") return act.heard(reply.events);
        if (reply.type === "done") return act.finished(reply.result);
        endRun();
        [isOpen, endOpening, endRun] = [true, () => {}, end];
        act.opened(reply.victim, reply.substitute);
      },
      (cause) => (isOpen ? act.broke(cause) : act.refused(cause)),
    );
    return end;
  };

  store.watch(
    ({ asked }) => asked?.job,
    (job) => {
      endOpening();
      endOpening = job ? start(job) : () => {};
    },
  );
  store.watch(
    ({ run }) => run?.status === "stopped",
    (isStopped) => isStopped && endRun(),
  );
}

/** A link says only that the attacks are compared, so the other one runs here too. @param {Store} store */
export function runRivals(store) {
  let comparing = new AbortController();
  store.watch(
    ({ showing, rival, run, job }) => (showing.compare && !rival && run?.result ? job : undefined),
    (job) => {
      comparing.abort();
      if (!job) return;
      comparing = new AbortController();
      const attack = job.settings.attack === "paper" ? "walk" : "paper";
      const settings = { ...job.settings, attack, patience: undefined };
      finishedRun(/** @type {Job} */ ({ ...job, settings }), comparing.signal).then(
        ({ result: { outcome, queries } }) => store.act.compared({ attack, outcome, queries }),
        store.act.complain,
      );
    },
  );
}

/** A defended run's report compares it with one that has no defences, which runs once it is wanted. @param {Store} store */
export function runUndefended(store) {
  let comparing = new AbortController();
  store.watch(
    ({ showing, run, job }) =>
      showing.details && run?.result && !run.credits && defencesOf(run.settings).length
        ? job
        : undefined,
    (job) => {
      comparing.abort();
      if (!job) return;
      comparing = new AbortController();
      const { signal } = comparing;
      import("../worker/tasks.js")
        .then(({ creditsOf }) => creditsOf(store.state.run ?? job, signal))
        .then(store.act.credited, (error) => signal.aborted || store.act.complain(error));
    },
  );
}
