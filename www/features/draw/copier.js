/** The worker that attacks each version of a victim in Draw, as far as the first copy. */
/** @import { Network, Settings } from "../../types.js" */

import { Model } from "../../wasm/hardlabel.js";
import { post, serve } from "../../worker/serve.js";

/** @param {{ network: Network, settings: Settings }} task */
function copy({ network, settings }) {
  const model = Model.fromLayers(network);
  post(model.copy(settings));
  model.free();
}

serve(copy);
