//! Cuts a box along a network's neurons, and keeps the cuts as a tree. Whatever lies on the far side
//! of a cut is behind what lies on the near side, so the tree orders faces exactly for any eye.
//!
//! The cuts are kept as a binary space partition, which orders the faces exactly for any eye. So
//! the page needs no GPU.

use serde::Serialize;

use super::cell::{Cell, Linear, Outline, Spot, Wall, value};
use crate::network::{Label, Layer, Network};
use crate::text::{Message, say};

/// With more, turning the picture would stutter.
pub(crate) const MOST_NEURONS: usize = 64;
pub(crate) const MOST_CELLS: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub(crate) enum SolidError {
    Inputs(usize),
    TooIntricate,
}

impl SolidError {
    pub fn message(&self) -> Message {
        match self {
            Self::Inputs(inputs) => say!("cells.solid-inputs", inputs),
            Self::TooIntricate => {
                say!("cells.solid-too-intricate", neurons = MOST_NEURONS, regions = MOST_CELLS)
            }
        }
    }
}

/// What a face is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum Part {
    /// Of the landscape, or of a slice.
    Ground { label: Label },
    /// Of the boundary. The face's normal points to the first label.
    Facet { labels: [Label; 2] },
    /// Of where a neuron switches.
    Switch { neuron: usize },
}

/// A flat convex polygon.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Face {
    pub part: Part,
    pub corners: Vec<[f64; 3]>,
    /// Of length 1.
    pub normal: [f64; 3],
    /// Edges by their first corner, each with the neuron that switches there, or 0 on the boundary.
    pub creases: Vec<(usize, usize)>,
}

/// A cut with its faces, or a cell with its faces and no sides.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Tree {
    /// Positive on the second side.
    pub plane: [f64; 4],
    pub faces: Vec<Face>,
    pub sides: Vec<Tree>,
}

impl Tree {
    pub fn for_each_cut(&mut self, visit: &mut dyn FnMut(&mut Vec<Face>)) {
        visit(&mut self.faces);
        self.sides.iter_mut().for_each(|side| side.for_each_cut(visit));
    }
}

/// With two inputs: the score, or the top score's lead, as heights over a square. With three: the
/// boundary in a cube, and where the neurons switch.
///
/// `slice` cuts the cube level at that height first, and shows the labels on the cut.
pub(crate) fn tree(
    network: &Network,
    centre: Spot,
    half: f64,
    slice: Option<f64>,
) -> Result<Tree, SolidError> {
    let shape = network.shape();
    let inputs = shape.inputs();
    if !(2..=3).contains(&inputs) {
        return Err(SolidError::Inputs(inputs));
    }
    if shape.neurons() > MOST_NEURONS {
        return Err(SolidError::TooIntricate);
    }
    let axes: Vec<Linear> = (0..inputs).map(|axis| Linear::ith(axis, 1.0)).collect();
    let start = Progress { depth: 0, number: 1, values: apply(&network.layers[0], &axes), done: 0 };
    let level = slice.map(|height| Linear::new(0.0, 0.0, 1.0, -height));
    let mut cutter = Cutter { layers: &network.layers, level, cells: 0 };
    let cube = Cell::cube(centre, half);
    match level.and_then(|level| Some((level, cube.split(&level, Wall::Other)?.0))) {
        Some((cut, [below, above])) => Ok(Tree {
            plane: cut.into(),
            faces: Vec::new(),
            sides: vec![cutter.neurons(below, start.clone())?, cutter.neurons(above, start)?],
        }),
        None => cutter.neurons(cube, start),
    }
}

/// How far a cell has come through the network.
#[derive(Clone)]
struct Progress {
    depth: usize,
    /// That of the next neuron.
    number: usize,
    /// The layer's values. The first `done` have been through the ReLU.
    values: Vec<Linear>,
    done: usize,
}

impl Progress {
    fn decide(&mut self, is_on: bool) {
        self.values[self.done] *= f64::from(is_on);
        self.done += 1;
        self.number += 1;
    }
}

struct Cutter<'a> {
    layers: &'a [Layer],
    level: Option<Linear>,
    cells: usize,
}

