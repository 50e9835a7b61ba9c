/** Chooses the language, and then what the address asks for: a chapter of the path, Defend it, or the demo. */

import { startDemo } from "./demo.js";
import { chosenChapter, isDefending } from "./state/options.js";
import { chooseLanguage } from "./text/language.js";
import { bindTheme } from "./ui/theme.js";
import { translatePage } from "./ui/translate.js";
import { startCore } from "./worker/modules.js";

document.documentElement.classList.toggle("reading", chosenChapter() !== undefined);

chooseLanguage().then(async (fetchRest) => {
  translatePage();
  bindTheme();
  const start = () => Promise.all([startCore(), fetchRest()]).then(() => {});
  if (!chosenChapter() && !isDefending) return startDemo(start);
  const started = start();
  try {
    const feature = isDefending
      ? import("./features/defend/index.js")
      : import("./features/path/index.js");
    const [{ mount }] = await Promise.all([feature, fetchRest()]);
    mount(started);
  } catch (error) {
    document.documentElement.classList.remove("reading");
    startDemo(() => started, error);
  }
});
