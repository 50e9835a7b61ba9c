//! The oracle that holds a network.

use super::{Defences, DefencesError, Oracle, Query};
use crate::network::{Forward, Label, Network};

/// Answers each query with the label of a network's forward pass.
pub struct Victim<'a>(Forward<'a>);

impl<'a> Victim<'a> {
    /// An oracle for the true f64 forward pass of `network`.
    pub fn new(network: &'a Network) -> Self {
        Self(Forward::new(network))
    }

    /// An oracle for `network` behind `defences`.
    pub fn defended(
        network: &'a Network,
        defences: Defences,
    ) -> Result<Box<dyn Oracle + 'a>, DefencesError> {
        let bare: Box<dyn Oracle> = Box::new(Self::new(network));
        defences.iter().rev().try_fold(bare, |inner, defence| defence.wrap(inner, network))
    }
}

impl Oracle for Victim<'_> {
    fn label(&mut self, query: Query<'_>) -> Label {
        self.0.label(query.entries())
    }
}
