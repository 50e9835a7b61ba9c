/** The visitor's own victims in the browser's database, where they stay until they are deleted. */
/** @import { State } from "../state/state.js" */
/** @import { Box, Job, Network, Settings, Source } from "../types.js" */

import { withStorage } from "../lib/storage.js";
import { shapeOf } from "../state/derive.js";
import { demoIn } from "../state/link.js";
import { fragmentFor } from "../state/sharing.js";
import { say } from "../text/say.js";
import { DEFAULT_SETTINGS, exampleOf } from "../victim/examples.js";
import { widthsOf } from "../victim/network.js";
import { idOf } from "./identity.js";

/**
 * What the Gallery lists. `link` holds the victim and its frame, if a link can.
 * @typedef {{ id: string, name: string, shape: string, rows: number, window?: Box, link?: string, time: number }} Label
 * @typedef {{ file?: Extract<Source, { file: unknown }>["file"], settings: Pick<Settings, "attack" | "range" | "data"> }} Content
 * @typedef {{ label: Label, content: Content }} Kept
 */

/** Contents may be large, so they are read one at a time. */
const TABLES = ["labels", "contents"];
/** Release 0.1.0 kept up to eight links under this key of the local storage. */
const OLD_KEY = "hardlabel-victims";

/** @template Value @param {IDBRequest<Value>} request @returns {Promise<Value>} */
const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Makes all the changes or none. @param {IDBDatabase} database @param {Kept[]} added @param {string[]} [removed] */
function change(database, added, removed = []) {
  const transaction = database.transaction(TABLES, "readwrite");
  const [labels, contents] = TABLES.map((name) => transaction.objectStore(name));
  for (const id of removed) for (const table of [labels, contents]) table.delete(id);
  for (const { label, content } of added) {
    labels.put(label, label.id);
    contents.put(content, label.id);
  }
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Throws if the link is damaged. @param {{ label: Pick<Label, "link">, content: Content }} kept @returns {Job} */
export function jobOf({ label: { link }, content: { file, settings } }) {
  const linked = link === undefined ? undefined : demoIn(link).job;
  const source = file ? { file } : linked?.source;
  if (!source) throw new Error(say("page.victim-has-no-link-or-file"));
  return { source, frame: linked?.frame, settings: { ...DEFAULT_SETTINGS, ...settings } };
}

/** @param {{ name: string, link: string, window: Box }} old @param {number} time @returns {Kept} */
function fromOldList({ name, link, window }, time) {
  const { job } = demoIn(link);
  const shape = widthsOf(/** @type {Network} */ (job.source)).join("-");
  const { attack, range } = job.settings;
  const label = { id: idOf(job), name, shape, rows: 0, window, link, time };
  return { label, content: { settings: { attack, range } } };
}

/** The old list goes only once the database has it. An entry that cannot be read stays there. @param {IDBDatabase} database */
async function migrate(database) {
  const list = withStorage((storage) => [...JSON.parse(storage.getItem(OLD_KEY) ?? "[]")]) ?? [];
  const [moved, left] = [/** @type {Kept[]} */ ([]), /** @type {unknown[]} */ ([])];
  const now = Date.now();
  for (const [index, old] of list.entries()) {
    try {
      moved.push(fromOldList(old, now - index));
    } catch {
      left.push(old);
    }
  }
  if (!moved.length) return;
  await change(database, moved);
  withStorage((storage) =>
    left.length ? storage.setItem(OLD_KEY, JSON.stringify(left)) : storage.removeItem(OLD_KEY),
  );
  askToPersist();
}

/** Safari, for one, deletes a site's data after a week away unless it is asked not to. */
function askToPersist() {
  navigator.storage?.persist?.().catch(() => {});
}

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

async function connect() {
  const request = indexedDB.open("hardlabel", 1);
  request.onupgradeneeded = () => {
    for (const name of TABLES) request.result.createObjectStore(name);
  };
  const database = await answerTo(request);
  await migrate(database);
  return database;
}

function database() {
  opened ??= connect();
  return opened;
}

/** @param {string} name */
const table = async (name) => (await database()).transaction(name).objectStore(name);

/** The latest first. @returns {Promise<Label[]>} */
export const labels = async () =>
  (await answerTo((await table("labels")).getAll())).sort((a, b) => b.time - a.time);

/** Rejects if it is not there. @param {string} id @returns {Promise<Kept>} */
export async function keptNamed(id) {
  const read = TABLES.map(async (name) => answerTo((await table(name)).get(id)));
  const [label, content] = await Promise.all(read);
  if (!label) throw new Error(say("page.victim-was-deleted"));
  return { label, content };
}

/** @param {string} id */
export const jobNamed = async (id) => jobOf(await keptNamed(id));

/** @param {Kept[]} victims @param {string[]} [replaced] */
export async function put(victims, replaced) {
  await change(await database(), victims, replaced);
  askToPersist();
}

/** @param {string} id */
export const remove = async (id) => change(await database(), [], [id]);

/** @param {State} state */
function linkOf(state) {
  try {
    return fragmentFor(state, "start", { title: "", hide: [] });
  } catch {
    return undefined;
  }
}

/**
 * Puts the victim of a state on the shelf.
 * @param {State} state
 * @param {string} [draft] The id of an earlier version, which it replaces.
 * @returns {Promise<string | undefined>} Its id, unless it was on the shelf before that draft.
 */
export async function keep(state, draft) {
  const { job, run, drawing } = state;
  const [{ source, frame }, { attack, range, data }, id] = [job, job.settings, idOf(job)];
  const file = "file" in source ? source.file : undefined;
  /** @type {Label | undefined} */
  const known = await answerTo((await table("labels")).get(id));
  const isDrawn = source === drawing.now.network;
  const label = {
    id,
    name:
      file?.name ??
      known?.name ??
      (isDrawn ? say("page.drawing") : (exampleOf(source)?.name ?? say("page.victim"))),
    shape: shapeOf(state)?.join("-") ?? "",
    rows: data?.rows.length ?? 0,
    window: frame ?? (run?.victim.picture.axes ? undefined : run?.victim.picture.window),
    link: linkOf(state),
    time: known?.time ?? Date.now(),
  };
  await put(
    [{ label, content: { file, settings: { attack, range, data } } }],
    draft ? [draft] : [],
  );
  return known && id !== draft ? undefined : id;
}
