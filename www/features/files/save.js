/** What a visitor can take home from a run. */
/** @import { Store } from "../../state/store.js" */
/** @import { Result, Run } from "../../types.js" */

import { box, button, download, inlineNote, jsonFile, make } from "../../lib/dom.js";
import { hasCopy } from "../../story/verdict.js";
import { messageOf } from "../../text/errors.js";
import { sentences, textOf } from "../../text/say.js";
import { activationsOf } from "../../victim/activations.js";
import { showDialog } from "../../widgets/dialogs.js";
import { runJob } from "../../worker/jobs.js";
import { convert, queryLog, victimJson } from "../../worker/tasks.js";
import { say } from "./text.js";

const FORMATS = ["JSON", "safetensors", "ONNX"];
/** The core's limit on a log, and the most that a number and a row's start take of it. */
const [LOG_MEBIBYTES, NUMBER_BYTES, ROW_BYTES] = [32, 25, 16];

/**
 * @typedef {object} Offer
 * @property {string} title
 * @property {string} stem Of the file's name.
 * @property {string[]} formats
 * @property {string} remark
 * @property {(signal: AbortSignal) => Promise<Blob>} [content] Left out if the run has none.
 */

/** @param {Store} store */
export async function saveVictim({ state }) {
  if (state.run?.victim.isSecret && !state.drawing.isOpen)
    throw new Error(say("export.victim-hidden-weights-cannot"));
  download("victim.json", await victimJson(state.job));
}

/** The keys are those of the command's report. @param {Run} run @param {Result} result */
function reportOf({ source, settings, victim }, result) {
  const { found, worksheet, solver, ...extraction } = result;
  const { outcome } = result;
  const {
    attack,
    seed,
    precision,
    defences,
    maxQueries,
    range,
    hideShape,
    patience = 1,
  } = settings;
  const missed = attack === "paper" && (outcome === "failed" || outcome === "partial");
  const report = {
    ...extraction,
    reason: sentences(...[result.summary, ...result.caveats].map(textOf)),
    read: ("file" in source && source.file.notes) || [],
    shape: victim.shape.join("-"),
    activations: activationsOf(victim.picture.network),
    ...(hideShape && { hideShape, foundShape: found?.shape.join("-") }),
    ...{ attack, seed, precision, patience, float32: false, clamp: undefined, ...defences },
    ...(maxQueries && { maxQueries }),
    ...(range && { range }),
    ...(found && { audit: found.audit }),
    ...(missed && { diagnosis: victim.diagnosis }),
    ...(worksheet && { worksheet }),
  };
  /** @type {(name: string, value: any) => unknown} */
  const inWords = (_, value) => (value?.key ? textOf(value) : (value ?? null));
  return jsonFile(`${JSON.stringify(report, inWords, 2)}\n`);
}

/** @param {Result} result */
function copyOf({ found }) {
  if (!found) throw new Error(say("export.run-had-no-copy"));
  return jsonFile(found.json);
}

/** @param {Run} run @returns {Offer[]} */
function offersOf(run) {
  const { source, settings, result, victim, status, events } = run;
  const asked = (result ?? events.at(-1))?.queries ?? 0;
  // Cancel ends the worker. But a seed gives one run, so it can be repeated up to that question.
  const isCancelled = status === "stopped" && asked > 0;
  const job = isCancelled ? { source, settings: { ...settings, cancelAfter: asked } } : run;
  /** @param {AbortSignal} signal */
  const ended = async (signal) => result ?? (await runJob(job, signal)).result;
  const hasEnded = isCancelled || result !== undefined;
  const unfinished = hasEnded ? "" : say("export.run-not-finished");
  const isSmall = asked * (ROW_BYTES + NUMBER_BYTES * victim.shape[0]) <= LOG_MEBIBYTES * 2 ** 20;
  const log = say(isSmall ? "export.all-questions-their-answers" : "export.log-too-large", {
    asked,
  });
  const isKept = isCancelled && hasCopy(run);
  const outcome = result?.found
    ? say("export.outcome", { outcome: result.outcome })
    : say("export.run-recovered-none");
  return [
    {
      title: say("page.victim"),
      stem: "victim",
      formats: FORMATS,
      remark: victim.isSecret
        ? say("export.victim-hidden-weights-cannot")
        : say("export.in-f64", { shape: victim.shape.join("-") }),
      content: victim.isSecret ? undefined : (signal) => victimJson(run, signal),
    },
    {
      title: say("export.recovered-network"),
      stem: "recovered",
      formats: FORMATS,
      remark: unfinished || (isKept ? say("export.best-copy-until-cancel") : outcome),
      content: isKept || result?.found ? (signal) => ended(signal).then(copyOf) : undefined,
    },
    {
      title: say("export.report"),
      stem: "report",
      formats: ["JSON"],
      remark: unfinished || say("export.settings-outcome-audit"),
      content: hasEnded ? async (signal) => reportOf(run, await ended(signal)) : undefined,
    },
    {
      title: say("export.log-of-questions"),
      stem: "queries",
      formats: ["CSV"],
      remark: unfinished || log,
      content: hasEnded && isSmall ? (signal) => queryLog(job, signal) : undefined,
    },
  ];
}

/** Closing the dialog ends any work on a file. @param {Store} store */
export function offerFiles(store) {
  store.act.closeDraw(false);
  const closing = new AbortController();
  const { signal } = closing;
  const status = make("p", { role: "status" });

  /** @param {Offer} offer @param {string} format */
  const saver = ({ title, stem, formats, content }, format) => {
    const name = `${stem}.${format.toLowerCase()}`;
    const isConverted = formats === FORMATS && format !== "JSON";
    const onclick = async () => {
      if (!content) return;
      status.textContent = say("export.writing", { name });
      try {
        const file = await content(signal);
        download(name, isConverted ? await convert(file, name, signal) : file);
        status.textContent = say("export.is-ready", { name });
      } catch (error) {
        status.textContent = say("export.cannot-write", { name, cause: messageOf(error) });
      }
    };
    return button(format, onclick, {
      disabled: !content,
      ariaLabel: say("export.file-as-format", { title, format }),
    });
  };
  /** @param {Offer} offer */
  const row = (offer) =>
    box(
      "offer",
      make("p", {}, make("strong", {}, offer.title), inlineNote(offer.remark)),
      box("buttons", ...offer.formats.map((format) => saver(offer, format))),
    );
  const end = box("offer", status, button(say("page.close"), store.act.closeDialog));
  const offers = box("offers");
  const unwatch = store.watch(
    ({ run }) => run?.result ?? (run?.status === "stopped" ? run : run?.victim),
    () => {
      const { run } = store.state;
      const focus = offers.contains(document.activeElement) && document.activeElement?.ariaLabel;
      offers.replaceChildren(...(run ? offersOf(run).map(row) : []));
      [...offers.querySelectorAll("button")].find(({ ariaLabel }) => ariaLabel === focus)?.focus();
    },
  );
  showDialog(store, say("export.export"), "files", [
    make("h2", {}, say("export.export")),
    offers,
    end,
  ]).addEventListener("close", () => {
    closing.abort();
    unwatch();
  });
}
