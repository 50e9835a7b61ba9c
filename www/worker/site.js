/** Where a site keeps the WebAssembly. The build of the single file puts single.js in its place. */
/** @import { ModuleName } from "./modules.js" */

import { say } from "../text/say.js";
import files from "../wasm/files/hardlabel_bg.wasm?url";
import attacks from "../wasm/hardlabel_bg.wasm?url";

/** @param {ModuleName} name @returns {Promise<ArrayBuffer>} */
export async function bytesOf(name) {
  const response = await fetch({ attacks, files }[name]);
  if (!response.ok) throw new Error(say("page.server-answered", { status: response.status }));
  return response.arrayBuffer();
}
