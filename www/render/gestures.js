/** @import { Camera, Orbit } from "../state/state.js" */
/** @import { Point } from "../types.js" */
/** @import { Surface } from "./surface.js" */

import { between, distance } from "../lib/geometry.js";
import { panned, zoomed } from "./camera.js";

/** @type {Record<string, Point | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/**
 * Pans and zooms by drag, pinch, keys, and the wheel with Ctrl. The plain wheel and an upright
 * swipe are left to scroll the page.
 * @param {Surface} surface
 * @param {(move: ((camera: Camera) => Camera) | undefined) => void} look No move resets the view.
 * @param {(orbit: Orbit) => void} turn Takes the place of panning while the view is tilted.
 * @param {(event: MouseEvent) => boolean} asks Whether one pointer asks the victim, and so moves nothing.
 */
export function bindGestures(surface, look, turn, asks) {
  const { canvas } = surface;
  /** @type {(dx: number, dy: number) => void} */
  const pan = (dx, dy) => {
    const { eye, camera } = surface;
    if (!eye) return look((camera) => panned(camera, dx, dy));
    // Several moves may come between two frames.
    surface.eye = eye.turned(dx / camera[2], dy / camera[2]);
    turn(surface.eye.orbit);
  };
  /** @type {(factor: number, fixed?: Point) => void} */
  const zoom = (factor, fixed) =>
    look((camera) => zoomed(camera, factor, surface.eye ? undefined : fixed));
  /** @type {Map<number, Point>} */
  const pointers = new Map();

  canvas.addEventListener("pointerdown", (event) => {
    if (event.defaultPrevented || event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, surface.pixelOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    if (!from) return;
    const to = surface.pixelOf(event);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, to);
    if (!other && !surface.eye && asks(event)) return;
    const perPixel = 1 / surface.scale / pointers.size;
    pan((from[0] - to[0]) * perPixel, (to[1] - from[1]) * perPixel);
    if (other && distance(from, other) > 0) {
      zoom(distance(to, other) / distance(from, other), surface.toWorld(between(to, other, 0.5)));
    }
  });
  canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("dblclick", (event) => asks(event) || look(undefined));
  canvas.addEventListener(
    "wheel",
    (event) => {
      // A pinch on a trackpad arrives as the wheel with Ctrl.
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      zoom(Math.exp(-pixels / 400), surface.pointOf(event));
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow) pan((arrow[0] * surface.camera[2]) / 5, (arrow[1] * surface.camera[2]) / 5);
    else if (event.key === "+" || event.key === "=") zoom(1.4);
    else if (event.key === "-") zoom(1 / 1.4);
    else if (event.key === "0") look(undefined);
    else return;
    event.preventDefault();
  });
}
