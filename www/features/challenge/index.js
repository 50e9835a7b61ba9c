/** The page under `?challenge`, or of a challenge's link. Its address says what it shows: a level, a link's victim, or the homework. */

import { box, inlineNote, make, note } from "../../lib/dom.js";
import { isChallenge } from "../../state/options.js";
import { titleIn, withView } from "../../state/sharing.js";
import { messageOf } from "../../text/errors.js";
import { readWhole } from "../../text/numbers.js";
import { gameScreen } from "./game.js";
import { LAST_SEED, LEVELS, puzzleIn, puzzleOf } from "./levels.js";
import { addressOf, way } from "./parts.js";
import { bestOf, latestSeed } from "./progress.js";
import { say } from "./text.js";
import "./challenge.css";
import "./panels.css";
import "./narrow.css";

const [rail, screen] = [make("ol", { className: "levels" }), box("screen")];
const sent = make("p");
let showing = new AbortController();

const chosenId = () => new URLSearchParams(location.search).get("challenge");

function showRail() {
  const items = LEVELS.map((level, index) => {
    const [best, ariaCurrent] = [bestOf(level), level.id === chosenId() ? "page" : null];
    const name = make("span", { className: "name" }, say(`challenge.${level.id}-name`));
    const link = make("a", { href: addressOf(level.id), ariaCurrent }, `${index + 1} `, name);
    if (best !== undefined) {
      const words = make("span", { className: "unseen" }, " ", say("challenge.questions-won-it"));
      link.append(" ", make("span", { className: "best" }, `✓ ${best}`, words));
    }
    return make("li", { className: best === undefined ? "" : "won" }, link);
  });
  rail.replaceChildren(...items);
}

/** The fragment alone must keep the victim hidden, wherever it is pasted. @param {string} fragment @param {AbortSignal} signal */
function sharedPuzzle(fragment, signal) {
  history.replaceState(null, "", `#${withView(fragment, { challenge: true })}`);
  const title = titleIn(fragment);
  if (title)
    sent.append(inlineNote(say("challenge.the-sender-title"), " "), make("bdi", {}, title));
  // A game is kept under its victim's plain link.
  return puzzleIn(withView(fragment, { challenge: false }), signal);
}

/** What the address names. It gains the level and the seed, so that it can be passed on. @param {AbortSignal} signal */
async function screenOf(signal) {
  const [page, fragment] = [{ ended: showRail, reopen: open }, location.hash.slice(1)];
  if (!chosenId() && fragment)
    return gameScreen(await sharedPuzzle(fragment, signal), page, signal);
  const id = chosenId() || (LEVELS.find((level) => bestOf(level) === undefined) ?? LEVELS[0]).id;
  const level = LEVELS.find((each) => each.id === id);
  if (!level && id !== "homework")
    throw new Error(say("challenge.no-level-named", { id: id.slice(0, 40) }));
  const given = new URLSearchParams(location.search).get("seed") ?? (level && latestSeed(level));
  const seed = given
    ? readWhole(given, say("page.the-seed"), 0, LAST_SEED)
    : Math.ceil(Math.random() * 9999);
  history.replaceState(null, "", addressOf(id, seed));
  if (level) return gameScreen(puzzleOf(level, seed), page, signal);
  return (await import("./homework.js")).homeworkScreen(seed, signal);
}

async function open() {
  if (!isChallenge()) return location.reload();
  sent.replaceChildren();
  showing.abort();
  showing = new AbortController();
  const [{ signal }, isFirst] = [showing, !screen.children.length];
  screen.replaceChildren(note(say("page.loading")));
  const element = await screenOf(signal).catch((error) => {
    const text = say("challenge.challenge-cannot-opened", { cause: messageOf(error) });
    const levels = way(say("challenge.play-the-levels"), "?challenge", "primary");
    return box("lost", make("p", { role: "alert" }, text), levels);
  });
  if (signal.aborted) return;
  screen.replaceChildren(element);
  showRail();
  scrollTo(0, 0);
  // The link that led here has gone, and would take the keyboard's place with it.
  if (!isFirst) element.querySelector("h2")?.focus();
}

/** Links within the challenge need no new page. @param {MouseEvent} event */
function follow(event) {
  const href = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
  if (!href?.startsWith("?challenge") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", href);
  open();
}

/** Takes the demo's place. Needs the WebAssembly module to have started. */
export function mount() {
  const header = make(
    "header",
    { className: "bar" },
    make("h1", {}, "Hard Label", inlineNote(" ", say("page.the-challenge"))),
    make("nav", { ariaLabel: say("challenge.levels") }, rail),
    way(say("challenge.homework"), addressOf("homework")),
    way(say("challenge.the-demo"), location.pathname),
  );
  // In a frame too: that class would hide all but the demo.
  document.documentElement.classList.remove("embedded", "looping");
  document.title = say("challenge.page-title");
  document.body.prepend(
    make("main", { className: "challenge", onclick: follow }, box("top", header, sent), screen),
  );
  addEventListener("popstate", open);
  open();
}
