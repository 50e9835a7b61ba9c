/**
 * The mode as an address. The fragment is the demo's link to the victim and its defences, and the
 * query lists the plot's runs, as `runs=noise:grid=0.1,noise=0.2;…`. It holds no score, so whoever
 * opens it runs them again.
 */
/** @import { Job } from "../../types.js" */
/** @import { Point } from "./runs.js" */

import { isBeyondStory } from "../../victim/defences.js";
import { decodeLink, encodeLink } from "../../wasm/hardlabel.js";
import { kindsIn, NAMES, only, written } from "./kinds.js";
import { say } from "./text.js";

/** @param {string} text */
const unreadable = (text) => new Error(say("defence.unreadable", { text: text.slice(0, 40) }));

/** @param {string} name */
function kindNamed(name) {
  const kind = NAMES.find((each) => each === name);
  if (!kind) throw new Error(say("defence.unknown", { name: name.slice(0, 40) }));
  return kind;
}

/** The core checks the values when it runs them. @param {string} text @returns {Point} */
function pointIn(text) {
  const [dial, list = ""] = text.split(":");
  const entries = list.split(",").map((entry) => {
    const [name, value] = entry.split("=");
    const kind = kindNamed(name);
    if (kind !== "float32" && !(Number(value) > 0)) throw unreadable(entry);
    return [kind, kind === "float32" || Number(value)];
  });
  const defences = Object.fromEntries(entries);
  if (!defences[kindNamed(dial)]) throw unreadable(text);
  return { dial: kindNamed(dial), defences };
}

/** Throws if they cannot be read. @param {string | null} text */
export const pointsIn = (text) => (text ? text.split(";").map(pointIn) : []);

/** Throws if the link cannot be read. The demo's budget becomes a defence like the others. @param {string} fragment @returns {Job} */
export function jobIn(fragment) {
  const { victim, settings, view } = decodeLink(fragment);
  const { maxQueries, defences = {}, ...rest } = settings;
  const budget = Math.min(maxQueries ?? Infinity, defences.budget ?? Infinity);
  const all = budget < Infinity ? { ...defences, budget } : defences;
  return {
    source: victim,
    settings: { ...rest, attack: "walk", defences: only(all, kindsIn(all)) },
    frame: view.frame,
  };
}

/** @param {Job} job */
function fragmentOf({ source, settings, frame }) {
  if ("file" in source) throw new Error(say("page.too-large-for-link"));
  return encodeLink({ victim: source, settings, view: { frame }, position: 0 });
}

/** @param {string} screen A level's id, or nothing. @param {Job} job @param {Point[]} points */
export function addressOf(screen, job, points) {
  const runs = points.map(({ dial, defences }) => `${dial}:${written(defences)}`).join(";");
  const language = new URLSearchParams(location.search).get("lang");
  const kept = language ? `&lang=${encodeURIComponent(language)}` : "";
  return `?defend${screen && `=${screen}`}${kept}&runs=${runs}#${fragmentOf(job)}`;
}

/** The demo's link to the walk on this job, if the demo can tell of all its defences. @param {Job} job */
export function storyOf(job) {
  const { budget, ...defences } = job.settings.defences ?? {};
  const maxQueries = budget && Math.min(budget, 2 ** 32 - 1);
  const settings = { ...job.settings, defences, maxQueries };
  if (isBeyondStory(settings)) return undefined;
  return `${location.pathname}#${fragmentOf({ ...job, settings })}`;
}
