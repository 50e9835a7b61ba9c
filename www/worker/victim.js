/** @import { Settings, Source, Victim } from "../types.js" */

import { Model } from "../wasm/hardlabel.js";

/** Beyond this many weights a victim stays in the worker: no link or editor could hold it. */
const MOST_WEIGHTS = 20_000;

/** What the page needs to show a victim. @param {Model} model @param {Settings} settings @returns {Victim} */
export function victimIn(model, settings) {
  const [shape, { picture, gallery, solid, solidAxes }] = [model.shape(), model.portrait(settings)];
  const weights = shape.slice(1).reduce((sum, width, layer) => sum + width * shape[layer], 0);
  return {
    shape,
    network: weights <= MOST_WEIGHTS ? model.layers() : undefined,
    gallery: gallery && { ...gallery, pixels: Int8Array.from(gallery.pixels) },
    picture,
    solid,
    solidAxes,
    diagnosis: model.diagnose(),
  };
}

/** @param {Source} source @param {Uint8Array} [bytes] The file of an example. */
export function modelOf(source, bytes) {
  if ("layers" in source) return Model.fromLayers(source);
  if ("file" in source) return Model.read(source.file.bytes, source.file.name);
  if ("example" in source) return Model.read(bytes ?? new Uint8Array(), source.example);
  const { shape, seed, conditions, activation } = source.random;
  return Model.random(shape, seed, conditions, activation);
}
