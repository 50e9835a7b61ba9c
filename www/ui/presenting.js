/** In the More menu: full screen, embedding, and panels as pictures. */
/** @import { Store } from "../state/store.js" */

import { readPalette } from "../views/palette.js";
import { anchorMenu, byId, download, make, setText } from "./dom.js";
import { copy, linkOf } from "./share.js";

/** On a full screen, the demo is magnified until it has about this much room left. */
const ROOM = { width: 1100, height: 620 };

const root = document.documentElement;

/** @param {Store} store @param {Promise<void>} core Has started. */
export function bindPresenting(store, core) {
  const menu = byId("more");
  anchorMenu(menu, "open-more");
  bindFullScreen(menu);

  const snippet = byId("snippet", HTMLTextAreaElement);
  menu.addEventListener("toggle", () => {
    snippet.hidden = true;
  });
  byId("embed").onclick = async () => {
    const code = linkOf(store, core).then(embedding);
    const [made, copied] = await Promise.allSettled([code, copy(code)]);
    if (made.status === "fulfilled" && copied.status === "rejected") {
      Object.assign(snippet, { value: made.value, hidden: false }).focus();
      return snippet.select();
    }
    menu.hidePopover();
    if (made.status === "rejected") store.act.complain(made.reason, ["save"]);
    else store.act.notify("Embed code copied. It shows this victim at this very moment.");
  };
  const whole = byId("whole", HTMLAnchorElement);
  whole.onfocus = whole.onpointerdown = () => {
    whole.href = location.pathname + location.hash;
  };

  for (const panel of ["victim", "attacker", "recovered"]) {
    byId(`save-${panel}`).onclick = () => {
      menu.hidePopover();
      savePanel(panel);
    };
  }
}

/** With `?embed` in the address, the page is the demo alone. */
export function applyEmbedding() {
  root.classList.toggle("embedded", new URLSearchParams(location.search).has("embed"));
}

/** @param {string} link */
function embedding(link) {
  const address = Object.assign(new URL(link), { search: "embed" });
  const attributes = { src: address.href, title: "Hard Label", width: "100%", height: "640" };
  return make("iframe", { ...attributes, allow: "fullscreen" }).outerHTML;
}

/** @param {HTMLElement} menu */
function bindFullScreen(menu) {
  const magnify = () => {
    const zoom = Math.max(1, Math.min(innerWidth / ROOM.width, innerHeight / ROOM.height));
    root.style.setProperty("--zoom", String(root.matches(".presenting") ? zoom : 1));
  };
  /** @param {boolean} isOn */
  const present = (isOn) => {
    root.classList.toggle("presenting", isOn);
    setText(byId("present"), isOn ? "Leave full screen" : "Full screen");
    magnify();
    // Where a browser has no full screen or refuses it, the demo still fills the window.
    if (isOn) root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  };
  byId("present").onclick = () => {
    menu.hidePopover();
    present(!root.matches(".presenting"));
    // Otherwise Space would press the menu's button.
    byId("demo").focus();
  };
  addEventListener("resize", magnify);
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement) present(false);
  });
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && !document.querySelector(":popover-open")) present(false);
  });
}

/** The canvas is transparent, so the picture gets the panel's colour behind it. @param {string} id */
function savePanel(id) {
  const source = byId(id, HTMLCanvasElement);
  const picture = make("canvas", { width: source.width, height: source.height });
  const context = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  context.fillStyle = readPalette(source)("panel");
  context.fillRect(0, 0, picture.width, picture.height);
  context.drawImage(source, 0, 0);
  picture.toBlob((file) => file && download(`hardlabel-${id}.png`, file));
}
