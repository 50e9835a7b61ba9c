/** @import { Moment, StoryStep } from "../story/scene.js" */
/** @import { Timeline } from "../story/timeline.js" */

import { byId, make, setText } from "../lib/dom.js";
import { RESULT } from "../story/timeline.js";
import { say } from "../text/say.js";

/** The attack's steps. Each shows how much of it has played, and jumps there. */
export class Rail {
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  #ids = "";
  #current = -1;
  #jump;

  /** @param {(step: string) => void} jump */
  constructor(jump) {
    this.#jump = jump;
    new ResizeObserver(() => this.#fit()).observe(byId("demo"));
  }

  /** @param {StoryStep[]} steps @param {Timeline} timeline @param {Moment} moment */
  show(steps, timeline, { beat, stepShare }) {
    const ids = steps.map(({ id }) => id);
    const isNew = ids.join() !== this.#ids;
    if (isNew) this.#build(steps);
    this.#ids = ids.join();
    const current = [...ids, RESULT.step].indexOf(beat.step);
    const name = steps[current]?.name;
    setText(
      byId("chapter"),
      name ? say("page.chapter", { number: current + 1, steps: steps.length, name }) : "",
    );
    for (const [index, button] of this.#buttons.entries()) {
      const reached = timeline.reaches(ids[index]);
      const passed = reached && index < current;
      button.disabled = !reached;
      button.classList.toggle("passed", passed);
      button.ariaCurrent = index === current ? "step" : null;
      button.style.setProperty("--done", `${100 * (index === current ? stepShare : +passed)}%`);
    }
    if (isNew || current !== this.#current) this.#fit();
    this.#current = current;
  }

  /** Takes the fullest lettering that cuts no name. */
  #fit() {
    const { dataset } = byId("rail");
    delete dataset.fit;
    for (const fit of ["small", "numbers"]) {
      if (this.#buttons.some((button) => button.scrollWidth > button.clientWidth))
        dataset.fit = fit;
    }
  }

  /** @param {StoryStep[]} steps */
  #build(steps) {
    this.#buttons = steps.map(({ id, name }, index) => {
      const properties = { onclick: () => this.#jump(id), value: id, title: name };
      const words = [`${index + 1} `, make("span", {}, name)];
      return make("button", { type: "button", ...properties }, ...words);
    });
    byId("rail").replaceChildren(...this.#buttons.map((button) => make("li", {}, button)));
  }
}
