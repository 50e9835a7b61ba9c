//! What an attack reports as it goes. The page plays these back, and animates nothing else.
//!
//! The first searches of each kind are recorded query by query and later ones in summary, so a
//! run of any length has a few thousand events at most.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::geometry::{Plane, Point};
use super::measurements::Measurements;
use super::verification::Verification;
use crate::network::{Label, Network};
use crate::oracle::range::InputRange;
use crate::text::{Message, say};

/// Receives each event with the number of queries made so far.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(u64, Event);

/// A step of an attack. An attack that lacks something goes back to an earlier step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Step {
    Boundary,
    Pieces,
    Weights,
    Biases,
    Filter,
    Slice,
    Seeds,
    Trace,
    Islands,
    Ridges,
    Neurons,
    Fit,
    Lift,
    Train,
    Points,
    Thin,
    Verify,
}

impl Step {
    pub fn describe(self) -> Message {
        match self {
            Self::Boundary => say!("step.boundary"),
            Self::Pieces => say!("step.pieces"),
            Self::Weights => say!("step.weights"),
            Self::Biases => say!("step.biases"),
            Self::Filter => say!("step.filter"),
            Self::Seeds => say!("step.seeds"),
            Self::Trace => say!("step.trace"),
            Self::Islands => say!("step.islands"),
            Self::Fit => say!("step.fit"),
            Self::Slice => say!("step.slice"),
            Self::Ridges => say!("step.ridges"),
            Self::Neurons => say!("step.neurons"),
            Self::Lift => say!("step.lift"),
            Self::Train => say!("step.train"),
            Self::Points => say!("step.points"),
            Self::Thin => say!("step.thin"),
            Self::Verify => say!("step.verify"),
        }
    }
}

/// One query and its answer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Asked {
    pub at: Point,
    pub label: Label,
}

/// The queries `start + t · direction` of one search, in order. `t` grows until the label flips
/// (on either side of the start), and from then on each query halves the bracket.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Search {
    pub start: Point,
    pub direction: Point,
    /// `(t, label)`.
    pub probes: Vec<(f64, Label)>,
}

/// What a guess takes one piece to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Role {
    pub piece: usize,
    /// `(hidden layer, neuron)` from 0 for "only this neuron is on"; none for "all on".
    pub only: Option<(usize, usize)>,
    /// The guessed sign of the neuron's effect on the output, 𝒢ⱼ in section 5.2.
    pub sign: f64,
    /// Which neurons are on along the piece, per hidden layer.
    pub pattern: Vec<Vec<bool>>,
}

/// The filters of section 6.3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Filter {
    Signature,
    Sign,
    Agreement,
}

/// One search over guesses, in steps 3 to 5.
#[derive(Clone, Debug)]
pub(crate) struct Searched {
    pub evidence: Measurements,
    /// From the inputs to the coordinates of the evidence.
    pub basis: DMatrix<f64>,
    /// The first candidates, a few more of each fate, and the one that was kept.
    pub sample: Vec<Vec<Role>>,
}

/// The measured ridges on which one found neuron switches.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Bin {
    pub ridges: usize,
    /// Whether the ridges have shown all its weights.
    pub whole: bool,
    /// A point of the first of them.
    #[serde(skip)]
    pub at: Option<Point>,
}

/// What the fit did to its network before it descended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Move {
    /// Began afresh, with each neuron through some corners.
    Scatter,
    /// Moved a little-used neuron onto a badly fitted corner.
    Relocate,
    /// Swapped the on and off sides of a neuron or two.
    Flip,
    /// Nothing: it went on with a network that new evidence had caught out.
    Descend,
}

/// What became of a copy that is fitted to boundary points, since it was last shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Change {
    /// It is a fresh copy, which was trained on labels and has not yet seen the points.
    Start,
    /// Its weights moved, to bring its boundary closer to the points.
    Descend,
    /// It lost a neuron, for which the others stand in.
    Drop,
    /// It got more neurons.
    Grow,
}

