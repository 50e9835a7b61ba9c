/** Model files in and out. The page fetches this when a file is first given or asked for. */

import "./files.css";
import "./text.js";

export { loadFiles } from "./load.js";
export { offerFiles, saveVictim } from "./save.js";
