//! What a visitor's own pointer asks of a two-input victim.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::attack::event::Search;
use crate::attack::geometry::Point;
use crate::network::{Label, Network};
use crate::oracle::Defences;
use crate::oracle::victim::Victim;
use crate::oracle::{Oracle, Query};
use crate::text::say;

/// Enough to need the magnifier, and few enough to follow.
const HALVINGS: usize = 14;

/// The inside of a network at one input.
#[derive(Serialize, Tsify)]
pub struct Inside {
    /// Whether each hidden neuron is on, layer after layer.
    pattern: Vec<bool>,
    /// What each of them passes on.
    outputs: Vec<f64>,
    scores: Vec<f64>,
    label: Label,
}

fn flat(network: Ts<Network>) -> Result<Network, JsValue> {
    let network = from_js(network)?;
    match network.shape().inputs() {
        2 => Ok(network),
        _ => Err(JsError::from(say!("core.two-inputs")).into()),
    }
}

/// Which neurons are on at a point, and the outputs there.
#[wasm_bindgen]
pub fn inside(network: Ts<Network>, x: f64, y: f64) -> Result<Ts<Inside>, JsValue> {
    let network = flat(network)?;
    let (pattern, scores) =
        (network.pattern(&vec![x, y].into()).concat(), network.outputs(&[x, y]));
    let sums = network.preactivations(&vec![x, y].into());
    let hidden = network.layers.iter().zip(&sums).take(network.layers.len() - 1);
    let outputs =
        hidden.flat_map(|(layer, sums)| layer.activate(sums).as_slice().to_vec()).collect();
    to_js(&Inside { pattern, outputs, scores, label: network.label(&[x, y]) })
}

/// Asks at `x, y`, and if `dx, dy` is not zero at that far from there too. Where the two answers
/// differ, it halves the gap between them.
#[wasm_bindgen]
pub fn question(
    network: Ts<Network>,
    #[wasm_bindgen(unchecked_param_type = "Defences")] defences: JsValue,
    x: f64,
    y: f64,
    dx: f64,
    dy: f64,
) -> Result<Ts<Search>, JsValue> {
    let network = flat(network)?;
    // A visitor's few questions have a label each, whatever guards the victim from the attack.
    let defences = serde_wasm_bindgen::from_value::<Defences>(defences)?.of_the_model();
    let mut victim = Victim::defended(&network, defences).map_err(JsError::from)?;
    let mut probes = Vec::new();
    let mut ask = |t: f64| {
        let label = victim.label(Query::new(&[0, 1], &[x + t * dx, y + t * dy]));
        probes.push((t, label));
        label
    };
    let first = ask(0.0);
    if (dx != 0.0 || dy != 0.0) && ask(1.0) != first {
        let (mut near, mut far) = (0.0, 1.0);
        for _ in 0..HALVINGS {
            let middle = (near + far) / 2.0;
            *if ask(middle) == first { &mut near } else { &mut far } = middle;
        }
    }
    let [start, direction] = [[x, y], [dx, dy]].map(|pair| Point::dense(pair.to_vec().into()));
    to_js(&Search { start, direction, probes })
}