/// How the walk came by its network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Method {
    /// There was no boundary.
    Constant,
    /// The paper's steps 3 to 5 solved the traced pieces.
    Paper,
    Fit,
    /// The neurons were read off the ridges.
    Ridges,
    /// A wider network, built from the traced cells.
    StandIn,
    /// A wider network, trained on the answers.
    Trained,
    /// A wide network was fitted to boundary points, and lost the neurons that it did not need.
    Thinned,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(crate) enum Event {
    /// The events that follow belong to this step.
    Step { step: Step },
    /// A sign of life from a long loop within the current step.
    Progress { done: u64, total: u64 },
    /// The victim lives away from the origin, in about this range. All points of the run, and so the
    /// last `crossings` of the boundary that showed it, are in the range's standard coordinates.
    Home { range: InputRange, crossings: Vec<Point> },
    /// A search for the boundary. `ends` are the first two queries whose labels differ, and
    /// `found` the boundary point; a ray that never flips has neither.
    Ray { search: Option<Search>, ends: Vec<Asked>, found: Option<Point> },
    /// A short step to either side of a boundary point along each axis, for the weights' signs.
    Signs { at: Point, probes: Vec<Asked> },
    /// One weight ratio: from `at`, go `stride` along `axis`, then `search` back along `pivot`.
    /// With the boundary at t, w[axis] / w[pivot] = `ratio` = −t / stride. `checks` are the
    /// queries that confirmed that the stride stayed on one piece.
    Slope {
        at: Point,
        axis: u32,
        pivot: u32,
        stride: f64,
        search: Search,
        checks: Vec<Asked>,
        ratio: f64,
    },
    /// The piece under `at` was measured. It is new if `seen` is 1. Ids count from 0.
    Piece { id: usize, plane: Plane, at: Point, seen: usize },
    /// `at` lay on a known plane, and so cost no more queries.
    Duplicate { id: usize, at: Point, seen: usize },
    /// What the guesses that follow were solved from. It is for the worksheet, not for the page.
    Searched {
        #[serde(skip)]
        search: Box<Searched>,
    },
    /// An assignment of pieces and signs. A wrong one comes first, and the one that is kept last.
    Guess { roles: Vec<Role>, kept: bool },
    /// How many complete candidates there were, and how many were left after each filter.
    /// `agreement` is the best candidate's share of the labels already collected.
    Filtered { candidates: u64, signature: u64, sign: u64, agreeing: u64, agreement: Option<f64> },
    /// An even sample of `count` labelled points: the few from which the walk in the plane starts,
    /// or in the step `Islands`, the many that look for parts of the boundary that it has missed.
    Seeds { sample: Vec<Asked>, count: usize },
    /// In three or more dimensions: the edges and corners that follow lie in this plane.
    Sheet { origin: Point, across: Point, along: Point },
    /// A straight stretch of boundary. `probes` are the pairs to its left and right with which the
    /// walker felt its way, in order, up to the first that had the wrong label.
    Edge { from: Point, to: Point, left: Label, right: Label, probes: Vec<Asked> },
    /// The queries on and in a small circle round the end of an edge, which found the next edges.
    Corner { at: Point, radius: f64, probes: Vec<Asked> },
    /// No seed contradicts the edges any more, as far as both coordinates are within `reach`.
    Traced { reach: f64, edges: usize, corners: Vec<Point> },
    /// A network with the labels of the trace, before any search for the victim's own shape: a
    /// stand-in, or a constant if there are no edges. It has not been tested.
    Copied { network: Network },
    /// The fit made a move to `start` and descended from there to `network`. It carries on from
    /// there if `kept`. Later hops have no `start`, and are reported only if they are the best yet.
    Hop { hop: usize, kind: Move, start: Option<Network>, network: Network, cost: f64, kept: bool },
    /// A network that has all the boundary that the walk saw.
    Fitted { network: Network, method: Method },
    /// Until the lift, the walk asks only at `basis · u` on `axes`, with a row of `basis` per axis.
    /// Points in events stay in the input space, but networks take u as their input.
    Slice { axes: Vec<u32>, basis: Vec<Vec<f64>> },
    /// The pieces on both sides of a corner were measured, which makes `pieces` in all. In a slice
    /// of three dimensions, `wings` are three directions: along the ridge, and into each piece.
    Ridge { at: Point, pieces: usize, wings: Vec<Point> },
    /// How many neurons of each layer the ridges show so far. `first` is those layers, the last of
    /// them up to each neuron's sign. `bins` has their neurons in order, and shares out some of the
    /// `ridges`. `pairs` counts the pieces between each two labels.
    Neurons {
        found: Vec<usize>,
        corners: usize,
        pieces: usize,
        first: Option<Network>,
        ridges: usize,
        bins: Vec<Vec<Bin>>,
        pairs: Vec<(Label, Label, usize)>,
    },
    /// The boundary points at which the lift steps along each input and bisects back.
    Sites { points: Vec<Point> },
    /// The first layer's weights for `count` inputs from `from` on, input by input. Its rows are
    /// those of the last `Fitted` network, and some may change sign in the end.
    Lifted { from: usize, count: usize, width: usize, weights: Vec<f64> },
    /// A round of training: its first queries, and the copy that it ended with, on all inputs. Most
    /// queries were the least sure of `pool` random inputs. Training has taken so many `steps`.
    Trained { network: Network, sample: Vec<Asked>, steps: usize, pool: usize },
    /// The first of `count` new boundary points that a copy is fitted to. The first batch lies
    /// between random inputs, and later ones lie where a copy was wrong.
    Points { points: Vec<Point>, count: usize },
    /// The copy of all inputs that is being fitted to those points. They are `off` its boundary by
    /// this share of their size, as a root mean square.
    Refitted { network: Network, change: Change, off: f64 },
    /// A copy of all inputs that was trained in passing, since the walk is taking long. `sample`
    /// is some of the queries that it was `tested` on.
    Stopgap { network: Network, sample: Vec<Asked>, tested: Verification },
    /// The first of the fresh queries that tested the network, and the totals. One that has no
    /// `disagreements` still fails if it has `contradicted` some of the run's earlier answers.
    Verified { sample: Vec<Asked>, probes: u64, disagreements: u64, contradicted: u64 },
}

