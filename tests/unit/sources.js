import { readdirSync, readFileSync } from "node:fs";

const WWW = new URL("../../www/", import.meta.url);

/** The page's scripts, each as its path within www/ and its code. */
export const SOURCES = readdirSync(WWW, { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".js") && !path.startsWith("wasm/"))
  .map((path) => [path, readFileSync(new URL(path, WWW), "utf8")]);
