/** The worker that trains a victim on a painting, and shows it as it learns. */

import { Training } from "../../wasm/hardlabel.js";
import { post, serve } from "../../worker/serve.js";

/** @param {NonNullable<import("../../state/state.js").Drawing["training"]>} lesson */
function train({ painting, activation }) {
  const training = new Training(painting, activation);
  for (let done = false; !done; ) {
    const snapshot = training.advance();
    post(snapshot);
    ({ done } = snapshot);
  }
}

serve(train);
