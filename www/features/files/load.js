/** From chosen or dropped files to a victim, or to rows of its inputs. */
/** @import { Store } from "../../state/store.js" */
/** @import { Activation } from "../../types.js" */
/** @import { Table } from "../../wasm/files/hardlabel.js" */
/** @import { Read } from "../../worker/tasks.js" */

import { box, button, make, note } from "../../lib/dom.js";
import { shapeOf, wanted } from "../../state/derive.js";
import { messageOf } from "../../text/errors.js";
import { sentences, textOf } from "../../text/say.js";
import { activationPicker } from "../../widgets/activations.js";
import { showDialog } from "../../widgets/dialogs.js";
import { readFiles, readRows } from "../../worker/tasks.js";
import { say } from "./text.js";

/** The core's limit, which is checked here before anything is read. */
const MOST_MEBIBYTES = 128;
const [GLANCE_BYTES, MOST_NAMES] = [1024, 3];

/** @param {File} file */
const holdsRows = ({ name }) => /\.(csv|tsv|npy)$/i.test(name);

/** @param {Pick<Table, "rows">} table */
const rowsRead = ({ rows }) => say("export.copy-will-tested-rows", { count: rows.length });

let reading = new AbortController();

/** Later files take the place of any still being read. @param {File[]} files @param {Store} store */
export async function loadFiles(files, store) {
  const { act } = store;
  reading.abort();
  reading = new AbortController();
  const { signal } = reading;
  const more = files.length > MOST_NAMES ? ", …" : "";
  const names =
    files
      .slice(0, MOST_NAMES)
      .map(({ name }) => name)
      .join(", ") + more;
  /** @param {string} cause @param {string} [lines] */
  const refuse = (cause, lines) =>
    act.complain(say("export.cannot-read", { names, cause }), [], lines);
  act.closeDialog();
  act.dismiss();
  try {
    const format = files.length === 1 ? await formatOf(files[0]) : undefined;
    if (format === "hardlabel-victims") {
      const restored = await (await import("../../storage/backup.js")).restore(files[0]);
      return act.notify(say("export.gallery-now-victims", { count: restored, names }));
    }
    if (files.reduce((sum, { size }) => sum + size, 0) > MOST_MEBIBYTES * 2 ** 20) {
      return refuse(say("export.too-large", { most: MOST_MEBIBYTES }));
    }
    if (format === "hardlabel") {
      const bytes = new Uint8Array(await files[0].arrayBuffer());
      return signal.aborted ? undefined : act.open({ file: { name: names, bytes } });
    }
    act.notify(say("export.reading", { names }));
    const [rows, ...others] = files.filter(holdsRows);
    if (others.length) return refuse(say("export.give-one-file-rows"));
    const models = files.filter((file) => file !== rows);
    if (!models.length) {
      const { notes, ...data } = await readRows(rows, shapeOf(store.state)?.[0] ?? 0, signal);
      act.adjust({ data, range: undefined });
      return act.notify(sentences(rowsRead(data), ...notes.map(textOf)));
    }
    const answer = await readFiles(models, signal);
    if ("refused" in answer) return refuse(textOf(answer.refused.cause), answer.refused.lines);
    const table = rows && (await readRows(rows, Number.parseInt(answer.read.shape, 10), signal));
    act.dismiss();
    preview(answer.read, { models, table, signal }, store);
  } catch (error) {
    if (!signal.aborted) refuse(messageOf(error));
  }
}

/** Which of our kinds of JSON a file claims to be. The format comes before or after the rest. @param {File} file */
async function formatOf(file) {
  const ends = [file.slice(0, GLANCE_BYTES), file.slice(-GLANCE_BYTES)];
  const text = await new Blob(ends).text();
  return /^\s*\{\s*"/.test(text)
    ? /"format"\s*:\s*"(hardlabel(?:-victims)?)\//.exec(text)?.[1]
    : undefined;
}

/** @param {Read} first @param {{ models: File[], table?: Table, signal: AbortSignal }} files @param {Store} store */
function preview(first, { models, table, signal }, store) {
  const { act } = store;
  const [list, cost, { name }] = [make("ul"), make("p"), first];
  const data = table && { rows: table.rows, names: table.names };
  /** @param {Read} read */
  const show = ({ notes: own, queries, bytes }) => {
    const notes = [
      ...own.map(textOf),
      ...(table ? [rowsRead(table), ...table.notes.map(textOf)] : []),
    ];
    list.replaceChildren(...notes.map((text) => make("li", {}, text)));
    cost.textContent =
      queries && !wanted(store.state).job.settings.hideShape
        ? say("export.cost", { queries: Number(queries.toPrecision(2)) })
        : say("export.cost-unknown");
    return { name, bytes, notes };
  };
  /** The file as it is read with the latest choice of an activation. */
  let file = Promise.resolve(show(first));
  /** @param {Activation} activation */
  const reread = (activation) => {
    // Each waits for the one before, so that the last choice is shown last.
    file = file.then(async () => {
      const answer = await readFiles(models, signal, activation);
      if ("refused" in answer) throw new Error(textOf(answer.refused.cause));
      return show(answer.read);
    });
    file.catch(fail);
  };
  /** @param {unknown} error */
  const fail = (error) => {
    if (signal.aborted) return;
    act.closeDialog();
    act.complain(say("export.cannot-read", { names: name, cause: messageOf(error) }));
  };
  const picker = activationPicker("file-activation", reread);
  picker.show("relu");
  const attack = () => file.then((file) => act.open({ file }, { attack: "walk", data }), fail);
  showDialog(store, name, "files", [
    make("h2", {}, name),
    list,
    ...(first.namesActivation
      ? []
      : [make("p", {}, say("export.which-activation")), picker.element]),
    cost,
    note(say("export.file-stays-browser")),
    box(
      "buttons",
      button(say("export.keep-current-victim"), act.closeDialog),
      button(say("export.attack-it"), attack, { className: "primary", autofocus: true }),
    ),
  ]);
}
