/** Small helpers for the DOM. Text always goes in as text, never as markup. */

/**
 * @template {HTMLElement} [Type=HTMLElement]
 * @param {string} id
 * @param {new () => Type} [type]
 * @returns {Type}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new TypeError(`The page lacks #${id}.`);
  return /** @type {Type} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} name @param {() => unknown} press @param {Partial<HTMLButtonElement>} [properties] */
export const button = (name, press, properties) =>
  make("button", { type: "button", onclick: () => press(), ...properties }, name);

/** Gives an element a colour of the theme, as `--tone`. @template {HTMLElement | SVGElement} Type @param {Type} element @param {string} tone */
export function tint(element, tone) {
  element.style.setProperty("--tone", `var(--${tone})`);
  return element;
}

/** Leaves unchanged text alone, so that a selection in it survives. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Opens a popover under a button. @param {HTMLElement} menu @param {string} anchor The button's id. */
export function anchorMenu(menu, anchor) {
  menu.addEventListener("beforetoggle", () => {
    const box = byId(anchor).getBoundingClientRect();
    menu.style.setProperty("--top", `${box.bottom + 6}px`);
    menu.style.setProperty("--left", `${Math.max(8, Math.min(box.left, innerWidth - 364))}px`);
  });
}

/** Where a pointer is, in an element's own pixels, which a full screen magnifies. @param {HTMLElement} element @param {MouseEvent} event @returns {[number, number]} */
export function pointerIn(element, { clientX, clientY }) {
  const { left, top, width } = element.getBoundingClientRect();
  const zoom = width / element.offsetWidth;
  return [(clientX - left) / zoom - element.clientLeft, (clientY - top) / zoom - element.clientTop];
}

/** @param {string} name @param {Blob} content */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Safari lets a click fill the clipboard later only by way of a promise. @param {Promise<string>} text */
export async function copy(text) {
  const blob = text.then((text) => new Blob([text], { type: "text/plain" }));
  // Whoever made the text reports its failure.
  blob.catch(() => {});
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}

/**
 * The element that a selector names within another.
 * @template {Element} [Type=HTMLElement]
 * @param {ParentNode} parent @param {string} selector @param {new () => Type} [type] @returns {Type}
 */
export function part(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (!(element instanceof (type ?? Element))) throw new TypeError(`The page lacks ${selector}.`);
  return /** @type {Type} */ (element);
}

/** @param {string} className @param {(Node | string)[]} children */
export const box = (className, ...children) => make("div", { className }, ...children);

/** Small print. @param {(Node | string)[]} children */
export const note = (...children) => make("p", { className: "note" }, ...children);

/** The same within a line. @param {(Node | string)[]} children */
export const inlineNote = (...children) => make("span", { className: "note" }, ...children);

/** @param {(Node | string)[]} children */
export const math = (...children) => make("span", { className: "math" }, ...children);

/** @param {string} summary @param {Node[]} children */
export const details = (summary, ...children) =>
  make("details", {}, make("summary", {}, summary), ...children);

/** @param {HTMLCanvasElement} canvas @param {CanvasRenderingContext2DSettings} [settings] */
export const contextOf = (canvas, settings) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));

/** A double click is meant as one. @param {MouseEvent} event */
export const isSecondClick = ({ detail }) => detail > 1;

/** @param {string} text */
export const jsonFile = (text) => new Blob([text], { type: "application/json" });

/** No `inputMode`: a phone's decimal keys have no minus. @param {string} ariaLabel */
export const numberField = (ariaLabel) =>
  make("input", { type: "text", ariaLabel, autocomplete: "off", spellcheck: false });

/**
 * A sentence that has elements among its values, as the children of another.
 * @param {Record<string, Node>} elements
 * @param {(values: Record<string, string>) => string} write Says the sentence with these values.
 */
export function withElements(elements, write) {
  const slots = Object.fromEntries(Object.keys(elements).map((name) => [name, `\0${name}\0`]));
  return write(slots)
    .split("\0")
    .map((part, index) => (index % 2 ? elements[part] : part));
}
