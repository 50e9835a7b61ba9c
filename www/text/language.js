/** Which language the page speaks. Each folder of text/ is one, and all but English load on demand. */
/** @import { Sentences } from "./say.js" */

import { setLanguage } from "./say.js";

const KEY = "hardlabel-language";
/** The parts that the first screen needs. The others can wait until something moves. */
const FIRST = /\/(draw|example|index|page|story|term)\.json$/;

const PARTS = /** @type {Record<string, () => Promise<Sentences>>} */ (
  import.meta.glob(["../../text/*/*.json", "!../../text/en/*"], { import: "default" })
);

/** @param {string} path */
const folderOf = (path) => path.split("/")[3];

export const LANGUAGES = ["en", ...new Set(Object.keys(PARTS).map(folderOf))];

/** @param {string | null | undefined} tag Such as zh-CN. */
const known = (tag) => LANGUAGES.find((each) => each === tag?.toLowerCase().split("-")[0]);

/** A link's language lasts as long as its tab, and the visitor's own choice for good. */
function wanted() {
  const linked = known(new URLSearchParams(location.search).get("lang"));
  let kept;
  try {
    if (linked) sessionStorage.setItem(KEY, linked);
    kept = known(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY));
  } catch {
    // Without storage, the address and the browser still say.
  }
  return linked ?? kept ?? navigator.languages.map(known).find(Boolean) ?? "en";
}

/** A part that fails to load stays in English. @returns {Promise<() => Promise<unknown>>} What fetches the later parts. */
export async function chooseLanguage() {
  const tag = wanted();
  /** @type {Sentences} */
  const catalogue = {};
  /** @param {boolean} isFirst */
  const fetchParts = (isFirst) =>
    Promise.allSettled(
      Object.entries(PARTS)
        .filter(([path]) => folderOf(path) === tag && FIRST.test(path) === isFirst)
        .map(async ([, load]) => Object.assign(catalogue, await load())),
    );
  await fetchParts(true);
  if (Object.keys(catalogue).length) {
    setLanguage(tag, catalogue);
    document.documentElement.lang = new Intl.Locale(tag).maximize().baseName;
  }
  return () => fetchParts(false);
}

/** The address holds all that is on screen, so the page simply loads again. @param {string} tag */
export function switchLanguage(tag) {
  try {
    localStorage.setItem(KEY, tag);
  } catch {
    // The address has it too.
  }
  const address = new URL(location.href);
  address.searchParams.set("lang", tag);
  history.replaceState(history.state, "", address);
  location.reload();
}
