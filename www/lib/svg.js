/**
 * An attribute that is undefined or false is left out.
 * @param {string} tag
 * @param {Record<string, string | number | undefined | false>} [attributes]
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/** @param {string} words @param {number[]} at @param {string} [kind] Its class. @param {string} [anchor] */
export const svgText = (words, [x, y], kind, anchor) =>
  svg("text", { x, y, class: kind, "text-anchor": anchor }, words);
