/** A film as MP4. Mediabunny drives the browser's encoder, and knows where each one fails. */
/** @import { Film } from "./reel.js" */

import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
} from "mediabunny";
import { messageOf } from "../../text/errors.js";
import { say } from "./text.js";

/** H.264 first, since every slide program and feed takes it. @type {import("mediabunny").VideoCodec[]} */
const CODECS = ["avc", "vp9", "av1"];
const BITS_PER_PIXEL = 0.06;
const KEY_SECONDS = 4;

/** @param {unknown} error @returns {never} */
function blameEncoder(error) {
  throw new Error(say("share.browser-video-encoder-failed", { cause: messageOf(error) }));
}

/** @param {Film} film */
export async function encode({ frames, rate, context: { canvas }, draw, passed }) {
  const { width, height } = canvas;
  const quality = new Quality({ bitrate: Math.round(BITS_PER_PIXEL * width * height * rate) });
  const codec = await getFirstEncodableVideoCodec(CODECS, {
    width,
    height,
    quality,
    frameRate: rate,
  });
  if (!codec) {
    throw new Error(say(isSecureContext ? "share.no-codec" : "share.no-codec-without-https"));
  }
  const source = new CanvasSource(canvas, { codec, quality, keyFrameInterval: KEY_SECONDS });
  const target = new BufferTarget();
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: "in-memory" }), target });
  output.addVideoTrack(source, { frameRate: rate });
  await output.start();
  try {
    for (let frame = 0; frame < frames; frame++) {
      await draw(frame);
      await source.add(frame / rate, 1 / rate).catch(blameEncoder);
      passed(frame);
    }
    await output.finalize().catch(blameEncoder);
    return new Blob([/** @type {ArrayBuffer} */ (target.buffer)], { type: "video/mp4" });
  } finally {
    if (output.state === "started") await output.cancel();
  }
}
