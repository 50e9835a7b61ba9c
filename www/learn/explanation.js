/** "How it works": gives the text its pictures and its buttons. */
/** @import { Network } from "../types.js" */
/** @import { Visit } from "./types.js" */

import { exampleNamed } from "../examples.js";
import { messageOf } from "../format.js";
import { make } from "../ui/dom.js";
import { bisection } from "./bisection.js";
import html from "./explanation.html?raw";
import { Figure, fragmentOf, part, portrait } from "./figure.js";
import { pattern } from "./pattern.js";
import { paintStills } from "./stills.js";
import { twins } from "./twins.js";
import "./learn.css";

/** @param {string} [id] An example's. */
const jobOf = (id = "") => exampleNamed(id);

/** @param {string} [id] An example that lists its weights. */
const networkOf = (id) => /** @type {Network} */ (jobOf(id).source);

/** @param {Visit} visit @returns {Node[]} */
export function build(visit) {
  const root = fragmentOf(html);
  /** @type {(selector: string, parent?: ParentNode) => HTMLElement[]} */
  const all = (selector, parent = root) => Array.from(parent.querySelectorAll(selector));

  for (const button of all("button.try")) {
    // A button under a still goes to the moment of that still.
    /** @param {string} key */
    const nearest = (key) =>
      button.closest(`[data-${key}]`)?.getAttribute(`data-${key}`) ?? undefined;
    const { source, settings } = jobOf(nearest("example"));
    const changes = JSON.parse(nearest("settings") ?? "{}");
    button.onclick = () =>
      visit({ source, settings: { ...settings, ...changes } }, nearest("step"));
  }
  for (const element of all(".portrait")) {
    new Figure(element).show(portrait(networkOf(element.dataset.example)));
  }
  for (const strip of all(".stills")) {
    paintStills(jobOf(strip.dataset.example), all("[data-panel]", strip)).catch((error) => {
      const text = `These pictures could not be drawn. ${messageOf(error)}`;
      strip.before(make("p", { className: "trouble" }, text));
    });
  }
  bisection(part(root, "#bisection"), networkOf("two-neurons"));
  pattern(part(root, "#pattern"), networkOf("two-neurons"));
  twins(part(root, "#twins"), networkOf("twin-a"), networkOf("twin-b"));
  return [root];
}
