/** Canvases take their colours from styles/theme.css, like the rest of the page. */

const NEURON_TONES = 8;
const LABEL_TONES = 10;

/** @param {number} number Counts from 1. A neuron that the victim lacks has 0. */
export const neuronTone = (number) => (number ? `neuron-${(number - 1) % NEURON_TONES}` : "muted");

/** @param {number} label */
export const labelTone = (label) => `label-${label % LABEL_TONES}`;

/** Looks tones up in the theme as it is now. Make a new one for each frame. @param {Element} element */
export function readPalette(element) {
  const style = getComputedStyle(element);
  /** @type {Map<string, string>} */
  const known = new Map();
  /** @param {string} tone */
  return (tone) => {
    const colour = known.get(tone) ?? style.getPropertyValue(`--${tone}`);
    known.set(tone, colour);
    return colour;
  };
}

/** With more neurons in a picture, their names would hide it. */
export const MOST_NAMED_NEURONS = 8;
