/** The island behind one defence, attacked anew as its dial moves. */
/** @import { Stage } from "./stage.js" */

import { make } from "../../lib/dom.js";
import { beatsService, lostOf } from "../../story/trade-off.js";
import { messageOf } from "../../text/errors.js";
import { percent } from "../../text/format.js";
import { count, sentences } from "../../text/say.js";
import { DEFAULT_SETTINGS } from "../../victim/examples.js";
import { DefendedPair } from "../../widgets/defended.js";
import { planeOf, scoresOf } from "../../worker/defending.js";
import { AROUND, ISLAND } from "./island.js";
import { say } from "./text.js";

const KINDS = /** @type {const} */ (["grid", "noise", "refuse"]);
const WIDTHS = [0.001, 0.01, 0.03, 0.1, 0.3, 0.6, 1];

/** @param {Stage} stage */
export async function defend(stage) {
  const [answers, copy] = [stage.figure(), stage.figure()];
  answers.entitle(say("path.defend-answers"));
  copy.entitle(say("page.panel-recovered"));
  const pair = new DefendedPair(answers, copy, (error) => stage.complain(messageOf(error)));
  stage.further.append(make("a", { href: "?defend" }, say("path.defend-onward")));
  let [latest, chosen] = [new AbortController(), 1];
  stage.signal.addEventListener("abort", () => latest.abort());
  const bare = { source: ISLAND, settings: DEFAULT_SETTINGS };
  const { picture } = await planeOf(bare, stage.signal);
  pair.open(picture, AROUND);

  const show = async (index = chosen) => {
    latest.abort();
    [latest, chosen] = [new AbortController(), index];
    const [{ signal }, width] = [latest, WIDTHS[slider.valueAsNumber]];
    stage.key(KINDS[chosen] === "refuse" ? "silent" : "changed", "hidden", "wrong");
    for (const [each, button] of buttons.entries()) button.ariaPressed = String(each === chosen);
    const job = { ...bare, settings: { ...bare.settings, defences: { [KINDS[chosen]]: width } } };
    stage.tell(say("path.defend-attacking"));
    pair.showAnswers(job, picture, signal);
    const scored = await scoresOf(job, signal).catch((error) =>
      signal.aborted ? undefined : Promise.reject(error),
    );
    if (!scored) return;
    pair.showCopy(scored, picture);
    const [lost, { agreement }] = [lostOf(scored), scored.gain];
    stage.tell(
      sentences(
        say("path.defend-result", { lost: percent(lost), agreement: percent(agreement) }),
        beatsService(scored) && say("path.defend-copy-is-better"),
      ),
    );
  };
  const buttons = KINDS.map((kind, index) =>
    stage.button(say(`path.defend-with-${kind}`), () => show(index), "step"),
  );
  const slider = stage.slider(
    say("path.defend-width"),
    [0, WIDTHS.length - 1, 1],
    4,
    () => show(),
    (stop) => count(WIDTHS[stop]),
  );
  return show();
}
