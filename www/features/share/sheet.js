/** What Share opens: the kinds of link, and the ways to every other form. */
/** @import { State } from "../../state/state.js" */
/** @import { Store } from "../../state/store.js" */
/** @import { Kind } from "../../state/sharing.js" */
/** @import { Display } from "./picture-maker.js" */

import { anchorMenu, button, byId, copy, details, make, note } from "../../lib/dom.js";
import { wanted } from "../../state/derive.js";
import { addressOf, fragmentFor, localPart, tidy } from "../../state/sharing.js";
import { messageOf } from "../../text/errors.js";
import { openDialog } from "../../widgets/dialogs.js";
import { choice, row, statusLine, warningLine } from "./controls.js";
import { addSlide, editDeck } from "./deck.js";
import { say } from "./text.js";
import "./share.css";

const kindNames = () => ({
  start: say("share.from-the-start"),
  moment: say("share.this-moment"),
  challenge: say("share.as-a-challenge"),
});
/** The groups that a link can leave out. styles/embedding.css hides them. */
const controlNames = () => ({
  new: say("share.other-victims"),
  settings: say("share.attacks-and-settings"),
  reveal: say("share.revealing-victim-weights"),
  skip: say("share.skipping-ahead"),
  text: say("share.the-text-below"),
});
const FRAMES = {
  embed: { options: ["embed"], height: "640" },
  loop: { options: ["embed", "loop"], height: "480" },
};

/** What was typed last lasts as long as its victim. @type {{ source?: unknown, title: string }} */
let typed = { title: "" };

/**
 * @typedef {object} Opening
 * @property {Store} store
 * @property {Display} display
 * @property {State} state As it was when Share was pressed.
 * @property {Kind} kind
 * @property {boolean} isCopied
 */

/** @param {import("../../types.js").Settings["data"]} data */
function rowsNote(data) {
  if (!data) return [];
  const text = say("share.link-leaves-out-rows", { count: data.rows.length });
  return [make("p", { className: "warning" }, text)];
}

