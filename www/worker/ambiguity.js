/** Works out what labels leave open of a network. It takes up to a second, so it has a worker. */

import { ambiguity } from "../wasm/hardlabel.js";
import { post, serve } from "./serve.js";

serve((/** @type {import("../types.js").Network} */ network) => post(ambiguity(network)));
