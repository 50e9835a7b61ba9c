/** A film as MP4, by the browser's own encoder. */
/** @import { Film } from "./reel.js" */

import {
  BufferTarget,
  EncodedPacket,
  EncodedVideoPacketSource,
  Mp4OutputFormat,
  Output,
} from "mediabunny";

/** H.264 first, since every slide program and feed takes it. Each level allows 1080p at 30 frames. */
const CODECS = /** @type {const} */ ([
  ["avc", "avc1.640028"],
  ["avc", "avc1.420028"],
  ["vp9", "vp09.00.40.08"],
  ["av1", "av01.0.08M.08"],
]);
const BITS_PER_PIXEL = 0.06;
const KEY_SECONDS = 4;
/** A frame of 1080p is 8 MB, so only so many wait for the encoder. */
const MOST_WAITING = 2;

/** Throws if the browser has none. @param {number} width @param {number} height @param {number} framerate */
async function findCodec(width, height, framerate) {
  const bitrate = Math.round(BITS_PER_PIXEL * width * height * framerate);
  for (const [name, codec] of "VideoEncoder" in window ? CODECS : []) {
    const config = { codec, width, height, framerate, bitrate };
    if ((await VideoEncoder.isConfigSupported(config)).supported) return { name, config };
  }
  const cause = isSecureContext ? "has no codec" : "gives a page without HTTPS no codec";
  throw new Error(`This browser ${cause} to write H.264, VP9 or AV1 video. Save a GIF instead.`);
}

/** @param {Film} film */
export async function encode({ frames, rate, context: { canvas }, draw, passed }) {
  const { name, config } = await findCodec(canvas.width, canvas.height, rate);
  const [source, target] = [new EncodedVideoPacketSource(name), new BufferTarget()];
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: "in-memory" }), target });
  output.addVideoTrack(source, { frameRate: rate });
  await output.start();

  let written = Promise.resolve();
  /** @type {Error | undefined} */
  let failure;
  let wake = () => {};
  const encoder = new VideoEncoder({
    output(chunk, details) {
      const packet = EncodedPacket.fromEncodedChunk(chunk);
      written = written.then(() => source.add(packet, details));
    },
    error({ message }) {
      failure = new Error(`The browser’s video encoder failed (${message}). Save a GIF instead.`);
      wake();
    },
  });
  encoder.ondequeue = () => wake();
  try {
    encoder.configure(config);
    for (let frame = 0; frame < frames; frame++) {
      await draw(frame);
      while (encoder.encodeQueueSize >= MOST_WAITING && !failure) {
        await new Promise((resolve) => {
          wake = () => resolve(undefined);
        });
      }
      if (failure) throw failure;
      const [timestamp, duration] = [(1e6 * frame) / rate, 1e6 / rate].map(Math.round);
      const picture = new VideoFrame(canvas, { timestamp, duration, alpha: "discard" });
      encoder.encode(picture, { keyFrame: frame % (KEY_SECONDS * rate) === 0 });
      picture.close();
      passed(frame);
    }
    await encoder.flush();
    await written;
    await output.finalize();
    return new Blob([/** @type {ArrayBuffer} */ (target.buffer)], { type: "video/mp4" });
  } finally {
    if (encoder.state !== "closed") encoder.close();
  }
}
