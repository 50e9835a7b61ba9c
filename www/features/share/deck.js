/** Collecting a deck, putting it in order, and its bar over the panels. */
/** @import { State } from "../../state/state.js" */
/** @import { Store } from "../../state/store.js" */

import { button, byId, make, note, setText } from "../../lib/dom.js";
import { isOnSlide } from "../../state/deck.js";
import { momentOf, wanted } from "../../state/derive.js";
import { demoIn } from "../../state/link.js";
import { deckFragment, fragmentFor, retitled, titleIn } from "../../state/sharing.js";
import { isStart, RESULT } from "../../story/timeline.js";
import { messageOf } from "../../text/errors.js";
import { sentences } from "../../text/say.js";
import { exampleOf } from "../../victim/examples.js";
import { widthsOf } from "../../victim/network.js";
import { row, showSharing, warningLine } from "./controls.js";
import { say } from "./text.js";
import "./share.css";

/** A link holds no sentence, so only this visit's slides have one. By untitled link. @type {Map<string, string>} */
const captions = new Map();

/** Throws if the deck's link could not hold it. @param {Store} store @param {State} state @param {string} title */
export function addSlide(store, state, title) {
  const slide = fragmentFor(state, "moment", { title, hide: [] });
  const slides = [...(store.state.deck?.slides ?? []), slide];
  deckFragment(slides);
  const caption = !state.asked && !state.drawing.isOpen && momentOf(state)?.beat.caption;
  if (caption) captions.set(retitled(slide, ""), caption);
  store.act.setSlides(slides);
  store.act.notify(say("share.slide-added", { number: slides.length }));
}

/** @param {string} slide */
function whereIn(slide) {
  const { place } = demoIn(slide).showing;
  if (isStart(place)) return say("share.slide-shows-start");
  const isEnd = "step" in place ? place.step === RESULT.step : place.position === 1;
  return say(isEnd ? "share.slide-shows-end" : "share.slide-shows-moment-way");
}

/** @param {string} slide */
function describe(slide) {
  const { job } = demoIn(slide);
  const { source } = job;
  const widths = "layers" in source ? widthsOf(source) : [];
  const name = "example" in source ? (exampleOf(source)?.name ?? source.example) : widths.join("-");
  const victim = "random" in source ? source.random.shape : name;
  const words = captions.get(retitled(slide, "")) ?? whereIn(slide);
  return sentences(
    say("share.attack-on-victim", { attack: say(`page.attack-${job.settings.attack}`), victim }),
    words,
  );
}

