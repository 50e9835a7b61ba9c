// Markdown tables, printed a row at a time so that a long section shows its progress.

/** @param {(string | number)[]} cells */
export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** @param {string} title @param {string[]} columns */
export function heading(title, ...columns) {
  console.log(`\n### ${title}\n`);
  row(...columns);
  console.log(`|${"---|".repeat(columns.length)}`);
}

/** Three significant digits. @param {number} value */
export const figure = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

/** @param {number} value */
export const seconds = (value) => (value < 1 ? `${figure(value * 1000)} ms` : `${figure(value)} s`);

/** @param {number | null} bytes */
export const megabytes = (bytes) => (bytes ? `${figure(bytes / 1e6)} MB` : "–");

/** @type {(over: number | null, under: number | null) => string} */
export const ratio = (over, under) => (over && under ? `${figure(over / under)}×` : "–");

/** 1, 2, … @param {number} count */
export const seedsUpTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** @param {number[]} values @param {number} share */
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
