//! Follows a run, and brings each event to a plane on which it truly lies.
//!
//! Where the victim's own picture shows the whole network, that is the plane. Otherwise the first
//! walks and searches each get the plane in which they happened. A point that lies in no such plane
//! loses its coordinates, so that no answer can be drawn on another label.

use std::borrow::Cow;

use nalgebra::DMatrix;
use serde::Serialize;

use super::clamp::Clamped;
use super::gallery::{Gallery, Twins};
use super::layers::{Layers, Straightened, for_lines};
use super::picture::{Drawn, Picture, drawn};
use super::within::Within;
use crate::attack::event::{Bin, Event, Search, Step};
use crate::math::polygon::Vertex;
use crate::network::Network;
use crate::network::plane::Kind;

/// Planes carry the victim's later layers, so they stop once they have held this many weights.
const MOST_WEIGHTS: usize = 3_000_000;
/// Cutting so many weights of the first layer costs as much as carrying one.
const CUT_PER_WEIGHT: usize = 50;
/// Of one step's rays or slopes, so many get a plane.
const MOST_SEARCHES: usize = 4;
/// The one slope of a lift that gets a plane is the first that is at least this steep.
const LEAST_SLOPE: f64 = 0.05;

/// What the page needs beside an event.
#[derive(Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Annotations {
    /// With a ray or a slope: its plane. With a slice or a sheet: that of the events that follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Drawn>,
    /// With a slice: whether the picture swaps its left and right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mirrored: Option<bool>,
    /// With the first event under a clamp: the box on the victim's own picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clamped: Option<Clamped>,
    /// With lifted weights, and in their place: the next pixels of the gallery.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixels: Option<Vec<i8>>,
    /// With a ray among more than two inputs: `[input, start, direction]` for those that it sets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Vec<(u32, f64, f64)>>,
    /// With neurons.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<Sorting>,
}

/// How a report of the ridges is shown.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Sorting {
    /// Which of the slice's sheets the networks are cut on: the one with the most corners.
    pub sheet: Option<usize>,
    /// For each bin, its neuron's number in the victim, or 0 if it has none.
    pub numbers: Vec<Vec<usize>>,
    /// The layer that the walk is mainly at, from 0.
    pub layer: usize,
    /// Each later layer comes here once.
    pub straightened: Vec<Straightened>,
}

/// The attack's work in one slice.
struct Stay {
    within: Within,
    /// The plane that is drawn, and of those before it the one with the most corners.
    stage: Option<Stage>,
    best: Option<Stage>,
    stages: usize,
    straightened: Vec<usize>,
}

/// The plane of a walk, or a slice that is a plane itself.
struct Stage {
    index: usize,
    picture: Picture,
    corners: usize,
}

impl Stay {
    fn leave_stage(&mut self) {
        let both = self.stage.take().into_iter().chain(self.best.take());
        self.best = both.max_by_key(|stage| stage.corners);
    }
}

pub(crate) struct Viewer<'a> {
    victim: &'a Network,
    /// The victim in the coordinates of the events.
    standard: Cow<'a, Network>,
    pub picture: Picture,
    pub gallery: Option<Gallery>,
    /// The bound of the victim's clamp, if it has one.
    pub clamp: Option<f64>,
    stay: Option<Stay>,
    is_lifting: bool,
    /// How many of this step's searches have a plane.
    searches: usize,
    weights: usize,
    twins: Twins,
    /// By piece: where the victim's own picture shows it.
    pieces: Vec<Option<Vertex>>,
}

impl<'a> Viewer<'a> {
    /// For a run in the range of `picture`, which is of this victim.
    pub fn new(victim: &'a Network, picture: Picture) -> Self {
        let standard = picture.standard(victim);
        let gallery = Gallery::of(&standard.layers[0]);
        let (clamp, stay, is_lifting, searches, weights, twins, pieces) = Default::default();
        Self {
            victim,
            standard,
            picture,
            gallery,
            clamp,
            stay,
            is_lifting,
            searches,
            weights,
            twins,
            pieces,
        }
    }

    /// The clamp's box on the victim's own picture.
    pub fn clamped(&self) -> Option<Clamped> {
        self.clamp.map(|bound| self.picture.clamped(self.victim, bound))
    }

    /// The first layer of the run's result, in the victim's gallery.
    pub fn pixels(&self, found: &Network) -> Option<Vec<i8>> {
        let found = self.picture.standard(found);
        Some(self.gallery.as_ref()?.recovered(&self.standard.layers[0], &found.layers[0]))
    }

    pub fn show(&mut self, event: &mut Event) -> Annotations {
        let mut notes = self.follow(event);
        let pane = self.pane(event);
        if let Some(pane) = &pane {
            (notes.picture, self.searches) = (Some(self.draw(pane)), self.searches + 1);
        }
        // These are about all inputs, wherever the walk is.
        let is_whole = matches!(event, Event::Verified { .. } | Event::Stopgap { .. });
        let stay = self.stay.as_ref().filter(|_| !is_whole);
        let plane = pane.as_ref().or(stay.and_then(|stay| Some(&stay.stage.as_ref()?.picture)));
        let picture = plane.unwrap_or(&self.picture);
        picture.project(event, plane.is_none() && self.shows_all(), &|network| match stay {
            Some(stay) => stay.within.cut(network, picture),
            None => picture.cut(network),
        });
        if let Event::Piece { id, at, .. } = event
            && !self.shows_all()
        {
            *at = drawn(self.pieces[*id]);
        }
        notes
    }

