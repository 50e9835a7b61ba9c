/** Model files in and out. The page fetches this when a file is first given or asked for. */

import "./files.css";

export { loadFiles } from "./load.js";
export { offerFiles, saveVictim } from "./save.js";
