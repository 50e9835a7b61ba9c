//! The browser edge: plain JavaScript objects in and out, and every error thrown as an `Error`.
//!
//! Whatever crosses derives `Tsify`, which writes its TypeScript type into the bindings.

#![allow(private_interfaces, reason = "exports must be `pub`, though this module is private")]

#[cfg(not(files_module))]
mod challenge;
#[cfg(not(files_module))]
mod copy;
#[cfg(not(files_module))]
mod defend;
#[cfg(feature = "readers")]
mod files;
#[cfg(not(files_module))]
mod link;
#[cfg(not(files_module))]
mod model;
#[cfg(not(files_module))]
mod page;
#[cfg(not(files_module))]
mod run;
#[cfg(not(files_module))]
mod solid;
#[cfg(not(files_module))]
mod touch;
#[cfg(not(files_module))]
mod train;
#[cfg(not(files_module))]
mod worksheet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[cfg(not(files_module))]
use crate::network::{Activation, Shape};

/// Aliases, and the types that serialise themselves. Events reach the page on a plane.
#[wasm_bindgen(typescript_custom_section)]
const ALIASES: &str = "
export type Message = { key: string; values?: Record<string, MessageValue | MessageValue[] | undefined> };
type MessageValue = number | string | Message;
export type Label = number;
export type Defences = { float32?: boolean; clamp?: number; budget?: number; grid?: number; noise?: number; wobble?: number; refuse?: number; watchdog?: number };
export type Vertex = [number, number];
export type Point = Vertex;
export type Segment = [Vertex, Vertex];
export type Cell = { polygon: Vertex[]; label: Label };
export type Plane = [number, number, number];
export type Window = [number, number, number, number];
";

/// A panic would reach JavaScript as "unreachable", so its text is thrown instead.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        let message = format!("Hard Label hit a bug and {panic}");
        web_sys::console::error_1(&message.as_str().into());
        wasm_bindgen::throw_str(&message);
    }));
}

fn to_js<T: Serialize + Tsify>(value: &T) -> Result<Ts<T>, JsValue> {
    plain(value).map(Ts::new_unchecked)
}

/// For a list, whose type a signature must state.
fn plain(value: &impl Serialize) -> Result<JsValue, JsValue> {
    // Flattened fields are serialised as a map.
    Ok(value.serialize(&Serializer::new().serialize_maps_as_objects(true))?)
}

/// The shape in a text such as `2-4-1`, with ReLU unless it is given another activation.
#[cfg(not(files_module))]
fn shape_of(text: &str, activation: Option<Ts<Activation>>) -> Result<Shape, JsValue> {
    let shape: Shape = text.parse().map_err(JsError::from)?;
    Ok(shape.with_activation(activation.map(from_js).transpose()?.unwrap_or_default()))
}

fn from_js<T: DeserializeOwned + Tsify>(value: Ts<T>) -> Result<T, JsValue> {
    Ok(serde_wasm_bindgen::from_value(value.into())?)
}
