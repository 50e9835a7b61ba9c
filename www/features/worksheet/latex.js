/** A block as LaTeX, read off its elements so that the two cannot differ. It needs amsmath. */

const [LOW, HIGH] = ["₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"];

/** @type {Record<string, string>} */
const SYMBOLS = {
  ...{ Γ: "\\Gamma ", Ĉ: "\\widehat{C}", "−": "-", "×": "\\times ", "÷": "\\div ", "·": "\\cdot " },
  ...{ "…": "\\dots ", "⋮": "\\vdots ", "±": "\\pm ", "✓": "\\surd ", "✗": "\\times " },
};
/** @type {Record<string, string>} */
const LETTERS = { "’": "'", "“": "``", "”": "''", "§": "\\S " };

/** @param {string} text */
const inMath = (text) =>
  text
    .replace(/[₀-₉]+/g, (run) => `_{${[...run].map((sign) => LOW.indexOf(sign)).join("")}}`)
    .replace(
      /[⁰¹²³⁴-⁹⁻]+/g,
      (run) => `^{${[...run].map((sign) => "0123456789-"[HIGH.indexOf(sign)]).join("")}}`,
    )
    .replace(/./g, (sign) => SYMBOLS[sign] ?? sign);

const MATH_IN_TEXT = new RegExp(
  `(?:[a-z][₀-₉]|[₀-₉⁰¹²³⁴-⁹⁻${Object.keys(SYMBOLS).join("")}])+`,
  "g",
);

/** @param {string} text */
const inText = (text) =>
  text
    .replace(MATH_IN_TEXT, (run) => `$${inMath(run).trim()}$`)
    .replace(/./g, (sign) => LETTERS[sign] ?? sign);

/** @type {(node: Node, isMath?: boolean) => string} */
const inside = (node, isMath) => [...node.childNodes].map((child) => write(child, isMath)).join("");

/** @param {HTMLTableElement} table */
function tabular({ rows }) {
  const [head, ...body] = [...rows].map(
    ({ cells }) => `${[...cells].map((cell) => inside(cell)).join(" & ")} \\\\`,
  );
  const columns = "l".repeat(rows[0].cells.length);
  return [`\\begin{tabular}{${columns}}`, `${head} \\hline`, ...body, "\\end{tabular}"].join("\n");
}

/** An equation for each right side, with its solution. @param {HTMLTableElement} table */
function system({ tBodies, tFoot }) {
  /** @param {Iterable<Element>[]} rows */
  const matrix = (rows) => {
    const lines = rows.map((cells) => [...cells].map((cell) => inside(cell, true)).join(" & "));
    return `\\begin{bmatrix} ${lines.join(" \\\\ ")} \\end{bmatrix}`;
  };
  const rows = [...tBodies[0].rows];
  const left = matrix(rows.map((row) => row.querySelectorAll(".entry")));
  const equations = [...(tFoot?.rows ?? [])].map(({ cells: [head, ...values] }, side) => {
    const right = matrix(rows.map((row) => [row.querySelectorAll(".right")[side]]));
    const solution = matrix(values.map((value) => [value]));
    return `\\[ ${left}\n${inside(head, true)} ${right},\n\\quad ${inside(head, true)} ${solution} \\]`;
  });
  return equations.join("\n");
}

/** @param {Node} node @param {boolean} [isMath] @returns {string} */
function write(node, isMath = false) {
  if (node instanceof Text) return (isMath ? inMath : inText)(node.data);
  if (!(node instanceof HTMLElement) || node.matches("figure, .stepper")) return "";
  if (node.dataset.text) return `${inText(node.dataset.text)} `;
  if (node instanceof HTMLTableElement) return `${(node.tFoot ? system : tabular)(node)}\n\n`;
  if (node.matches(".line")) return `\\[ ${inside(node, true)} \\]\n`;
  if (node.matches(".math") && !isMath) return `$${inside(node, true)}$`;
  const [own, tag] = [inside(node, isMath), node.localName];
  if (tag === "sub") return `_{${own}}`;
  if (tag === "h3") return `\\paragraph{${own}.}\n`;
  if (tag === "li") return `\\item ${own}\n`;
  if (tag === "ul" || tag === "ol") return own && `\\begin{itemize}\n${own}\\end{itemize}\n\n`;
  if (node.matches("td div:not(:last-child)")) return `${own.trim()}, \\quad `;
  return tag === "p" ? `${own}\n\n` : own;
}

/** @param {Element} leaf @param {string} cites */
export const latexOf = (leaf, cites) =>
  `% Chen et al., ePrint 2024/1403: ${inText(cites)}. Needs amsmath.\n${inside(leaf).trim()}\n`;