    /// Whether every input has the label of its place on the victim's own picture.
    fn shows_all(&self) -> bool {
        match self.picture.kind {
            Kind::Whole | Kind::Line => true,
            Kind::Rows => self.clamp.is_none(),
            Kind::Slice => false,
        }
    }

    /// Takes note of an event that is still in the inputs.
    fn follow(&mut self, event: &mut Event) -> Annotations {
        let mut notes = Annotations::default();
        match event {
            Event::Step { step } => {
                (self.is_lifting, self.searches) = (*step == Step::Lift, 0);
                self.stay.take_if(|_| matches!(step, Step::Slice | Step::Train));
            }
            Event::Slice { axes, basis } => {
                let home = Some(&self.picture).filter(|_| self.shows_all());
                let within = Within::new(&self.standard, home, axes, basis);
                let plane = within.plane(&self.picture);
                notes.mirrored = Some(within.is_mirrored());
                let (stage, best, stages, straightened) = Default::default();
                self.stay = Some(Stay { within, stage, best, stages, straightened });
                notes.picture = plane.map(|plane| self.turn_to(plane));
            }
            Event::Sheet { origin, across, along } if self.weights < MOST_WEIGHTS => {
                notes.picture = Some(self.turn_to(self.picture.of_sheet(origin, across, along)));
            }
            Event::Sheet { .. } => self.stay.iter_mut().for_each(Stay::leave_stage),
            Event::Corner { .. } => {
                if let Some(Stay { stage: Some(stage), .. }) = &mut self.stay {
                    stage.corners += 1;
                }
            }
            Event::Ray { search: Some(Search { start, direction, .. }), .. }
                if self.gallery.is_some() && self.stay.is_none() =>
            {
                let each = start.axes.iter().zip(&start.values).zip(&direction.values);
                notes.inputs = Some(each.map(|((&axis, &at), &way)| (axis, at, way)).collect());
            }
            Event::Piece { id, plane, .. } if !self.shows_all() && *id >= self.pieces.len() => {
                self.pieces.resize(*id, None);
                self.pieces.push(self.picture.place_on(&self.standard, plane));
            }
            Event::Neurons { first, bins, .. } => {
                notes.reading = self.read(first.as_ref(), bins);
                *first = first.take().and_then(for_lines);
            }
            Event::Fitted { network, .. } => {
                if let Some((gallery, stay)) = self.gallery.as_ref().zip(self.stay.as_ref()) {
                    self.twins = gallery.twins(&stay.within.victim.layers[0], &network.layers[0]);
                }
            }
            Event::Lifted { from, count, weights, .. } => {
                let weights = std::mem::take(weights);
                let columns = DMatrix::from_vec(weights.len() / *count, *count, weights);
                let gallery = self.gallery.as_ref();
                notes.pixels = gallery.map(|gallery| gallery.columns(*from, &columns, &self.twins));
            }
            _ => {}
        }
        notes
    }

    /// The plane of a search that needs one, and is among the first.
    fn pane(&self, event: &Event) -> Option<Picture> {
        let most = if self.is_lifting { 1 } else { MOST_SEARCHES };
        let is_needed = self.is_lifting || (!self.shows_all() && self.stay.is_none());
        if !is_needed || self.searches >= most || self.weights >= MOST_WEIGHTS {
            return None;
        }
        match event {
            Event::Ray { search: Some(search), found: Some(_), .. } => {
                Some(self.picture.of_ray(search))
            }
            Event::Slope { at, axis, pivot, search, ratio, .. }
                if !self.is_lifting || ratio.abs() > LEAST_SLOPE =>
            {
                Some(self.picture.of_slope(at, [*axis, *pivot], search))
            }
            _ => None,
        }
    }

    fn draw(&mut self, picture: &Picture) -> Drawn {
        let network = picture.cut(&self.standard);
        self.weights +=
            network.shape().parameters() + self.standard.layers[0].weight.len() / CUT_PER_WEIGHT;
        let clamped = self.clamp.map(|bound| picture.clamped(self.victim, bound));
        Drawn { network, picture: picture.clone(), clamped }
    }

    /// The events that follow are drawn on this plane.
    fn turn_to(&mut self, plane: Picture) -> Drawn {
        let drawn = self.draw(&plane);
        if let Some(stay) = &mut self.stay {
            stay.leave_stage();
            stay.stage = Some(Stage { index: stay.stages, picture: plane, corners: 0 });
            stay.stages += 1;
        }
        drawn
    }

    fn read(&mut self, found: Option<&Network>, bins: &[Vec<Bin>]) -> Option<Sorting> {
        let mut stay = self.stay.take()?;
        stay.leave_stage();
        stay.stage = stay.best.take();
        let layers = Layers { within: &stay.within, found, bins };
        let (numbers, layer, mut straightened) = (layers.numbers(), layers.reached(), Vec::new());
        for (layer, numbers) in numbers.iter().enumerate().take(layer + 1).skip(1) {
            if !stay.straightened.contains(&layer)
                && let Some((number, pane, fold)) = layers.fold(layer, numbers, &self.picture)
            {
                stay.straightened.push(layer);
                straightened.push(Straightened { layer, number, picture: self.draw(&pane), fold });
            }
        }
        let sheet = stay.stage.as_ref().map(|stage| stage.index);
        self.stay = Some(stay);
        Some(Sorting { sheet, numbers, layer, straightened })
    }
}
