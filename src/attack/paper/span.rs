//! The pieces in the span of their normals, so that the search does not grow with the input width.

use nalgebra::{DMatrix, DVector};

use super::pieces::Signature;
use crate::attack::geometry::Point;
use crate::attack::measurements::Flat;
use crate::math::linalg;
use crate::network::Network;

pub(super) struct Span {
    /// Orthonormal rows.
    pub basis: DMatrix<f64>,
    pub flats: Vec<Flat>,
}

impl Span {
    /// None if the normals span fewer than `rank` dimensions.
    pub fn new(signature: &Signature, rank: usize) -> Option<Self> {
        // In units of their errors, so that the clearest normals set the basis.
        let pieces = signature.pieces.iter().map(|known| &known.piece);
        let normals: Vec<_> = pieces.map(|p| p.plane.normal.normalize() / p.error).collect();
        let (basis, _) = linalg::Span::pivoted(&normals, rank, |_| 4.0);
        let basis = (basis.len() == rank).then(|| basis.columns().transpose())?;
        let mut span = Self { basis, flats: Vec::new() };
        for known in &signature.pieces {
            let (normal, at) =
                (&span.basis * &known.piece.plane.normal, span.project(&known.piece.crossing.at));
            let normal = normal.try_normalize(0.0)?;
            let (offset, error) = (-normal.dot(&at), known.piece.error);
            span.flats.push(Flat { normal, offset, at, seen: known.seen, error });
        }
        Some(span)
    }

    pub fn project(&self, at: &Point) -> DVector<f64> {
        let mut sum = DVector::zeros(self.basis.nrows());
        at.entries().for_each(|(axis, value)| sum.axpy(value, &self.basis.column(axis), 1.0));
        sum
    }

    /// The same network, on the victim's own inputs.
    pub fn lift(&self, network: &Network) -> Network {
        network.on_slice(&DVector::zeros(self.basis.nrows()), &self.basis)
    }
}