class Sheet {
  #title = make("input", { type: "text", placeholder: say("share.optional"), autocomplete: "off" });
  #link = make("input", { type: "text", readOnly: true, ariaLabel: say("share.link") });
  #status = statusLine();
  #remark = note();
  #warning = make("p", { className: "warning" });
  #problem = warningLine();
  #snippet = make("textarea", {
    rows: 3,
    readOnly: true,
    ariaLabel: say("share.embed-code"),
    hidden: true,
  });
  #boxes = Object.keys(controlNames()).map((value) => make("input", { type: "checkbox", value }));
  #looper = button(say("share.copy-looping-embed"), () => this.#copyFrame("loop"));
  /** These are off while there is no link. @type {HTMLButtonElement[]} */
  #senders = [];
  #store;
  #display;
  #state;
  #kind;

  /** @param {Opening} opening */
  constructor({ store, display, state, kind, isCopied }) {
    this.#store = store;
    this.#display = display;
    this.#state = state;
    const { job, showing } = wanted(state);
    if (typed.source !== job.source || showing.title) {
      typed = { source: job.source, title: showing.title ?? "" };
    }
    const kinds = state.deck ? { ...kindNames(), deck: say("share.the-deck") } : kindNames();
    this.#kind = choice(say("share.the-link-opens"), kinds, kind, () => this.#copyLink());
    this.#title.value = typed.title;
    this.#title.oninput = () => {
      typed.title = this.#title.value;
      this.#refresh();
    };
    this.#title.addEventListener("keydown", ({ key }) => key === "Enter" && this.#copyLink());
    this.#link.onfocus = () => this.#link.select();
    for (const box of this.#boxes) {
      box.checked = state.hide.includes(box.value);
      box.onchange = () => this.#copyLink();
    }

    const properties = { id: "sharing", className: "menu sharing", popover: "auto" };
    this.element = make(
      "section",
      { ...properties, ariaLabel: say("share.sharing") },
      ...this.#parts(),
    );
    const link = this.#refresh();
    if (!link) return;
    // The link that was copied at once has no title but the one that it came with.
    if (typed.title !== (showing.title ?? "")) this.#copyLink();
    else this.#status.textContent = say(isCopied ? "share.link-copied" : "share.copy-link-by-hand");
  }

  #parts() {
    /** @type {typeof button} */
    const sender = (...rest) => {
      this.#senders.push(button(...rest));
      return this.#senders[this.#senders.length - 1];
    };
    const close = button(say("page.close"), () => this.element.hidePopover());
    const hiders = Object.values(controlNames()).map((name, index) =>
      make("label", { className: "switch" }, this.#boxes[index], name),
    );
    const [store, display, { deck }] = [this.#store, this.#display, this.#state];
    return [
      make("header", {}, make("h2", {}, say("share.share")), this.#status, close),
      this.#kind.element,
      this.#remark,
      make("label", { className: "row" }, say("share.title"), this.#title),
      row(
        this.#link,
        sender(say("share.copy-link"), () => this.#copyLink(), { className: "primary" }),
        ...("share" in navigator ? [sender(say("share.send"), () => this.#send())] : []),
      ),
      this.#problem,
      ...rowsNote(wanted(this.#state).job.settings.data),
      this.#warning,
      make(
        "div",
        { className: "forms" },
        button(say("share.save-clip"), () =>
          this.#leave(import("./save-clip.js"), (code) =>
            code.offerClip(store, display, this.#heading),
          ),
        ),
        button(say("share.save-figure"), () =>
          this.#leave(import("./save-figure.js"), (code) =>
            code.offerFigure(store, display, this.#heading),
          ),
        ),
        sender(say("share.qr-code"), () =>
          this.#leave(import("./qr.js"), (code) =>
            code.showCode(store, this.#link.value, this.#heading),
          ),
        ),
        button(say("share.add-to-deck"), () => this.#addSlide()),
        ...(deck ? [button(say("share.edit-deck"), () => editDeck(store))] : []),
      ),
      details(
        say("share.embed-page"),
        row(
          sender(say("share.copy-embed-code"), () => this.#copyFrame("embed")),
          this.#looper,
        ),
        this.#snippet,
      ),
      details(say("share.hide-controls-class"), ...hiders),
    ];
  }

  get #heading() {
    return tidy(this.#title.value) ?? "";
  }

  /** Throws if no link can hold it. @param {Kind} kind @param {string[]} [options] */
  #address(kind, options = []) {
    const hide = this.#boxes.filter(({ checked }) => checked).map(({ value }) => value);
    const fragment = fragmentFor(this.#state, kind, { title: this.#title.value, hide });
    return addressOf(location.href, fragment, options);
  }

  /** Shows the link that the choices give, or why there is none. */
  #refresh() {
    const kind = this.#kind.value;
    let [link, problem] = ["", ""];
    try {
      link = this.#address(kind);
    } catch (error) {
      problem = messageOf(error);
    }
    const local = link && localPart(link);
    this.#link.value = link;
    this.#status.textContent = "";
    // The page has said so already if the victim itself is too large.
    this.#problem.textContent = problem === this.#store.state.problem?.text ? "" : problem;
    this.#remark.textContent = say(`share.link-remark-${kind}`);
    this.#warning.textContent = local
      ? say(`share.link-names-${local.isFile ? "file" : "this-computer"}`, {
          hostname: local.hostname,
        })
      : "";
    this.#title.disabled = kind === "deck";
    this.#snippet.hidden = true;
    for (const sender of this.#senders) sender.disabled = !link;
    // A loop plays the attack, which would give a challenge away.
    this.#looper.disabled = !link || kind === "challenge";
    return link;
  }

  /** @param {string} text @param {"link" | "embed"} name @param {HTMLInputElement | HTMLTextAreaElement} field */
  async #copy(text, name, field) {
    try {
      await copy(Promise.resolve(text));
      this.#status.textContent = say(`share.${name}-copied`);
    } catch {
      this.#status.textContent = say(`share.copy-${name}-by-hand`);
      Object.assign(field, { value: text, hidden: false }).select();
    }
  }

  #copyLink() {
    const link = this.#refresh();
    if (link) this.#copy(link, "link", this.#link);
  }

  /** @param {keyof typeof FRAMES} form */
  #copyFrame(form) {
    const { options, height } = FRAMES[form];
    try {
      const src = this.#address(form === "loop" ? "start" : this.#kind.value, options);
      const attributes = { src, title: "Hard Label", width: "100%", height, allow: "fullscreen" };
      const frame = make("iframe", { ...attributes, frameBorder: "0" });
      this.#copy(frame.outerHTML, "embed", this.#snippet);
    } catch (error) {
      this.#problem.textContent = messageOf(error);
    }
  }

  async #send() {
    try {
      await navigator.share({ url: this.#link.value, title: this.#heading || "Hard Label" });
    } catch (error) {
      // That is the visitor closing the system's sheet.
      if (error instanceof DOMException && error.name === "AbortError") return;
      this.#problem.textContent = say("share.system-could-not-send");
    }
  }

  #addSlide() {
    try {
      addSlide(this.#store, this.#state, this.#title.value);
      typed.title = "";
      this.element.hidePopover();
    } catch (error) {
      this.#problem.textContent = messageOf(error);
    }
  }

  /** Makes way for a dialog. @template Code @param {Promise<Code>} code @param {(code: Code) => unknown} use */
  #leave(code, use) {
    const { complain } = this.#store.act;
    code.then(use, () => complain(say("page.sharing-lost"))).catch(complain);
  }
}

/** @param {Opening} opening */
export function openSheet(opening) {
  document.getElementById("sharing")?.remove();
  const { element } = new Sheet(opening);
  anchorMenu(element, "share");
  element.addEventListener("toggle", () => element.matches(":popover-open") || element.remove());
  element.querySelector(":checked")?.toggleAttribute("autofocus");
  byId("demo").append(element);
  openDialog(opening.store, element);
}
