/** "How it works": gives the text its figures, its buttons and its anchors. */
/** @import { Acts, Store } from "../../state/store.js" */
/** @import { Network, Run } from "../../types.js" */
/** @import { Visit } from "./types.js" */

import html from "../../../text/en/explanation.html?raw";
import { copy, make, part } from "../../lib/dom.js";
import { addressOf } from "../../state/sharing.js";
import { messageOf } from "../../text/errors.js";
import { exampleNamed } from "../../victim/examples.js";
import { Figure, fragmentOf, portrait } from "../../widgets/figure.js";
import { runJob } from "../../worker/jobs.js";
import { bisection } from "./bisection.js";
import { excerpt, sliderOf } from "./excerpt.js";
import { landscape } from "./landscape.js";
import { pattern } from "./pattern.js";
import { say } from "./text.js";
import { twins } from "./twins.js";
import "./learn.css";

/** @param {string} [id] An example that lists its weights. */
const networkOf = (id = "") => /** @type {Network} */ (exampleNamed(id).source);

/** An element's own `data-` value, or that of the nearest ancestor with one. @param {Element} element @param {string} key */
const nearest = (element, key) =>
  element.closest(`[data-${key}]`)?.getAttribute(`data-${key}`) ?? undefined;

/** Each example is attacked once, when a figure of it comes near the screen. @param {HTMLElement[]} elements */
function fillExcerpts(elements) {
  /** @type {Map<string, Promise<Run>>} */
  const runs = new Map();
  /** @param {HTMLElement} element */
  const fill = async (element) => {
    const id = nearest(element, "example") ?? "";
    const run = runs.get(id) ?? runJob(exampleNamed(id));
    runs.set(id, run);
    try {
      await excerpt(element, await run);
    } catch (error) {
      const text = say("learn.picture-could-not-drawn", { cause: messageOf(error) });
      element.append(make("p", { className: "trouble" }, text));
    }
  };
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        observer.unobserve(target);
        fill(/** @type {HTMLElement} */ (target));
      }
    },
    { rootMargin: "100% 0px" },
  );
  for (const element of elements) {
    sliderOf(element);
    observer.observe(element);
  }
}

/** Gives a section a link to itself, and returns its entry in the contents. @param {HTMLElement} section @param {Acts} act */
function anchor(section, act) {
  const heading = part(section, "h3");
  const [title, href] = [
    heading.textContent ?? "",
    addressOf(location.href, "", [`read=${section.dataset.read}`]),
  ];
  heading.tabIndex = -1;
  const link = make(
    "a",
    { href, className: "anchor", ariaLabel: say("learn.copy-link", { title }) },
    "#",
  );
  link.onclick = (event) => {
    event.preventDefault();
    copy(Promise.resolve(href)).then(
      () => act.notify(say("learn.link-copied-opens-section")),
      () => act.notify(say("learn.section", { href })),
    );
  };
  heading.after(link);
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    event.preventDefault();
    section.scrollIntoView();
    heading.focus({ preventScroll: true });
  };
  return make("li", {}, make("a", { href, onclick }, title));
}

/** @param {Visit} visit @param {Store} store @returns {Node[]} */
export function build(visit, { act }) {
  const root = fragmentOf(html);
  /** @type {(selector: string) => HTMLElement[]} */
  const all = (selector) => Array.from(root.querySelectorAll(selector));

  for (const button of all("button.try")) {
    const { source, settings } = exampleNamed(nearest(button, "example") ?? "");
    const changes = JSON.parse(nearest(button, "settings") ?? "{}");
    button.onclick = () =>
      visit({ source, settings: { ...settings, ...changes } }, nearest(button, "step"));
  }
  part(root, ".contents").append(...all("[data-read]").map((section) => anchor(section, act)));
  for (const element of all(".portrait")) {
    new Figure(element).show(portrait(networkOf(element.dataset.example)));
  }
  fillExcerpts(all("[data-panel]"));
  bisection(part(root, "#bisection"), networkOf("two-neurons"));
  pattern(part(root, "#pattern"), networkOf("two-neurons"));
  landscape(part(root, "#hills"), networkOf("star"));
  twins(part(root, "#twins"), networkOf("twin-a"), networkOf("twin-b"));
  return [root];
}
