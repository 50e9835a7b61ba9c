//! Cuts a box along a network's neurons, and keeps the cuts as a tree. Whatever lies on the far side
//! of a cut is behind what lies on the near side, so the tree orders faces exactly for any eye.
//!
//! The cuts are kept as a binary space partition, which orders the faces exactly for any eye. So
//! the page needs no GPU.

use nalgebra::{DMatrix, Vector3};
use serde::Serialize;

use crate::math::polygon::{Affine, Convex, Polygon, Side};
use crate::math::polyhedron::Polyhedron;
use crate::network::cells::{Cell, Cut, Cutter, Found, RegionsError, margin};
use crate::network::mesh::Mesh;
use crate::network::plane::restrict;
use crate::network::{Label, Network};
use crate::text::{Message, say};

/// With more, turning the picture would stutter.
pub(crate) const MOST_NEURONS: usize = 64;
pub(crate) const MOST_CELLS: usize = 4000;
/// The steps across a smooth landscape, and a smooth boundary in space: some 2,000 faces each.
const STEPS: [usize; 2] = [32, 12];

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
    centre: [f64; 3],
    half: f64,
    slice: Option<f64>,
) -> Result<Tree, SolidError> {
    let shape = network.shape();
    let inputs = shape.inputs();
    if !(2..=3).contains(&inputs) {
        return Err(SolidError::Inputs(inputs));
    }
    if shape.neurons() > MOST_NEURONS && !shape.is_smooth() {
        return Err(SolidError::TooIntricate);
    }
    let (cube, level) = (Polyhedron::cube(centre, half), slice.map(level));
    let crosses = |level: &Affine<3>| cube.range(level).0 < 0.0 && cube.range(level).1 > 0.0;
    let parts = level.filter(crosses).map(|level| cube.split(&level, Side::POSITIVE.cut).into());
    let (mut cutter, mut leaves) = (Cutter::within(centre.map(|x| x.abs() + half)), Vec::new());
    cutter.cuts_idle = true;
    let in_space = restrict(network, &DMatrix::identity(inputs, 3));
    let corners = [-half, half].map(|end| centre.map(|x| x + end));
    let mut mesh = shape.is_smooth().then(|| Mesh::new(network, corners, STEPS[inputs - 2]));
    mesh.iter_mut().for_each(|mesh| mesh.merges = inputs == 3);
    // A mesh has a size of its own.
    let most = if mesh.is_some() { usize::MAX } else { MOST_CELLS };
    let mut keep = |cutter: &mut Cutter<3>, shape, outputs: &[Affine<3>]| {
        for cell in cutter.label(shape, outputs, None)? {
            match inputs {
                2 => leaves.extend(landscape(cutter, cell, outputs)?),
                _ => leaves.push((cell, None)),
            }
        }
        if leaves.len() <= most { Ok(()) } else { Err(RegionsError::TooIntricate) }
    };
    for part in parts.unwrap_or_else(|| vec![cube]) {
        let cut = match &mut mesh {
            Some(mesh) => mesh.cut(&mut cutter, part, &mut keep),
            None => cutter.linear_cells(&in_space, part, &mut |cutter, found| match found {
                Found::Linear(shape, outputs) => keep(cutter, shape, outputs),
                Found::Neuron { .. } => Ok(()),
            }),
        };
        cut.map_err(|_| SolidError::TooIntricate)?;
    }
    let builder = Builder { cuts: &cutter.cuts, hidden: shape.hidden(), level };
    Ok(builder.tree(leaves, Polyhedron::CUBE_WALLS))
}

/// A cell, and in a landscape the height over it.
type Leaf = (Cell<Polyhedron>, Option<Affine<3>>);

pub(super) fn level(height: f64) -> Affine<3> {
    Affine::exact([0.0, 0.0, 1.0], -height)
}