/// A part of an event that lives in the input space, and that a picture must bring to its plane.
pub(crate) enum Spatial<'a> {
    Point(&'a mut Point),
    /// A difference of points: it takes no offset when it is projected.
    Direction(&'a mut Point),
    Plane(&'a mut Plane),
    Network(&'a mut Network),
}

impl Event {
    /// Shows `visit` every part of the event that lives in the input space.
    pub fn for_each_spatial(&mut self, visit: &mut dyn FnMut(Spatial<'_>)) {
        type Visit<'a> = &'a mut dyn FnMut(Spatial<'_>);
        let queries = |all: &mut [Asked], visit: Visit| {
            all.iter_mut().for_each(|asked| visit(Spatial::Point(&mut asked.at)));
        };
        let line = |search: &mut Search, visit: Visit| {
            visit(Spatial::Point(&mut search.start));
            visit(Spatial::Direction(&mut search.direction));
        };
        match self {
            Self::Step { .. }
            | Self::Progress { .. }
            | Self::Searched { .. }
            | Self::Guess { .. }
            | Self::Filtered { .. }
            | Self::Slice { .. }
            | Self::Lifted { .. } => {}
            Self::Duplicate { at, .. } => visit(Spatial::Point(at)),
            Self::Ridge { at, wings, .. } => {
                visit(Spatial::Point(at));
                wings.iter_mut().for_each(|wing| visit(Spatial::Direction(wing)));
            }
            Self::Neurons { first, bins, .. } => {
                first.iter_mut().for_each(|first| visit(Spatial::Network(first)));
                let points = bins.iter_mut().flatten().flat_map(|bin| &mut bin.at);
                points.for_each(|at| visit(Spatial::Point(at)));
            }
            Self::Sheet { origin, across, along } => {
                visit(Spatial::Point(origin));
                visit(Spatial::Direction(across));
                visit(Spatial::Direction(along));
            }
            Self::Ray { search, ends, found } => {
                search.iter_mut().for_each(|search| line(search, visit));
                queries(ends, visit);
                found.iter_mut().for_each(|found| visit(Spatial::Point(found)));
            }
            Self::Signs { at, probes } | Self::Corner { at, probes, .. } => {
                visit(Spatial::Point(at));
                queries(probes, visit);
            }
            Self::Slope { at, search, checks, .. } => {
                visit(Spatial::Point(at));
                line(search, visit);
                queries(checks, visit);
            }
            Self::Piece { plane, at, .. } => {
                visit(Spatial::Plane(plane));
                visit(Spatial::Point(at));
            }
            Self::Copied { network }
            | Self::Fitted { network, .. }
            | Self::Refitted { network, .. } => visit(Spatial::Network(network)),
            Self::Verified { sample, .. } | Self::Seeds { sample, .. } => queries(sample, visit),
            Self::Trained { network, sample, .. } | Self::Stopgap { network, sample, .. } => {
                visit(Spatial::Network(network));
                queries(sample, visit);
            }
            Self::Edge { from, to, probes, .. } => {
                visit(Spatial::Point(from));
                visit(Spatial::Point(to));
                queries(probes, visit);
            }
            Self::Traced { corners: points, .. }
            | Self::Sites { points }
            | Self::Points { points, .. }
            | Self::Home { crossings: points, .. } => {
                points.iter_mut().for_each(|at| visit(Spatial::Point(at)))
            }
            Self::Hop { start, network, .. } => {
                start.iter_mut().chain([network]).for_each(|each| visit(Spatial::Network(each)));
            }
        }
    }
}
