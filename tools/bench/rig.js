// Runs one job natively, or in a worker of the production build.
/** @import { Task } from "../../www/types.js" */
/** @import { Browser, Page } from "@playwright/test" */
/** @import { PreviewServer } from "vite" */
/** @import { Measurement } from "../../www/features/lab/types.js" */

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { findChromium } from "../browsers.js";
import { fail, root, targetFolder } from "../run.js";

/**
 * @typedef {object} Job
 * @property {string} shape
 * @property {string} [file] A model file of the page, in place of a random victim.
 * @property {boolean} [conditions] Whether a random victim meets the paper's conditions.
 * @property {Task["settings"]["attack"]} [attack]
 * @property {number} [seed]
 */
/** @typedef {Omit<Measurement, "reasons" | "totalSeconds" | "bytes"> & { bytes: number | null }} Native */

const PRECISION = 1e-14;
const USUAL_RUNS = 3;
/** Unless a number of runs is asked for, a job that has taken this long is not repeated. */
const ENOUGH_SECONDS = 3;

/** The name of one of the build's files. @param {RegExp} pattern */
const asset = (pattern) =>
  readdirSync(join(root, "dist/assets")).find((name) => pattern.test(name)) ??
  fail(`dist/ has no file like ${pattern}: run npm run build.`);

export const launch = () =>
  chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });

export class Rig {
  #server;
  #browser;
  #page;
  #runs;
  #program;

  /** @param {number} [runs] */
  static async open(runs) {
    const port = Number(process.env.HARDLABEL_PORT ?? 4174);
    const worker = asset(/^trial-.*js$/);
    const server = await preview({ root, logLevel: "silent", preview: { port } });
    const browser = await launch();
    const rig = new Rig(server, browser, await browser.newPage(), runs);
    // The worker's own text makes a page of the right origin on which nothing else runs.
    await rig.#page.goto(`${rig.address}assets/${worker}`);
    return rig;
  }

  /** @param {PreviewServer} server @param {Browser} browser @param {Page} page @param {number} [runs] */
  constructor(server, browser, page, runs) {
    this.#server = server;
    this.#browser = browser;
    this.#page = page;
    this.#runs = runs;
    /** Where the page is served. */
    this.address = server.resolvedUrls?.local[0] ?? fail("The preview server has no address.");
    this.version = browser.version();
    this.#program = join(targetFolder(), "release/examples/bench");
  }

  async close() {
    await this.#browser.close();
    await this.#server.close();
  }

  /** What examples/bench.rs prints. @param {(string | number)[]} words */
  command(...words) {
    return JSON.parse(execFileSync(this.#program, words.map(String), { encoding: "utf8" }));
  }

  /** @param {Job} job @returns {Native} */
  native({ shape, file, conditions, attack = "walk", seed = 1 }) {
    const victim = file ? join(root, "dist", file) : shape;
    const flags = conditions ? ["--conditions"] : [];
    return this.command("extract", victim, attack, PRECISION, seed, ...flags);
  }

  /** @param {Job} job @returns {Promise<Measurement>} */
  chromium({ shape, file, conditions = false, attack = "walk", seed = 1 }) {
    /** @type {Task} */
    const trial = {
      source: file ? { example: file } : { random: { shape, seed, conditions } },
      address: file && this.address + file,
      settings: { attack, precision: PRECISION, seed },
    };
    return this.#page.evaluate(
      async ({ task, wasm }) => {
        const module = await WebAssembly.compileStreaming(fetch(wasm));
        const worker = new Worker(location.href, { type: "module" });
        worker.postMessage({ module, task });
        return new Promise((resolve, reject) => {
          worker.onerror = (event) => reject(new Error(event.message));
          worker.onmessage = ({ data }) => {
            if (data.failure) reject(new Error(JSON.stringify(data.failure)));
            else if (data.message.state === "done") resolve(data.message.measurement);
          };
        }).finally(() => worker.terminate());
      },
      { task: trial, wasm: asset(/^attacks-.*wasm$/) },
    );
  }

  /** The fastest run of each. They take turns, so that a busy spell slows both. @param {Job} job */
  async compare(job) {
    const start = performance.now();
    let [native, chromium] = [this.native(job), await this.chromium(job)];
    if (native.queries !== chromium.queries) {
      const counts = `${native.queries} queries natively and ${chromium.queries} in Chromium`;
      throw new Error(`${job.shape} took ${counts}, so the two did not do the same work.`);
    }
    for (let run = 1; run < (this.#runs ?? USUAL_RUNS); run++) {
      if (!this.#runs && performance.now() - start > 2000 * ENOUGH_SECONDS) break;
      native = faster(native, this.native(job));
      chromium = faster(chromium, await this.chromium(job));
    }
    return { native, chromium };
  }
}

/** @type {<Run extends { seconds: number }>(a: Run, b: Run) => Run} */
const faster = (a, b) => (b.seconds < a.seconds ? b : a);
