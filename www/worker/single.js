/** site.js for the single file, which holds each module, and the page's script, gzipped and in base 64. */

/** The build copies its text to unpack the script, so it may use no import. @param {import("./modules.js").ModuleName} name */
export function bytesOf(name) {
  const text = atob(document.getElementById(`packed-${name}`)?.textContent ?? "");
  const packed = new Blob([Uint8Array.from(text, (character) => character.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
