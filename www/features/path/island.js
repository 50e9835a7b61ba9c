/** @import { Box, Network } from "../../types.js" */

/** The victim of three chapters: a plateau, folded down into the sea by three neurons. @type {Network} */
export const ISLAND = {
  layers: [
    {
      weight: [
        [0.95, 0.3],
        [-0.75, 0.65],
        [-0.15, -1],
      ],
      bias: [-0.95, -0.85, -0.85],
    },
    { weight: [[-1, -1.1, -1.2]], bias: [1.1] },
  ],
};

/** @type {Box} */
export const AROUND = [-3.2, -3.2, 3.2, 3.2];
