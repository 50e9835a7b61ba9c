/** site.js for the single file, which holds each module gzipped and in base 64. */

/** @param {import("./modules.js").ModuleName} name */
export function bytesOf(name) {
  const text = atob(document.getElementById(`wasm-${name}`)?.textContent ?? "");
  const packed = new Blob([Uint8Array.from(text, (character) => character.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