/** @param {Store} store */
export function editDeck(store) {
  const list = make("ol", { className: "slides" });
  const problem = warningLine();
  const slides = () => store.state.deck?.slides ?? [];

  /** @param {() => string[]} change */
  const apply = (change, set = store.act.setSlides) => {
    try {
      const next = change();
      if (next.length) deckFragment(next);
      set(next);
      undo.disabled = false;
      problem.textContent = "";
    } catch (error) {
      problem.textContent = messageOf(error);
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
    const number = at + 1;
    const title = make("input", {
      type: "text",
      value: titleIn(slide),
      placeholder: say("share.title"),
    });
    title.ariaLabel = say("share.title-of-slide", { number });
    // One Undo takes back all that was typed at one go.
    let set = store.act.setSlides;
    title.onfocus = () => {
      set = store.act.setSlides;
    };
    title.oninput = () => {
      apply(() => slides().with(at, retitled(slide, title.value)), set);
      set = store.act.amendSlides;
    };
    const isLast = at === slides().length - 1;
    const controls = [
      button("↑", () => move(at, at - 1), {
        ariaLabel: say("share.move-slide-up", { number }),
        disabled: !at,
      }),
      button("↓", () => move(at, at + 1), {
        ariaLabel: say("share.move-slide-down", { number }),
        disabled: isLast,
      }),
      button("✕", () => move(at), { ariaLabel: say("share.delete-slide", { number }) }),
    ];
    const words = note(describe(slide));
    return make("li", {}, row(make("strong", {}, `${at + 1}`), title, ...controls), words);
  };
  const fill = () => list.replaceChildren(...slides().map(item));

  /** @param {() => void} then */
  const closing = (then) => () => {
    dialog.close();
    then();
  };
  const present = closing(() => {
    store.act.showSlide(0);
    // Otherwise Space would press the button that has the focus.
    byId("demo").focus({ preventScroll: true });
  });
  const share = closing(() => {
    store.act.showSlide(0);
    byId("share").click();
  });
  const discard = closing(() => store.act.setSlides([]));
  const takeBack = () => {
    store.act.undoSlides();
    fill();
    if (store.state.earlierSlides.length) return;
    undo.disabled = true;
    list.querySelector("input")?.focus();
  };
  const undo = button(say("page.undo"), takeBack, { disabled: !store.state.earlierSlides.length });
  fill();
  const dialog = showSharing(store, say("share.your-deck"), "deck-list", [
    list,
    problem,
    row(
      undo,
      button(say("share.discard"), discard),
      button(say("share.present"), present),
      button(say("share.share-the-deck"), share, { className: "primary" }),
    ),
  ]);
  // A click moves the buttons, so the second of a double click would press one that was not meant.
  /** @param {MouseEvent} event */
  const ignoreSecond = (event) =>
    event.detail > 1 && event.target !== undo && event.stopPropagation();
  dialog.addEventListener("click", ignoreSecond, true);
}

/** Shows the bar whenever there is a deck, or one that Undo can bring back. @param {Store} store */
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
  const back = button("‹", () => act.turnSlide(-1), { ariaLabel: say("share.previous-slide") });
  const on = button("›", () => act.turnSlide(1), { ariaLabel: say("share.next-slide") });
  const adder = button(say("share.add-this-moment"), add);
  const edit = button(say("share.edit"), () => editDeck(store), {
    ariaLabel: say("share.edit-the-deck"),
  });
  edit.className = "deck-edit";
  const resume = button(say("share.return-to-it"), () => act.turnSlide(0));
  const undo = button(say("page.undo"), act.undoSlides);
  const forget = button("✕", act.forgetSlides, { ariaLabel: say("share.forget-discarded-deck") });
  const parts = [back, count, on, resume, adder, edit, undo, forget];
  const bar = make("nav", { id: "deck", ariaLabel: say("share.deck") }, ...parts);
  byId("sent").append(bar);
  const show = () => {
    const [{ deck, earlierSlides }, isOn] = [store.state, isOnSlide(store.state)];
    const [{ slides = [], at }, focused] = [deck ?? {}, document.activeElement];
    bar.hidden = !deck && !earlierSlides.length;
    byId("demo").classList.toggle("on-slide", isOn);
    adder.hidden = !deck || isOn;
    back.hidden = on.hidden = !isOn;
    resume.hidden = isOn || at === undefined;
    edit.hidden = !deck;
    undo.hidden = forget.hidden = deck !== undefined;
    // A disabled button would drop the keyboard's place, and the clicker with it.
    back.ariaDisabled = String(at === 0);
    on.ariaDisabled = String(at === slides.length - 1);
    if (parts.some((part) => part === focused && (part.hidden || bar.hidden))) {
      byId("demo").focus({ preventScroll: true });
    }
    if (!deck) setText(count, say("share.deck-discarded"));
    else if (at === undefined) setText(count, say("share.deck-slides", { count: slides.length }));
    else
      setText(
        count,
        isOn
          ? say("page.part-of-whole", { part: at + 1, whole: slides.length })
          : say("share.you-left-slide", { number: at + 1 }),
      );
  };
  store.watch(({ deck }) => deck, show);
  store.watch(({ earlierSlides }) => earlierSlides, show);
  store.watch((state) => wanted(state).job, show);
  store.watch(({ drawing }) => drawing.isOpen, show);
}
