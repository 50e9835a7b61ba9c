/** The heart, attacked anew with each budget of questions. */
/** @import { Stage } from "./stage.js" */

import { details, make } from "../../lib/dom.js";
import { networkMarks } from "../../story/parts.js";
import { succeeded } from "../../story/verdict.js";
import { count, textOf } from "../../text/say.js";
import { OPENING } from "../../victim/examples.js";
import { runJob } from "../../worker/jobs.js";
import { verdictOf } from "./film.js";
import { AROUND } from "./island.js";
import { say } from "./text.js";

const BUDGETS = [30, 100, 300, 1000, 3000, 10000];

/** With their places in the Cryptology ePrint Archive. */
const PAPERS = {
  lowd: "",
  carlini: "",
  chen: "2024/1403",
  polynomial: "2024/1580",
  canales: "2025/1118",
  ito: "2025/1868",
};

function papers() {
  const items = Object.entries(PAPERS).map(([id, place]) => {
    const link = make("a", { href: `https://eprint.iacr.org/${place}`, rel: "noreferrer" }, place);
    return make("li", {}, textOf({ key: `path.paper-${id}` }), " ", place && link);
  });
  return details(say("path.papers"), make("ul", {}, ...items));
}

/** @param {Stage} stage */
export function budget(stage) {
  const figure = stage.figure().frame(AROUND);
  figure.entitle(say("page.panel-recovered"));
  stage.further.append(make("a", { href: "?challenge" }, say("path.take-the-challenge")), papers());
  let latest = new AbortController();
  stage.signal.addEventListener("abort", () => latest.abort());
  /** @param {number} stop */
  const show = async (stop) => {
    latest.abort();
    latest = new AbortController();
    const [{ signal }, maxQueries] = [latest, BUDGETS[stop]];
    const job = { ...OPENING, settings: { ...OPENING.settings, maxQueries } };
    const run = await runJob(job, signal).catch((error) =>
      signal.aborted ? undefined : Promise.reject(error),
    );
    if (!run) return;
    const [{ result }, { network }] = [run, run.victim.picture];
    if (!result.found) return stage.tell(textOf(result.summary));
    const { picture } = result.found;
    figure.show([
      { kind: "disagreement", networks: [network, picture] },
      { kind: "boundary", network, tone: "muted", style: "dashed" },
      ...networkMarks(picture, true),
    ]);
    const { queries, doubts } = result;
    const isTrained = doubts.some(({ kind }) => kind === "trained");
    if (succeeded(result)) stage.tell(verdictOf(result, say("path.budget-enough", { queries })));
    else stage.tell(say(isTrained ? "path.budget-rough" : "path.budget-untested", { queries }));
  };
  stage.slider(say("path.questions-allowed"), [0, BUDGETS.length - 1, 1], 1, show, (stop) =>
    count(BUDGETS[stop]),
  );
  stage.key("boundary", "hidden", "wrong");
  return show(1);
}
