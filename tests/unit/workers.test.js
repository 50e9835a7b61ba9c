import assert from "node:assert/strict";
import { register } from "node:module";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { emptyStore } from "./demo.js";

// Only Vite can import the real modules' addresses.
const script = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
const modules = script("export const compiled = async () => 'module';");
register(
  script(`export const resolve = (name, context, next) =>
    next(name === "./modules.js" ? ${JSON.stringify(modules)} : name, context);`),
);
const { inWorker } = await import("../../www/worker/spawn.js");

/** A worker that answers its task with these, and notes whether it was ended. */
function answering(...replies) {
  return class Fake {
    static state = "unborn";
    constructor() {
      Fake.state = "running";
    }
    postMessage() {
      for (const data of replies) this.onmessage?.({ data });
    }
    terminate() {
      Fake.state = "ended";
    }
  };
}

test("a worker's promise gives its last message, and ends it", async () => {
  const [Script, heard] = [answering({ message: 1 }, { message: 2 }, { message: 3 }), []];
  const options = { isLast: (message) => message === 2, receive: (each) => heard.push(each) };
  assert.equal(await inWorker(Script, {}, options), 2);
  assert.deepEqual([heard, Script.state], [[1, 2], "ended"]);
});

test("a failure rejects, in words", async () => {
  const failure = { key: "example.unknown", values: { name: "x" } };
  await assert.rejects(inWorker(answering({ failure }), {}), /no example named x/);
});

test("an abort rejects and ends the worker, and an earlier one starts none", async () => {
  const [Silent, Late, stop] = [answering(), answering(), new AbortController()];
  const waiting = inWorker(Silent, {}, { signal: stop.signal });
  stop.abort();
  await assert.rejects(waiting, { name: "AbortError" });
  await assert.rejects(inWorker(Late, {}, { signal: stop.signal }), { name: "AbortError" });
  assert.deepEqual([Silent.state, Late.state], ["ended", "unborn"]);
});

test("work on a part of the state is aborted with it, and only live work complains", async () => {
  const [store, signals] = [emptyStore(), []];
  store.workOn(
    ({ enlarged }) => enlarged,
    async (panel, signal) => {
      signals.push(signal);
      await pause(panel === "victim" ? 5 : 0);
      throw new Error(panel);
    },
  );
  store.act.enlarge("victim");
  store.act.enlarge("attacker");
  await pause(20);
  assert.deepEqual(
    signals.map(({ aborted }) => aborted),
    [true, false],
  );
  assert.equal(store.state.problem.text, "attacker");
});
