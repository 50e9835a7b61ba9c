/** Collecting a deck, putting it in order, and its bar over the panels. */
/** @import { State } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */

import { plural } from "../format.js";
import { momentOf } from "../state/derive.js";
import { demoIn } from "../state/link.js";
import { sentenceOf } from "../state/messages.js";
import { ATTACK_NAMES } from "../story/verdict.js";
import { button, byId, make, setText } from "../ui/dom.js";
import { row, showDialog } from "./controls.js";
import { deckFragment, fragmentFor, retitled, titleIn } from "./links.js";
import "./share.css";

/** A link holds no sentence, so only this visit's slides have one. By untitled link. @type {Map<string, string>} */
const captions = new Map();

/** Throws if the deck's link could not hold it. @param {Store} store @param {State} state @param {string} title */
export function addSlide(store, state, title) {
  const slide = fragmentFor(state, "moment", title);
  const slides = [...(store.state.deck?.slides ?? []), slide];
  deckFragment(slides);
  const caption = !state.asked && !state.drawing.isOpen && momentOf(state)?.beat.caption;
  if (caption) captions.set(retitled(slide, ""), caption);
  store.act.setSlides(slides);
  store.act.notify(`This moment is slide ${slides.length} of your deck.`);
}

/** @param {string} slide */
function describe(slide) {
  const { job, showing } = demoIn(slide);
  const { source } = job;
  const layers = "layers" in source ? source.layers : [];
  const widths = [layers[0]?.weight[0].length, ...layers.map(({ bias }) => bias.length)];
  const name = "example" in source ? source.example : widths.join("-");
  const victim = "random" in source ? source.random.shape : name;
  const step = "step" in showing.place ? `Step “${showing.place.step}”.` : "";
  const words = captions.get(retitled(slide, "")) ?? step;
  return `${ATTACK_NAMES[job.settings.attack]} on ${victim}. ${words}`;
}

/** @param {Store} store */
export function editDeck(store) {
  const list = make("ol", { className: "slides" });
  const problem = make("p", { className: "warning", role: "alert" });
  const slides = () => store.state.deck?.slides ?? [];

  /** @param {() => string[]} change */
  const apply = (change) => {
    try {
      const next = change();
      if (next.length) deckFragment(next);
      store.act.setSlides(next);
      problem.textContent = "";
    } catch (error) {
      problem.textContent = sentenceOf(error);
    }
  };
  /** Keeps the keyboard on the slide that moved. @param {number} from @param {number} [to] Nowhere deletes it. */
  const move = (from, to) => {
    const rest = slides().toSpliced(from, 1);
    apply(() => (to === undefined ? rest : rest.toSpliced(to, 0, slides()[from])));
    if (!slides().length) return dialog.close();
    fill();
    const item = list.children[Math.min(to ?? from, slides().length - 1)];
    const [up, down, remove] = item.querySelectorAll("button");
    const wanted = to === undefined ? [remove] : to < from ? [up, down] : [down, up];
    wanted.find(({ disabled }) => !disabled)?.focus();
  };
  /** @param {string} slide @param {number} at */
  const item = (slide, at) => {
    const name = `slide ${at + 1}`;
    const title = make("input", { type: "text", value: titleIn(slide), placeholder: "Title" });
    title.ariaLabel = `Title of ${name}`;
    title.oninput = () => apply(() => slides().with(at, retitled(slide, title.value)));
    const isLast = at === slides().length - 1;
    const controls = [
      button("↑", () => move(at, at - 1), { ariaLabel: `Move ${name} up`, disabled: !at }),
      button("↓", () => move(at, at + 1), { ariaLabel: `Move ${name} down`, disabled: isLast }),
      button("✕", () => move(at), { ariaLabel: `Delete ${name}` }),
    ];
    const words = make("p", { className: "note" }, describe(slide));
    return make("li", {}, row(make("strong", {}, `${at + 1}`), title, ...controls), words);
  };
  const fill = () => list.replaceChildren(...slides().map(item));

  /** @param {() => void} then */
  const closing = (then) => () => {
    dialog.close();
    then();
  };
  const present = closing(() => store.act.showSlide(0));
  const share = closing(() => {
    store.act.showSlide(0);
    byId("share").click();
  });
  const discard = closing(() => store.act.setSlides([]));
  fill();
  const dialog = showDialog("Your deck", "deck-list", [
    list,
    problem,
    row(
      button("Discard", discard),
      button("Present", present),
      button("Share the deck", share, { className: "primary" }),
    ),
  ]);
}

/** Shows the bar whenever there is a deck. @param {Store} store */
export function mountDeck(store) {
  const { act } = store;
  const add = () => {
    try {
      addSlide(store, store.state, "");
    } catch (error) {
      act.complain(error);
    }
  };
  const count = make("span", { role: "status" });
  const back = button("‹", () => act.turnSlide(-1), { ariaLabel: "Previous slide" });
  const on = button("›", () => act.turnSlide(1), { ariaLabel: "Next slide" });
  const adder = button("Add this moment", add);
  const edit = button("Edit", () => editDeck(store), { ariaLabel: "Edit the deck" });
  edit.className = "deck-edit";
  const bar = make("nav", { id: "deck", ariaLabel: "Deck" }, back, count, on, adder, edit);
  byId("sent").append(bar);
  store.watch(
    ({ deck }) => deck,
    (deck) => {
      const { slides = [], at } = deck ?? {};
      bar.hidden = !deck;
      adder.hidden = at !== undefined;
      back.hidden = on.hidden = at === undefined;
      // A disabled button would drop the keyboard's place, and the clicker with it.
      back.ariaDisabled = String(at === 0);
      on.ariaDisabled = String(at === slides.length - 1);
      const place = `${(at ?? 0) + 1} of ${slides.length}`;
      setText(count, at === undefined ? `Deck: ${plural(slides.length, "slide")}` : place);
    },
  );
}
