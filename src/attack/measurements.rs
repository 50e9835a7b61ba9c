//! What the paper's search solves from. An event carries it to the worksheet, which solves other
//! guesses from it.

use nalgebra::DVector;
use serde::{Deserialize, Serialize};

use crate::network::Label;

/// All that a search has to go on, in the span of the pieces' normals.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Measurements {
    /// The layers that are solved, and how many layers follow them from one of one neuron on.
    pub hidden: Vec<usize>,
    pub padding: usize,
    pub flats: Vec<Flat>,
    pub labelled: Vec<(Vec<f64>, Label)>,
    pub tolerance: f64,
}

/// A piece in the span's coordinates, scaled to a unit normal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Flat {
    #[serde(with = "list")]
    pub normal: DVector<f64>,
    pub offset: f64,
    /// A boundary point on it.
    #[serde(with = "list")]
    pub at: DVector<f64>,
    pub seen: usize,
    /// A bound on the error of the normal's coordinates.
    pub error: f64,
}

/// A vector as a list of numbers.
mod list {
    use nalgebra::DVector;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(vector: &DVector<f64>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(vector)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<DVector<f64>, D::Error> {
        Vec::deserialize(from).map(DVector::from_vec)
    }
}
