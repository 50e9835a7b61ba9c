/** The More menu, and its full screen. */

import { anchorMenu, byId, setText } from "../lib/dom.js";
import { say } from "../text/say.js";

/** On a full screen, the demo is magnified until it has about this much room left. */
const ROOM = { width: 1100, height: 620 };

const root = document.documentElement;

export function bindPresenting() {
  const menu = byId("more");
  anchorMenu(menu, "open-more");
  const magnify = () => {
    const zoom = Math.max(1, Math.min(innerWidth / ROOM.width, innerHeight / ROOM.height));
    root.style.setProperty("--zoom", String(root.matches(".presenting") ? zoom : 1));
  };
  /** @param {boolean} isOn */
  const present = (isOn) => {
    root.classList.toggle("presenting", isOn);
    setText(byId("present"), say(isOn ? "page.leave-full-screen" : "page.full-screen"));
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
