/** @import { Message } from "./say.js" */

import { textOf } from "./say.js";

/** What was thrown, in words. Rust and the workers throw messages. @param {unknown} error */
export function messageOf(error) {
  if (error instanceof Object && "key" in error) return textOf(/** @type {Message} */ (error));
  const text = error instanceof Error ? error.message : String(error);
  // An error of Rust's is text, so it holds its message as JSON.
  return text.startsWith('{"key":') ? textOf(JSON.parse(text)) : text;
}
