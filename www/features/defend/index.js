/** The page under `?defend`: free play, a level, or the homework. It takes the demo's place. */
/** @import { Job } from "../../types.js" */
/** @import { Scored } from "../../wasm/hardlabel.js" */
/** @import { Level } from "./levels.js" */

import { box, button, byId, make } from "../../lib/dom.js";
import { messageOf } from "../../text/errors.js";
import { sentences, textOf } from "../../text/say.js";
import { freshSeed, strikingSeed } from "../../wasm/hardlabel.js";
import { jobIn, pointsIn } from "./address.js";
import { Bench } from "./bench.js";
import { homework } from "./homework.js";
import { KINDS, kindsIn, only } from "./kinds.js";
import { goalOf, LEVELS, standing, titleOf } from "./levels.js";
import { say } from "./text.js";
import { OCTAGON, offered, SETTINGS } from "./victims.js";
import "./defend.css";
import "./homework.css";

const RANDOM_SHAPE = "2-4-1";

/** @param {Job} job @param {Job["settings"]["defences"]} defences @returns {Job} */
const behind = (job, defences) => ({ ...job, settings: { ...job.settings, defences } });

/** A damaged address leaves its parts out, and says so. */
function readAddress() {
  const runs = new URLSearchParams(location.search).get("runs");
  try {
    const job = location.hash ? jobIn(location.hash) : undefined;
    return { job, points: pointsIn(runs), isFresh: runs === null };
  } catch (problem) {
    return { points: [], isFresh: true, problem };
  }
}

function freePlay() {
  const { job = OCTAGON, points, isFresh, problem } = readAddress();
  const victims = offered();
  const [menu, own] = [make("select", { id: "chosen-victim" }), make("option")];
  menu.append(...victims.map(({ name }) => make("option", {}, name)));
  /** @param {Job} job */
  const name = (job) => {
    const source = JSON.stringify(job.source);
    const known = victims.findIndex((each) => JSON.stringify(each.job.source) === source);
    if (known < 0) {
      own.textContent = say("random" in job.source ? "defend.random-victim" : "defend.your-victim");
      victims[menu.appendChild(own).index] = { name: own.textContent, job };
    }
    menu.selectedIndex = known < 0 ? own.index : known;
  };
  menu.onchange = () => bench.open(behind(victims[menu.selectedIndex].job, bench.defences));
  const randomize = () => {
    const seed = strikingSeed(RANDOM_SHAPE, freshSeed());
    const source = { random: { shape: RANDOM_SHAPE, seed, conditions: false } };
    name({ source, settings: SETTINGS });
    bench.open(behind({ source, settings: SETTINGS }, bench.defences));
  };
  const label = make("label", { htmlFor: menu.id }, say("page.panel-victim"));
  const bench = new Bench(box("victims", label, menu, button(say("defend.randomize"), randomize)));
  name(job);
  // A first visit should show a defence at work.
  const isBare = isFresh && !kindsIn(job.settings.defences ?? {}).length;
  bench.open(isBare ? behind(job, { noise: Number(KINDS.noise.usual) }) : job, points);
  if (problem) bench.complain(problem);
  const heading = make(
    "h2",
    {},
    say("defend.headline"),
    " ",
    make("em", {}, say("defend.punchline")),
  );
  return [
    box("lead", heading, make("p", { className: "note" }, say("defend.standfirst"))),
    bench.element,
  ];
}

/** Of an address, it takes only the defences that it allows. @param {Level} level */
function play(level) {
  const { job, points, problem } = readAddress();
  const next = LEVELS[LEVELS.indexOf(level) + 1];
  const words = make("p", { role: "status" });
  const href = `?defend=${next?.id ?? "homework"}`;
  const onward = make("a", { className: "button inviting", href });
  onward.append(say(next ? "defend.next-level" : "defend.homework"));
  const verdict = box("verdict", words, onward);
  /** @param {Scored} [scored] */
  const judge = (scored) => {
    const state = scored && standing(level, scored);
    verdict.dataset.standing = state ?? "";
    onward.hidden = state !== "won";
    words.textContent = sentences(
      state && say(`defend.standing-${state}`),
      state === "won" && textOf({ key: `defend.${level.id}-lesson` }),
    );
  };
  const bench = new Bench(verdict, level, judge);
  const allowed = points.filter(({ defences }) =>
    kindsIn(defences).every((kind) => level.kinds.includes(kind)),
  );
  bench.open(behind(level.job, only(job?.settings.defences ?? {}, level.kinds)), allowed);
  if (problem) bench.complain(problem);
  return [box("lead", make("h2", {}, titleOf(level)), make("p", {}, goalOf(level))), bench.element];
}

/** @param {string} current */
function header(current) {
  const screens = [
    ["", say("defend.free-play")],
    ...LEVELS.map((level, index) => [level.id, say("defend.level", { number: index + 1 })]),
    ["homework", say("defend.homework")],
  ];
  const links = screens.map(([id, name]) =>
    make(
      "a",
      { href: `?defend${id && `=${id}`}`, ariaCurrent: id === current ? "page" : null },
      name,
    ),
  );
  const home = make("a", { href: location.pathname }, "Hard Label");
  const language = Object.assign(byId("language"), { ariaLabel: say("page.language") });
  const title = make("h1", {}, home, " ", make("span", {}, say("page.defend-it")));
  return make(
    "header",
    {},
    title,
    make("nav", { ariaLabel: say("defend.levels") }, ...links),
    language,
  );
}

/** @param {Promise<void>} started The core has. */
export async function mount(started) {
  const id = new URLSearchParams(location.search).get("defend");
  const level = LEVELS.find((each) => each.id === id);
  const main = make(
    "main",
    { className: "defend" },
    header(level?.id ?? (id === "homework" ? id : "")),
  );
  byId("demo").replaceWith(main);
  document.title = say("defend.page-title");
  if (id === "homework") return main.append(homework());
  const waiting = main.appendChild(make("p", {}, say("page.loading")));
  try {
    await started;
  } catch (error) {
    waiting.role = "alert";
    waiting.textContent = say("page.wasm-not-loaded", { cause: messageOf(error) });
    return;
  }
  addEventListener("hashchange", () => location.reload());
  waiting.replaceWith(...(level ? play(level) : freePlay()));
}
