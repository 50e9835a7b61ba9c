/** Save clip: its choices, its progress and Cancel. */
/** @import { Store } from "../../state/store.js" */
/** @import { Reel } from "./reel.js" */
/** @import { Display } from "./picture-maker.js" */

import { button, download, make } from "../../lib/dom.js";
import { isAtEnd } from "../../state/derive.js";
import { messageOf } from "../../text/errors.js";
import { sentences } from "../../text/say.js";
import { choice, row, showSharing, statusLine, warningLine } from "./controls.js";
import { CLIPS } from "./layouts.js";
import { PictureMaker } from "./picture-maker.js";
import { preview } from "./preview.js";
import { reelOf } from "./reel.js";
import { say } from "./text.js";

const parts = () => ({
  sentence: say("share.this-sentence"),
  step: say("share.this-step"),
  run: say("share.the-whole-run"),
});
/** A GIF counts time in hundredths of a second, so its rate divides 100. */
const FORMATS = {
  mp4: { rate: 30, density: { wide: 2, square: 1.5 }, code: () => import("./video.js") },
  gif: { rate: 12.5, density: { wide: 1, square: 1 }, code: () => import("./gif.js") },
};

/** Lets clicks in. A timer would crawl in a tab that is not in front. */
const breathe = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });

/** @param {Reel} reel @param {number} speed @param {string} size */
function describe({ frames, rate, isCutShort }, speed, size) {
  const seconds = (frames / rate).toFixed(1);
  return sentences(
    say(speed === 1 ? "share.seconds" : "share.seconds-at-speed", { size, seconds, speed }),
    isCutShort && say("share.clip-cut-short"),
  );
}

/** @param {Store} store @param {Display} display @param {string} title */
export function offerClip(store, display, title) {
  const { state } = store;
  const part = choice(say("share.length"), parts(), isAtEnd(state) ? "run" : "step", refresh);
  const format = choice(
    say("share.format"),
    { mp4: say("share.video"), gif: "GIF" },
    "mp4",
    refresh,
  );
  const shape = choice(
    say("share.frame"),
    { wide: say("share.wide"), square: say("share.square") },
    "wide",
    refresh,
  );
  const choices = [part, format, shape].map(({ element }) => element);
  const picture = preview(display, state, title);
  const status = statusLine();
  const problem = warningLine();
  const progress = make("progress", { ariaLabel: say("share.progress-clip"), hidden: true });
  /** Set while a clip is being made. @type {AbortController | undefined} */
  let making;
  // One button, so that the keyboard keeps its place.
  const go = button(say("share.save"), () => (making ? making.abort() : save()), {
    className: "primary",
  });

  function plan() {
    const { rate, density, code } = FORMATS[format.value];
    const reel = reelOf(state, part.value, rate);
    return { reel, layout: CLIPS[shape.value], density: density[shape.value], code };
  }

  function refresh() {
    [status.textContent, problem.textContent, go.disabled] = ["", "", false];
    picture.show(CLIPS[shape.value]);
    try {
      const { reel, layout, density } = plan();
      const size = `${layout.width * density}×${layout.height * density}`;
      status.textContent = describe(reel, state.speed, size);
    } catch (error) {
      [problem.textContent, go.disabled] = [messageOf(error), true];
    }
  }

  /** @param {AbortController} [controller] */
  function setMaking(controller) {
    making = controller;
    go.textContent = say(making ? "share.cancel" : "share.save");
    Object.assign(progress, { hidden: !making, value: 0 });
    for (const element of choices) element.disabled = making !== undefined;
    dialog.classList.toggle("filming", making !== undefined);
  }

  async function save() {
    const [{ reel, layout, density, code }, controller] = [plan(), new AbortController()];
    const maker = new PictureMaker(display, layout, { density, title });
    [status.textContent, problem.textContent] = [say("share.drawing-the-frames"), ""];
    setMaking(controller);
    try {
      const { encode } = await code().catch(() =>
        Promise.reject(new Error(say("page.sharing-lost"))),
      );
      const file = await encode({
        ...reel,
        context: maker.context,
        async draw(frame) {
          await breathe();
          controller.signal.throwIfAborted();
          await maker.shoot(reel.stateAt(frame));
        },
        passed: (frame) => Object.assign(progress, { value: (frame + 1) / reel.frames }),
      });
      controller.signal.throwIfAborted();
      const [name, megabytes] = [`hardlabel.${format.value}`, (file.size / 1e6).toFixed(2)];
      download(name, file);
      status.textContent = say("share.saved-mb", { name, megabytes });
    } catch (error) {
      const { aborted } = controller.signal;
      status.textContent = aborted ? say("share.cancelled-nothing-saved") : "";
      if (!aborted) problem.textContent = messageOf(error);
    } finally {
      setMaking();
      maker.close();
    }
  }

  const dialog = showSharing(store, say("share.save-clip"), "saving", [
    picture.element,
    choices[0],
    row(choices[1], choices[2]),
    problem,
    row(status, progress, go),
  ]);
  dialog.addEventListener("close", () => making?.abort());
  refresh();
}
