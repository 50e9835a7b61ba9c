//! A hidden victim, on the plane where it is asked.

use serde::{Deserialize, Serialize};

use crate::math::polygon::{Vertex, Window};
use crate::network::{Label, Network};

/// A network of two inputs, and the square in which it may be asked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Board {
    pub victim: Network,
    pub window: Window,
}

impl Board {
    pub fn width(&self) -> f64 {
        self.window[2] - self.window[0]
    }

    pub fn holds(&self, at: Vertex) -> bool {
        (0..2).all(|axis| (self.window[axis]..=self.window[axis + 2]).contains(&at[axis]))
    }

    pub fn label(&self, at: Vertex) -> Label {
        self.victim.label(&at)
    }
}
