/** The build writes index.html in English. This gives it the chosen language, and fills the switch. */

import { byId, make, withElements } from "../lib/dom.js";
import { LANGUAGES, switchLanguage } from "../text/language.js";
import { isTranslated, textOf } from "../text/say.js";

/** As tools/markup.js does. A sentence that the language lacks stays as it is. @param {Element} element */
function translate(element) {
  for (const { name, value: key } of [...element.attributes]) {
    if (!name.startsWith("data-say") || !isTranslated(key)) continue;
    if (name !== "data-say") {
      element.setAttribute(name.slice("data-say-".length), textOf({ key }));
      continue;
    }
    const child = element.querySelector("[data-value]");
    const children = child ? { [child.getAttribute("data-value") ?? ""]: child } : {};
    element.replaceChildren(...withElements(children, (values) => textOf({ key, values })));
  }
}

export function translatePage() {
  const [current] = document.documentElement.lang.split("-");
  if (current !== "en") document.querySelectorAll("*").forEach(translate);
  const choice = byId("language", HTMLSelectElement);
  for (const tag of LANGUAGES) {
    const name = new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;
    choice.append(make("option", { value: tag, lang: tag, selected: tag === current }, name));
  }
  choice.onchange = () => switchLanguage(choice.value);
}
