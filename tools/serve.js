#!/usr/bin/env node
// The npm package's command: serves the built page on loopback. It needs nothing but Node.

import { existsSync, readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, sep } from "node:path";
import { parseArgs } from "node:util";
import { fail, root } from "./run.js";

const USAGE =
  "Usage: hardlabel-page [--port N]\nThe port is 4173 unless given; 0 picks a free one.";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

function readPort() {
  const { values } = parseArgs({
    options: { port: { type: "string", default: "4173" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  if (/^\d+$/.test(values.port) && Number(values.port) <= 65535) return Number(values.port);
  throw new Error(`"${values.port}" is not a port from 0 to 65535.`);
}

let port;
try {
  port = readPort();
} catch (error) {
  fail(`${error instanceof Error ? error.message : error}\n${USAGE}`);
}

const folder = join(root, "dist");
if (!existsSync(join(folder, "index.html"))) fail("The page is not built: run `npm run build`.");

// A request only picks from this list, so no path of its own reaches the disk.
const files = new Map([["/", join(folder, "index.html")]]);
for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
  const file = join(folder, name);
  if (statSync(file).isFile()) files.set(`/${encodeURI(name.replaceAll(sep, "/"))}`, file);
}

const server = createServer(async ({ method, url = "" }, response) => {
  if (method !== "GET" && method !== "HEAD") {
    return response.writeHead(405, { allow: "GET, HEAD" }).end();
  }
  const file = files.get(url.split("?")[0]);
  const body = file && (await readFile(file).catch(() => undefined));
  if (!body) return response.writeHead(404, { "content-type": "text/plain" }).end("Not found\n");
  const type = TYPES[extname(file)] ?? "application/octet-stream";
  response.writeHead(200, { "content-type": type, "x-content-type-options": "nosniff" }).end(body);
});
server.on("error", ({ message }) => fail(`Cannot serve (${message}). Try another --port.`));
server.listen(port, "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Hard Label is at http://127.0.0.1:${port}/ (Ctrl+C stops it)`);
});
