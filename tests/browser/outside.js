// Programs that read what the page saves, and share no code with it.

import { execFileSync, spawnSync } from "node:child_process";
import { test } from "@playwright/test";

/** Skips a test on a machine without these programs, unless it is CI's. */
export function needs(...programs) {
  const missing = programs.filter((name) => spawnSync(name, ["--help"]).error);
  test.skip(missing.length > 0 && !process.env.CI, `Not installed: ${missing}.`);
}

const output = (program, words, input) =>
  execFileSync(program, words, { input, maxBuffer: 1e8, stdio: "pipe" });

/** What a file holds, with every frame decoded. */
export function probe(file) {
  const entries = "stream=codec_name,width,height,nb_read_frames:format=duration";
  const words = ["-v", "error", "-count_frames", "-show_entries", entries, "-of", "json", file];
  const { streams, format } = JSON.parse(output("ffprobe", words));
  const [{ codec_name: codec, width, height, nb_read_frames: frames }] = streams;
  return { codec, width, height, frames: Number(frames), seconds: Number(format.duration) };
}

/** The RGBA bytes of the first picture that ffmpeg's filters let through. `source` is a path or a PNG. */
export function pixels(source, filters = "null") {
  const [path, input] = typeof source === "string" ? [source] : ["-", source];
  const raw = ["-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "rgba", "-"];
  return output("ffmpeg", ["-v", "error", "-i", path, "-vf", filters, ...raw], input);
}

export const renderSvg = (file, width) => output("rsvg-convert", ["--width", `${width}`, file]);

/** The share of pixels in which some colour differs by more than `slack` of 255. */
export function difference(a, b, slack = 24) {
  if (!a.length || a.length !== b.length) throw new Error(`${a.length} and ${b.length} bytes`);
  let count = 0;
  for (let at = 0; at < a.length; at += 4) {
    count += [0, 1, 2].some((colour) => Math.abs(a[at + colour] - b[at + colour]) > slack);
  }
  return count / (a.length / 4);
}
