import { Eye } from "./eye.js";
import { paintLandscape } from "./landscape.js";
import { paintSpace } from "./space.js";

/** An eye that paints. @param {import("./eye.js").Look} look */
export const eyeFor = (look) =>
  new Eye({ ...look, painter: look.kind === "space" ? paintSpace : paintLandscape });
