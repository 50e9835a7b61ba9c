/** @import { ModuleName } from "./modules.js" */

import { messageOf } from "../text/errors.js";
import { say } from "../text/say.js";
import { compiled } from "./modules.js";

/**
 * Gives a task to a worker of its own, whose script calls `serve`. Ending the worker cancels the
 * task however busy it is, and frees its memory.
 * @template Message
 * @param {new () => Worker} Script From `import Script from "./script.js?worker"`.
 * @param {object} work
 * @param {unknown} work.task
 * @param {ModuleName} [work.module]
 * @param {(message: Message) => boolean} work.isLast Whether the worker may end.
 * @param {(message: Message) => void} work.receive
 * @param {(cause: string) => void} work.fail
 * @returns {{ end: () => void, send: (task: unknown) => void }} Nothing is received after `end`.
 * `send` gives the same worker another task.
 */
export function spawn(Script, { task, module = "attacks", isLast, receive, fail }) {
  const worker = new Script();
  let isOver = false;
  const end = () => {
    isOver = true;
    worker.onmessage = worker.onerror = null;
    worker.terminate();
  };
  /** @param {string} cause */
  const stop = (cause) => {
    if (isOver) return;
    end();
    fail(cause);
  };
  worker.onmessage = ({ data }) => {
    if ("failure" in data) return stop(messageOf(data.failure));
    if (isLast(data.message)) end();
    receive(data.message);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    stop(
      event.message
        ? say("page.worker-stopped-unexpectedly", { message: event.message })
        : say("page.worker-not-loaded"),
    );
  };
  /** @param {unknown} task */
  const send = (task) =>
    compiled(module)
      .then((module) => worker.postMessage({ module, task }))
      .catch((error) => stop(say("page.worker-wasm-not-loaded", { cause: messageOf(error) })));
  send(task);
  return { end, send };
}

/**
 * The same as a promise of the worker's last message, which is its first unless `isLast` says otherwise.
 * It rejects if the worker fails, and with the signal's reason once that is aborted.
 * @template Message
 * @param {new () => Worker} Script
 * @param {unknown} task
 * @param {object} [options]
 * @param {AbortSignal} [options.signal]
 * @param {ModuleName} [options.module]
 * @param {(message: Message) => boolean} [options.isLast]
 * @param {(message: Message) => void} [options.receive] Hears every message.
 * @returns {Promise<Message>}
 */
export function inWorker(Script, task, { signal, module, isLast = () => true, receive } = {}) {
  let abort = () => {};
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const { end } = spawn(Script, {
      ...{ task, module, isLast },
      receive(message) {
        receive?.(message);
        if (isLast(message)) resolve(message);
      },
      fail: (cause) => reject(new Error(cause)),
    });
    abort = () => {
      end();
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", abort);
  }).finally(() => signal?.removeEventListener("abort", abort));
}
