/** @import { MarkOf } from "../../story/scene.js" */
/** @import { Surface } from "../surface.js" */
/** @import { Cards } from "./cards.js" */

import { drawBins } from "./bins.js";
import { drawFold } from "./fold.js";
import { drawImages, drawInputs, drawLandmarks } from "./images.js";
import { drawAnswers, drawPairs, drawVectors } from "./tables.js";

/** @type {{ [Kind in keyof Cards]: (surface: Surface, mark: MarkOf<Kind>) => void }} */
export const PAINTERS = {
  answers: drawAnswers,
  bins: drawBins,
  fold: drawFold,
  images: drawImages,
  inputs: drawInputs,
  landmarks: drawLandmarks,
  pairs: drawPairs,
  vectors: drawVectors,
};
