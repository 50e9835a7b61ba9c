/** The workers behind Draw: one trains a victim on the painting, and one copies the victim. */
/** @import { Store } from "../../state/store.js" */
/** @import { Network, Settings } from "../../types.js" */
/** @import { Copy } from "../../wasm/hardlabel.js" */

import { NOTHING } from "../../victim/painting.js";
import { inWorker, spawn } from "../../worker/spawn.js";
import Copier from "./copier.js?worker";
import Trainer from "./trainer.js?worker";

/** A copy that takes longer than this gives way to that of a newer victim. */
const PATIENT_MILLISECONDS = 1000;

/** @param {Store} store */
export function trainPaintings(store) {
  const { learnt: receive, trainingFailed } = store.act;
  store.workOn(
    ({ drawing }) => drawing.training,
    (lesson, signal) => inWorker(Trainer, lesson, { signal, isLast: ({ done }) => done, receive }),
    trainingFailed,
  );
}

/** Attacks each version of the victim, but for those that a newer one overtakes. @param {Store} store */
export function followVictim(store) {
  /** @type {ReturnType<typeof spawn> | undefined} */
  let worker;
  /** The last task, and when it was given if it is still at work. @type {{ network?: Network, settings?: Settings, since?: number }} */
  let given = {};
  const rest = () => {
    worker?.end();
    [worker, given] = [undefined, {}];
  };

  const follow = () => {
    const { drawing, job } = store.state;
    const task = { network: drawing.now.network, settings: job.settings };
    if (!drawing.isOpen || task.network === NOTHING) return rest();
    if (drawing.training || (task.network === given.network && task.settings === given.settings))
      return;
    if (given.since !== undefined) {
      if (performance.now() - given.since < PATIENT_MILLISECONDS) return;
      rest();
    }
    given = { ...task, since: performance.now() };
    if (worker) return worker.send(task);
    /** @param {Copy} copy */
    const receive = (copy) => {
      given.since = undefined;
      store.act.copied(copy);
    };
    /** @param {string} cause */
    const fail = (cause) => {
      [worker, given.since] = [undefined, undefined];
      store.act.complain(cause);
    };
    worker = spawn(Copier, { task, isLast: () => false, receive, fail });
  };
  store.watch(({ drawing }) => drawing, follow);
  store.watch(({ job }) => job, follow);
}