impl Cutter<'_> {
    fn is_landscape(&self) -> bool {
        self.layers[0].inputs() == 2
    }

    fn neurons(&mut self, cell: Cell, mut at: Progress) -> Result<Tree, SolidError> {
        while let Some(next) = self.layers.get(at.depth + 1) {
            let Some(&function) = at.values.get(at.done) else {
                at = Progress {
                    depth: at.depth + 1,
                    values: apply(next, &at.values),
                    done: 0,
                    ..at
                };
                continue;
            };
            let Some((parts, outline)) = cell.split(&function, Wall::Neuron(at.number)) else {
                at.decide(value(&function, &cell.inside) > 0.0);
                continue;
            };
            let switch = face(Part::Switch { neuron: at.number }, &outline, &function, |_| None);
            let faces = Vec::from_iter((!self.is_landscape()).then_some(switch));
            let side = |(part, is_on)| {
                let mut at = at.clone();
                at.decide(is_on);
                self.neurons(part, at)
            };
            let sides = parts.into_iter().zip([false, true]).map(side).collect::<Result<_, _>>()?;
            return Ok(Tree { plane: function.into(), faces, sides });
        }
        // A lone output competes with zero.
        if at.values.len() == 1 {
            at.values.insert(0, Linear::zeros());
        }
        self.contest(cell, &at.values, (0..at.values.len()).collect(), None)
    }

    /// Cuts until one of `left` is the best throughout. The landscape needs the runner-up too.
    fn contest(
        &mut self,
        cell: Cell,
        scores: &[Linear],
        mut left: Vec<Label>,
        winner: Option<Label>,
    ) -> Result<Tree, SolidError> {
        while let [first, second, ..] = left[..] {
            let lead = scores[second] - scores[first];
            let Some((parts, _)) = cell.split(&lead, Wall::Tie(first, second)) else {
                left.remove(usize::from(value(&lead, &cell.inside) <= 0.0));
                continue;
            };
            let side = |(part, loser)| {
                let left = left.iter().copied().filter(|&label| label != loser).collect();
                self.contest(part, scores, left, winner)
            };
            let sides = parts.into_iter().zip([second, first]).map(side);
            let sides = sides.collect::<Result<_, _>>()?;
            return Ok(Tree { plane: lead.into(), faces: Vec::new(), sides });
        }
        let faces = match winner {
            Some(label) if scores.len() == 2 && self.has_one_output() => {
                ground(&cell, label, scores[1])
            }
            Some(label) => ground(&cell, label, scores[label] - scores[left[0]]),
            None if self.is_landscape() => {
                let others = (0..scores.len()).filter(|&label| label != left[0]).collect();
                return self.contest(cell, scores, others, Some(left[0]));
            }
            None => self.facets(&cell, left[0]),
        };
        self.cells += 1;
        let leaf = Tree { faces, ..Tree::default() };
        (self.cells <= MOST_CELLS).then_some(leaf).ok_or(SolidError::TooIntricate)
    }

    fn has_one_output(&self) -> bool {
        self.layers.last().is_some_and(|layer| layer.outputs() == 1)
    }

    /// The walls that part a cell from a later label, and the slice if the cell stands on it.
    fn facets(&self, cell: &Cell, label: Label) -> Vec<Face> {
        let facet = |(index, (plane, wall)): (usize, &(Linear, Wall))| {
            let part = match *wall {
                Wall::Tie(own, other) if own == label => Part::Facet { labels: [own, other] },
                _ if Some(*plane) == self.level => Part::Ground { label },
                _ => return None,
            };
            let outline = cell.section(plane, Some(index));
            (outline.len() > 2).then(|| face(part, &outline, plane, |wall| crease(wall, label)))
        };
        cell.walls.iter().enumerate().filter_map(facet).collect()
    }
}

fn apply(layer: &Layer, inputs: &[Linear]) -> Vec<Linear> {
    let row = |(row, &bias): (usize, &f64)| {
        let terms =
            inputs.iter().enumerate().map(|(from, input)| input * layer.weight[(row, from)]);
        terms.sum::<Linear>() + Linear::ith(3, bias)
    };
    layer.bias().iter().enumerate().map(row).collect()
}

/// The part of the landscape over a cell.
fn ground(cell: &Cell, label: Label, height: Linear) -> Vec<Face> {
    let mut outline = cell.section(&Linear::new(0.0, 0.0, 1.0, -cell.inside.z), None);
    outline.iter_mut().for_each(|(corner, _)| corner.z = value(&height, corner));
    let plane = Linear::z() - height;
    vec![face(Part::Ground { label }, &outline, &plane, |wall| crease(wall, label))]
}

fn crease(wall: Wall, label: Label) -> Option<usize> {
    match wall {
        Wall::Neuron(number) => Some(number),
        Wall::Tie(a, b) => (a == label || b == label).then_some(0),
        Wall::Other => None,
    }
}

pub(super) fn face(
    part: Part,
    outline: &Outline,
    plane: &Linear,
    crease: impl Fn(Wall) -> Option<usize>,
) -> Face {
    let creases = outline.iter().enumerate().filter_map(|(at, edge)| Some((at, crease(edge.1)?)));
    Face {
        part,
        corners: outline.iter().map(|corner| corner.0.into()).collect(),
        normal: plane.xyz().normalize().into(),
        creases: creases.collect(),
    }
}
