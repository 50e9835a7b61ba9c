/** The worker that trains a victim on a painting, and shows it as it learns. */

import { Training } from "../../wasm/hardlabel.js";
import { post, serve } from "../../worker/serve.js";

/** @param {Uint8Array} painting */
function train(painting) {
  const training = new Training(painting);
  for (let done = false; !done; ) {
    const snapshot = training.advance();
    post(snapshot);
    ({ done } = snapshot);
  }
}

serve(train);
