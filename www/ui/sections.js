/** The sections below the demo. None loads its code until it is open and scrolled to. */
/** @import { Visit } from "../features/learn/types.js" */
/** @import { Store } from "../state/store.js" */

import { box, button, byId, inlineNote, make } from "../lib/dom.js";
import { messageOf } from "../text/errors.js";
import { say } from "../text/say.js";
import "./sections.css";

/**
 * @typedef {object} Section
 * @property {string} id
 * @property {string} title
 * @property {string} remark
 * @property {boolean} [open]
 * @property {() => Promise<{ build: (visit: Visit, store: Store) => Node[] | Promise<Node[]> }>} load
 */

/** @returns {Section[]} */
const sections = () => [
  {
    id: "explanation",
    title: say("page.how-it-works"),
    remark: say("page.how-it-works-remark"),
    open: true,
    load: () => import("../features/learn/explanation.js"),
  },
  {
    id: "invitation",
    title: say("page.the-challenge"),
    remark: say("page.challenge-remark"),
    open: true,
    load: () => import("../features/challenge/invitation.js"),
  },
  {
    id: "race",
    title: say("page.race"),
    remark: say("page.race-remark"),
    load: () => import("../features/lab/race.js"),
  },
  {
    id: "experiments",
    title: say("page.experiments"),
    remark: say("page.experiments-remark"),
    load: () => import("../features/lab/experiments.js"),
  },
  {
    id: "reproduce",
    title: say("page.reproduce-the-paper"),
    remark: say("page.reproduce-remark"),
    load: () => import("../features/lab/reproduce.js"),
  },
];

/** @param {Section} section @param {Visit} visit @param {Store} store */
function fold({ id, title, remark, open = false, load }, visit, store) {
  const body = box("lab-body", say("page.loading"));
  const words = [make("h2", {}, title), inlineNote(remark)];
  const summary = make("summary", {}, ...words);
  const details = make("details", { id, open }, summary, body);
  /** @param {unknown} error */
  const apologise = (error) => {
    const text = say("page.section-could-not-load", { cause: messageOf(error) });
    body.replaceChildren(make("p", { role: "alert" }, text));
  };
  /** @type {Promise<void> | undefined} */
  let filled;
  const fill = () => {
    filled ??= load()
      .then(async ({ build }) => body.replaceChildren(...(await build(visit, store))))
      .catch(apologise);
    return filled;
  };
  if (!open) details.addEventListener("toggle", fill);
  return { title, details, summary, fill };
}

/** The section that `?read=` names. It leaves the address, which goes on to follow the demo. */
function takeAnchor() {
  const address = new URL(location.href);
  const read = address.searchParams.get("read");
  address.searchParams.delete("read");
  if (read) history.replaceState(history.state, "", address);
  return read;
}

/** Needs the WebAssembly module to have started. @param {Store} store */
export function mountLab(store) {
  const back = button(say("page.read-on"), () => {}, { className: "lab-return", hidden: true });
  /** The section that the visitor is waiting to be taken to. @type {HTMLElement | undefined} */
  let destination;
  /** @type {Visit} */
  const visit = async (job, step) => {
    destination = undefined;
    const origin = document.activeElement;
    store.act.visit(job, step);
    // The history notes the place in the text when the victim opens.
    await store.until(({ asked }) => !asked);
    byId("demo").scrollIntoView();
    byId("play").focus({ preventScroll: true });
    if (!(origin instanceof HTMLElement && lab.contains(origin))) return;
    back.hidden = false;
    back.onclick = () => {
      origin.scrollIntoView({ block: "center" });
      origin.focus({ preventScroll: true });
      back.hidden = true;
    };
  };
  const folds = sections().map((section) => fold(section, visit, store));
  const fillOpen = () => folds.map(({ details, fill }) => details.open && fill());
  /** @param {number} index @param {string} [chapter] A `data-read` within that section. */
  const goTo = async (index, chapter = "") => {
    const { details, summary } = folds[index];
    details.open = true;
    destination = details;
    // The sections down to this one must have their full height first.
    await Promise.all(fillOpen().slice(0, index + 1));
    if (destination !== details) return;
    const part = details.querySelector(`[data-read="${CSS.escape(chapter)}"]`);
    (part ?? details).scrollIntoView();
    (part?.querySelector("h3") ?? summary).focus({ preventScroll: true });
  };
  // The fragment holds the demo, so these cannot be links.
  const links = folds.map(({ title }, index) => button(title, () => goTo(index)));
  const lab = make("section", { className: "lab", ariaLabel: say("page.learn-and-experiment") });
  const contents = make("nav", { ariaLabel: say("page.below-the-demo") }, ...links);
  lab.append(contents, ...folds.map(({ details }) => details));
  byId("below").append(lab);
  document.querySelector(".masthead h1")?.after(back);
  // The demo fills the screen, so nothing else shows that there is more.
  const cue = button(say("page.how-it-works-below"), () => goTo(0), { className: "link lab-cue" });
  document.querySelector(".tagline")?.append(cue);

  const read = takeAnchor();
  const wanted = sections().findIndex(({ id }) => id === read);
  if (read) goTo(Math.max(0, wanted), read);

  new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && fillOpen(),
    {
      rootMargin: "0px 0px -1px",
    },
  ).observe(lab);
  // Whoever has scrolled away from the demo needs no way back from it.
  new IntersectionObserver(() => {
    // An entry may be from before the last jump, so this looks for itself.
    if (byId("demo").getBoundingClientRect().bottom <= 0) back.hidden = true;
  }).observe(byId("demo"));
}
