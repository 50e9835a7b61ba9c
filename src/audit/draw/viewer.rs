//! Follows a run, and brings each event to the plane on which that part of the run is drawn.
//!
//! While the walk works in a slice, its networks take the slice's coordinates. If the victim's
//! picture shows the whole network, those map to the picture's exactly. Otherwise the picture
//! moves to a plane inside the slice, where all that the walk finds can be seen.

use std::borrow::Cow;

use nalgebra::DMatrix;
use serde::Serialize;

use super::clamp::Clamped;
use super::gallery::{Gallery, Twins};
use super::picture::{Drawn, Kind, Picture, restrict};
use crate::attack::event::{Event, Step};
use crate::linalg::Span;
use crate::network::Network;

/// What the page needs beside an event.
#[derive(Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Aside {
    /// With a slice: the plane of the events that follow, if it is not the victim's own picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Drawn>,
    /// With a slice: whether the picture swaps its left and right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mirrored: Option<bool>,
    /// Under a clamp: the box on that plane, or with the first event, on the victim's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clamped: Option<Clamped>,
    /// With lifted weights, and in their place: the next pixels of the gallery.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixels: Option<Vec<i8>>,
}

struct Within {
    picture: Picture,
    /// From the picture's coordinates to the slice's.
    entry: DMatrix<f64>,
    /// The victim in the slice's coordinates.
    victim: Network,
}

pub(crate) struct Viewer<'a> {
    victim: &'a Network,
    /// The victim in the coordinates of the events.
    standard: Cow<'a, Network>,
    pub picture: Picture,
    pub gallery: Option<Gallery>,
    within: Option<Within>,
    twins: Twins,
    /// The bound of the victim's clamp, if it has one.
    pub clamp: Option<f64>,
}

impl<'a> Viewer<'a> {
    /// For a run in the range of `picture`, which is of this victim.
    pub fn new(victim: &'a Network, picture: Picture) -> Self {
        let standard = picture.standard(victim);
        let gallery = Gallery::of(&standard.layers[0]);
        Self { victim, standard, picture, gallery, within: None, twins: Twins::new(), clamp: None }
    }

    /// The clamp's box on the victim's own picture.
    pub fn clamped(&self) -> Option<Clamped> {
        self.clamp.map(|bound| self.picture.clamped(self.victim, &self.picture.basis, bound))
    }

    /// The first layer of the run's result, in the victim's gallery.
    pub fn pixels(&self, found: &Network) -> Option<Vec<i8>> {
        let found = self.picture.standard(found);
        Some(self.gallery.as_ref()?.recovered(&self.standard.layers[0], &found.layers[0]))
    }

    pub fn show(&mut self, event: &mut Event) -> Aside {
        match (&mut *event, &self.gallery, &self.within) {
            (Event::Step { step: Step::Slice }, ..) => self.within = None,
            (Event::Slice { axes, basis }, ..) => return self.enter(axes, basis),
            (Event::Fitted { network, .. }, Some(gallery), Some(within)) => {
                self.twins = gallery.twins(&within.victim.layers[0], &network.layers[0]);
            }
            (Event::Lifted { from, count, weights, .. }, Some(gallery), _) => {
                let weights = std::mem::take(weights);
                let columns = DMatrix::from_vec(weights.len() / *count, *count, weights);
                let pixels = Some(gallery.columns(*from, &columns, &self.twins));
                return Aside { pixels, ..Aside::default() };
            }
            _ => {}
        }
        // Verification ranges over all inputs.
        match self.within.as_ref().filter(|_| !matches!(event, Event::Verified { .. })) {
            Some(Within { picture, entry, .. }) => {
                picture.project_with(event, &|network| restrict(network, entry));
            }
            None => self.picture.project(event),
        }
        Aside::default()
    }

    fn enter(&mut self, axes: &[u32], rows: &[Vec<f64>]) -> Aside {
        let first = &self.standard.layers[0];
        let (inputs, dimensions) = (first.inputs(), rows[0].len());
        let basis = DMatrix::from_fn(rows.len(), dimensions, |row, column| rows[row][column]);
        let axes: Vec<usize> = axes.iter().map(|&axis| axis as usize).collect();
        let mut victim = Network::clone(&self.standard);
        victim.layers[0].weight = first.weight.select_columns(&axes) * &basis;

        let exit = self.picture.basis.select_rows(&axes).tr_mul(&basis);
        let is_whole =
            self.picture.kind == Kind::Rows && Span::of_rows(&first.weight, 3).len() == dimensions;
        if let Some(entry) = is_whole.then(|| invert(&exit)).flatten() {
            let mirrored =
                dimensions == 2 && exit[(0, 0)] * exit[(1, 1)] < exit[(0, 1)] * exit[(1, 0)];
            self.within = Some(Within { picture: self.picture.clone(), entry, victim });
            return Aside { mirrored: Some(mirrored), ..Aside::default() };
        }

        let mut picture = Picture::of(&victim);
        let (network, entry) = (picture.network(&victim), picture.basis.clone());
        let on_axes = &basis * &entry / basis.column(0).norm_squared();
        picture.basis = DMatrix::zeros(inputs, 2);
        for (row, &axis) in axes.iter().enumerate() {
            picture.basis.set_row(axis, &on_axes.row(row));
        }
        let stretch = basis.column(0).norm_squared();
        let clamp = |bound| self.picture.clamped(self.victim, &(&picture.basis * stretch), bound);
        let clamped = self.clamp.map(clamp);
        picture.kind = Kind::Slice;
        picture.description = format!(
            "A plane in the attacker’s slice, on {} of the {inputs} inputs: queries off it are \
             drawn as their shadows, which may fall on the other label.",
            axes.len()
        );
        self.within = Some(Within { picture: picture.clone(), entry, victim });
        Aside { picture: Some(Drawn { network, picture }), clamped, ..Aside::default() }
    }
}

/// Undoes a map from one or two coordinates to the picture's. With one, height means nothing.
fn invert(map: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let inverse = match *map.as_slice() {
        [a, _] => DMatrix::from_vec(1, 2, vec![1.0 / a, 0.0]),
        [a, c, b, d] => DMatrix::from_vec(2, 2, vec![d, -c, -b, a]) / (a * d - b * c),
        _ => return None,
    };
    inverse.iter().all(|entry| entry.is_finite()).then_some(inverse)
}
