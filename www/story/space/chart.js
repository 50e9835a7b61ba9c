/** @import { EventOf, Victim } from "../../types.js" */
/** @import { Cube } from "./cube.js" */
/** @import { Figure, Mark, Scene } from "../scene.js" */

import { say } from "../../text/say.js";
import { blankDiagram } from "../parts.js";
import { Chart } from "../walk/chart.js";

/** The walker's chart in space, where the whole walk stays in one picture. */
export class SpaceChart extends Chart {
  /** Edges and ridges. Replaced whenever it grows. @type {Mark[]} */
  marks = [];
  /** @type {EventOf<"ridge">[]} */
  ridges = [];
  /** @type {Figure[]} */
  figures = [];
  note = say("story.nothing-yet");
  rounds = 0;
  /** The layer that is being read. */
  layer = 0;
  /** The neurons found in each layer, where the diagram grows with them. @type {number[] | undefined} */
  found;

  /** @param {Victim} victim @param {boolean} brief @param {Cube} cube @param {boolean} [isConcealed] */
  constructor(victim, brief, cube, isConcealed) {
    super(victim, brief, isConcealed);
    this.cube = cube;
  }

  /** @param {Mark[]} marks */
  add(...marks) {
    this.marks = [...this.marks, ...marks];
  }

  leaveSlice() {
    super.leaveSlice();
    [this.marks, this.figures] = [[], []];
  }

  /** No slice needs a plane of its own, or bins. @param {EventOf<"slice">} slice */
  enterSlice(slice) {
    super.enterSlice(slice);
    this.survey = undefined;
  }

  /** The scene as it is now, with more in some of its panels. */
  still() {
    const { queries, seeds, marks, network = [], figures, note, outline, found } = this;
    const diagram = network.some(({ kind }) => kind === "diagram")
      ? []
      : [blankDiagram(outline, found)];
    /** @param {{ attacker?: Mark[], recovered?: Mark[], onVictim?: Mark[] }} [more] @returns {Scene} */
    return ({ attacker = [], recovered = [], onVictim } = {}) => ({
      ...{ queries, figures, note, onVictim },
      attacker: [...seeds, ...marks, ...attacker],
      recovered: [...network, ...recovered, ...diagram],
    });
  }
}
