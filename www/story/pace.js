/** How long each sentence of a story lasts. The beats and their order stay, so places do too. */
/** @import { Beat, Phase } from "./scene.js" */

import { wordCount } from "../text/say.js";

/** A little under what a reader manages while also watching. */
const WORDS_PER_MINUTE = 190;
/** All repeated rounds together. */
const ROUNDS_SECONDS = 6;

/** @param {Beat[]} beats */
const lengthOf = (beats) => beats.reduce((sum, { seconds }) => sum + seconds, 0);

/** @type {(beats: Beat[], caption: string, seconds: number) => Beat[]} */
function asOneSentence(beats, caption, seconds) {
  const factor = seconds / lengthOf(beats);
  return beats.map((beat) => ({ ...beat, caption, joins: true, seconds: beat.seconds * factor }));
}

/** Runs of beats in a row that belong together. @type {(beats: Beat[], goesOn: (beat: Beat, index: number) => unknown) => Beat[][]} */
function runsOf(beats, goesOn) {
  /** @type {Beat[][]} */
  const runs = [];
  for (const [index, beat] of beats.entries()) {
    if (index && goesOn(beat, index)) runs[runs.length - 1].push(beat);
    else runs.push([beat]);
  }
  return runs;
}

/** From where the attack first goes back a step, up to where it last moves on again. @param {Beat[]} beats @param {string[]} steps */
function roundsIn(beats, steps) {
  const ranks = beats.map(({ step }) => steps.indexOf(step));
  const backs = ranks.flatMap((rank, index) => (rank < ranks[index - 1] ? [index] : []));
  if (!backs.length) return [0, 0];
  const last = backs[backs.length - 1];
  const end = beats.findIndex(
    (beat, index) => index > last && !beat.joins && beat.step !== beats[last].step,
  );
  return [backs[0], end < 0 ? beats.length : end];
}

/** The long telling: repeated rounds fold into one sentence. @param {Beat[]} beats @param {string[]} steps @param {string} caption */
export function foldRounds(beats, steps, caption) {
  const [from, to] = roundsIn(beats, steps);
  const rounds = beats.slice(from, to);
  const folded = asOneSentence(rounds, caption, Math.min(ROUNDS_SECONDS, lengthOf(rounds)));
  return [...beats.slice(0, from), ...folded, ...beats.slice(to)];
}

/** The brief telling: a sentence for each phase. Repeated rounds count to the phase that they go back to. @param {Beat[]} beats @param {string[]} steps @param {Phase[]} phases */
export function condense(beats, steps, phases) {
  const own = beats.map(({ step }) => phases.findIndex((phase) => phase.steps.includes(step)));
  const [, end] = roundsIn(beats, steps);
  let reached = 0;
  const ranks = own.map((rank, index) => {
    reached = Math.max(reached, index < end ? Math.min(rank, own[end - 1]) : rank);
    return reached;
  });
  let start = 0;
  return runsOf(beats, (_, index) => ranks[index] === ranks[index - 1]).flatMap((run) => {
    const { caption, seconds } = phases[ranks[start]];
    start += run.length;
    return asOneSentence(run, caption, seconds);
  });
}

/** Slows any sentence that would pass too quickly to be read. @param {Beat[]} beats */
export function readable(beats) {
  /** @type {(beat: Beat, index: number) => unknown} */
  const goesOn = (beat, index) => beat.joins && beat.caption === beats[index - 1].caption;
  return runsOf(beats, goesOn).flatMap((sentence) => {
    const needed = (60 * wordCount(sentence[0].caption)) / WORDS_PER_MINUTE;
    const factor = Math.max(1, needed / lengthOf(sentence));
    return sentence.map((beat) => ({ ...beat, seconds: beat.seconds * factor }));
  });
}