/// The top score's lead bends where the runner-up changes, so a cell is cut there too.
fn landscape(
    cutter: &mut Cutter<3>,
    Cell { shape, label }: Cell<Polyhedron>,
    outputs: &[Affine<3>],
) -> Result<Vec<Leaf>, RegionsError> {
    let leaf = |Cell { shape, label: second }| {
        let height = if let [score] = outputs { *score } else { margin(outputs, (label, second)) };
        (Cell { shape, label }, Some(height))
    };
    Ok(cutter.label(shape, outputs, Some(label))?.into_iter().map(leaf).collect())
}

struct Builder<'a> {
    cuts: &'a [Cut],
    hidden: &'a [usize],
    level: Option<Affine<3>>,
}

impl Builder<'_> {
    /// Of leaves that have their first `shared` walls in common, and so part at the next.
    fn tree(&self, leaves: Vec<Leaf>, shared: usize) -> Tree {
        let (first, height) = &leaves[0];
        let Some(&(function, side)) = first.shape.walls.get(shared) else {
            let faces =
                height.map_or_else(|| self.facets(first), |height| self.ground(first, height));
            return Tree { faces, ..Tree::default() };
        };
        let switch = self.neuron(side).filter(|_| height.is_none()).and_then(|neuron| {
            let outline = first.shape.section(&function, |wall| wall < shared)?;
            Some(face(Part::Switch { neuron }, &outline, function.slope, |_| None))
        });
        let (above, below) =
            leaves.into_iter().partition(|leaf| leaf.0.shape.walls[shared].1.positive);
        let sides = [below, above].map(|leaves| self.tree(leaves, shared + 1));
        let [a, b, c] = function.slope;
        Tree {
            plane: [a, b, c, function.constant],
            faces: Vec::from_iter(switch),
            sides: sides.into(),
        }
    }

    /// The walls that part a cell from a later label, and the slice if the cell stands on it.
    fn facets(&self, &Cell { ref shape, label }: &Cell<Polyhedron>) -> Vec<Face> {
        let facet = |(index, (wall, side)): (usize, &(Affine<3>, Side))| {
            let part = match self.cuts.get(side.cut as usize) {
                Some(&Cut::Tie(own, other)) if own == label => Part::Facet { labels: [own, other] },
                None if Some(*wall) == self.level && side.positive => Part::Ground { label },
                _ => return None,
            };
            let outline = shape.section(wall, |other| other != index)?;
            let inwards = wall.slope.map(|slope| side.sign() * slope);
            Some(face(part, &outline, inwards, |side| self.crease(side, label)))
        };
        shape.walls.iter().enumerate().filter_map(facet).collect()
    }

    /// The part of the landscape over a cell.
    fn ground(
        &self,
        &Cell { ref shape, label }: &Cell<Polyhedron>,
        height: Affine<3>,
    ) -> Vec<Face> {
        let raised = |mut outline: Polygon<3>| {
            outline.0.iter_mut().for_each(|(corner, _)| corner[2] = height.at(*corner));
            let up = [-height.slope[0], -height.slope[1], 1.0];
            face(Part::Ground { label }, &outline, up, |side| self.crease(side, label))
        };
        Vec::from_iter(shape.section(&level(0.0), |_| true).map(raised))
    }

    /// The neuron of a cut, counted from 1 through all layers.
    fn neuron(&self, side: Side) -> Option<usize> {
        let &Cut::Neuron { layer, index } = self.cuts.get(side.cut as usize)? else { return None };
        Some(self.hidden[..layer].iter().sum::<usize>() + index + 1)
    }

    /// See [`Face::creases`].
    fn crease(&self, side: Side, label: Label) -> Option<usize> {
        match *self.cuts.get(side.cut as usize)? {
            Cut::Tie(a, b) => (a == label || b == label).then_some(0),
            Cut::Neuron { .. } => self.neuron(side),
            Cut::Mesh => None,
        }
    }
}

pub(super) fn face(
    part: Part,
    outline: &Polygon<3>,
    normal: [f64; 3],
    crease: impl Fn(Side) -> Option<usize>,
) -> Face {
    let creases =
        outline.0.iter().enumerate().filter_map(|(at, edge)| Some((at, crease(edge.1?)?)));
    let normal = Vector3::from(normal).normalize().into();
    Face { part, corners: outline.vertices().collect(), normal, creases: creases.collect() }
}
