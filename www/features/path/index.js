/** The page under `?read=`: one chapter at a time, as a slide. It takes the demo's place. */
/** @import { Chapter } from "./chapters.js" */

import { box, button, byId, make } from "../../lib/dom.js";
import { chosenChapter } from "../../state/options.js";
import { messageOf } from "../../text/errors.js";
import { textOf } from "../../text/say.js";
import { bindTerms, withTerms } from "../../widgets/terms.js";
import { CHAPTERS, chapterNamed } from "./chapters.js";
import { Stage } from "./stage.js";
import { say } from "./text.js";
import "./path.css";

/** @type {Record<string, number | undefined>} */
const KEYS = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 };

/** @param {Chapter} chapter */
const wordsOf = ({ id }) => ({
  title: textOf({ key: `path.${id}-title` }),
  text: textOf({ key: `path.${id}-text` }),
  task: textOf({ key: `path.${id}-task` }),
  picture: textOf({ key: `path.${id}-picture` }),
});

/** The terms that a chapter introduces stand out. @param {Chapter} chapter */
function proseOf(chapter) {
  const nodes = withTerms(wordsOf(chapter).text);
  for (const node of nodes) {
    if (typeof node !== "string" && chapter.terms.some((term) => term === node.dataset.term))
      node.classList.add("new");
  }
  // Each line of the catalogue's text is a paragraph.
  const paragraphs = [make("p")];
  for (const node of nodes) {
    const [first, ...rest] = typeof node === "string" ? node.split("\n") : [node];
    paragraphs[paragraphs.length - 1].append(first);
    paragraphs.push(...rest.map((line) => make("p", {}, line)));
  }
  return paragraphs;
}

class Path {
  #slide = make("article", { className: "slide" });
  #stops = CHAPTERS.map((chapter, index) => this.#stop(chapter, index));
  #back = button(say("path.back"), () => this.#turn(-1));
  #next = button(say("path.next"), () => this.#turn(1), { className: "inviting" });
  #end = make("a", { className: "button inviting", href: location.pathname }, say("path.finish"));
  #showing = new AbortController();
  #at = 0;
  #started;

  /** @param {Promise<void>} started The core has. */
  constructor(started) {
    this.#started = started;
    const language = Object.assign(byId("language"), { ariaLabel: say("page.language") });
    const home = make(
      "a",
      { href: location.pathname, title: say("path.first-screen") },
      "Hard Label",
    );
    const stops = make("ol", {}, ...this.#stops.map((stop) => make("li", {}, stop)));
    const main = make(
      "main",
      { className: "path" },
      make(
        "header",
        {},
        make("h1", {}, home),
        make("nav", { ariaLabel: say("path.chapters") }, stops),
        language,
      ),
      this.#slide,
      box("turning", this.#back, this.#next, this.#end),
    );
    byId("demo").replaceWith(main);
    bindTerms(main);
    addEventListener("popstate", () => this.open());
    addEventListener("keydown", (event) => this.#press(event));
  }

  /** Shows the chapter that the address names. */
  open() {
    const chapter = chapterNamed(chosenChapter());
    const [at, title] = [CHAPTERS.indexOf(chapter), wordsOf(chapter).title];
    const isFirst = !this.#slide.children.length;
    this.#showing.abort();
    [this.#at, this.#showing] = [at, new AbortController()];
    const stage = new Stage(wordsOf(chapter).picture, this.#showing.signal);
    const heading = make("h2", { tabIndex: -1 }, title);
    const count = say("path.chapter-of", { number: at + 1, all: CHAPTERS.length });
    const task = make(
      "p",
      { className: "task" },
      make("strong", {}, say("path.try-it")),
      " ",
      wordsOf(chapter).task,
    );
    this.#slide.replaceChildren(
      box("prose", make("p", { className: "count" }, count), heading, ...proseOf(chapter), task),
      stage.element,
      stage.further,
    );
    document.title = say("path.page-title", { title });
    for (const [index, stop] of this.#stops.entries()) {
      stop.ariaCurrent = index === at ? "step" : null;
      stop.classList.toggle("passed", index < at);
    }
    this.#back.disabled = at === 0;
    this.#next.hidden = at === CHAPTERS.length - 1;
    this.#end.hidden = !this.#next.hidden;
    scrollTo(0, 0);
    if (!isFirst) heading.focus({ preventScroll: true });
    this.#started.then(
      () => stage.attempt(() => chapter.show(stage)),
      (error) => stage.complain(say("page.wasm-not-loaded", { cause: messageOf(error) })),
    );
  }

  /** @param {Chapter} chapter @param {number} index */
  #stop(chapter, index) {
    const title = wordsOf(chapter).title;
    const ariaLabel = say("path.numbered", { number: index + 1, title });
    const link = make("a", { href: addressOf(chapter), title, ariaLabel });
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#turn(index - this.#at);
    };
    return link;
  }

  /** @param {number} by */
  #turn(by) {
    const chapter = CHAPTERS[this.#at + by];
    if (!chapter || !by) return;
    history.pushState(null, "", addressOf(chapter));
    this.open();
  }

  /** A clicker's keys turn the page, unless a control needs them. @param {KeyboardEvent} event */
  #press(event) {
    const { key, target, shiftKey, ctrlKey, altKey, metaKey, defaultPrevented } = event;
    const by = KEYS[key];
    if (!by || ctrlKey || altKey || metaKey || defaultPrevented) return;
    const owners = key === " " ? "button, select, summary" : "input, select";
    if (!key.startsWith("Page") && target instanceof Element && target.matches(owners)) return;
    // Where the slide is longer than the window, these scroll it.
    const { bottom } = this.#slide.getBoundingClientRect();
    if (!key.startsWith("Arrow") && by > 0 && bottom > innerHeight) return;
    event.preventDefault();
    this.#turn(shiftKey && key === " " ? -1 : by);
  }
}

/** It keeps the address's other options, such as the language. @param {Chapter} chapter */
function addressOf({ id }) {
  const options = new URLSearchParams(location.search);
  options.set("read", id);
  return `?${options}`;
}

/** @param {Promise<void>} started The core has. */
export function mount(started) {
  // Released links have this name for the way to the challenge.
  if (chosenChapter() === "invitation") location.replace("?challenge");
  else new Path(started).open();
}
