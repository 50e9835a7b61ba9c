//! Convex cells of space, and the polygons in which planes cut them.

use nalgebra::{Vector3, Vector4};

use crate::network::Label;

pub(crate) type Spot = Vector3<f64>;
/// The function `x · a + y · b + z · c + d`.
pub(crate) type Linear = Vector4<f64>;

/// A cut that leaves less than this share of the box on one side is none.
const THINNEST: f64 = 1e-9;

/// What a wall of a cell lies on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wall {
    Other,
    /// Where a hidden neuron switches. They count from 1 through all layers.
    Neuron(usize),
    /// Where two labels have the same score.
    Tie(Label, Label),
}

/// A convex polygon. Each corner comes with the wall of the edge that leaves it.
pub(crate) type Outline = Vec<(Spot, Wall)>;

#[derive(Clone)]
pub(crate) struct Cell {
    /// Each is the distance from its wall, and positive inside.
    pub walls: Vec<(Linear, Wall)>,
    pub inside: Spot,
    /// Half the side of the box that it was cut from.
    half: f64,
}

pub(crate) fn value(function: &Linear, at: &Spot) -> f64 {
    function.xyz().dot(at) + function.w
}

impl Cell {
    pub fn cube(centre: Spot, half: f64) -> Self {
        let wall = |(axis, sign): (usize, f64)| {
            (Spot::ith(axis, sign).push(half - sign * centre[axis]), Wall::Other)
        };
        let walls = itertools::iproduct!(0..3, [1.0, -1.0]).map(wall).collect();
        Self { walls, inside: centre, half }
    }

    /// Where `function` is zero, within all walls but number `skip`. Empty if that is nowhere.
    pub fn section(&self, function: &Linear, skip: Option<usize>) -> Outline {
        let Some(plane) = distance(function) else { return Vec::new() };
        let normal = plane.xyz();
        let middle = self.inside - normal * value(&plane, &self.inside);
        // Longer than the box's diagonal.
        let across = normal.cross(&Spot::ith(normal.iamin(), 1.0)).normalize() * 6.0 * self.half;
        let along = normal.cross(&across);
        let square = [across, along, -across, -along].map(|arm| (middle + arm, Wall::Other));
        let walls = self.walls.iter().enumerate().filter(|&(index, _)| Some(index) != skip);
        // The latest walls are the nearest, and empty most outlines at once.
        walls.rev().fold(square.to_vec(), |outline, (_, wall)| clip(outline, wall))
    }

    /// The parts where `function` is negative and positive, and the polygon between them.
    pub fn split(&self, function: &Linear, wall: Wall) -> Option<([Self; 2], Outline)> {
        let (plane, outline) = (distance(function)?, self.section(function, None));
        let middle = outline.iter().map(|corner| corner.0).sum::<Spot>() / outline.len() as f64;
        let room = self.walls.iter().map(|wall| value(&wall.0, &middle)).reduce(f64::min)?;
        let part = |sign: f64| Self {
            walls: [&self.walls[..], &[(plane * sign, wall)]].concat(),
            inside: middle + plane.xyz() * (sign * room / 2.0),
            half: self.half,
        };
        (outline.len() > 2 && room > THINNEST * self.half).then(|| ([-1.0, 1.0].map(part), outline))
    }
}

/// The same plane as a distance, unless the function is constant.
fn distance(function: &Linear) -> Option<Linear> {
    let plane = function / function.xyz().norm();
    plane.iter().all(|entry| entry.is_finite()).then_some(plane)
}

/// The part of an outline on the positive side of a wall.
pub(super) fn clip(outline: Outline, (plane, wall): &(Linear, Wall)) -> Outline {
    if outline.iter().all(|corner| value(plane, &corner.0) >= 0.0) {
        return outline;
    }
    let mut kept = Vec::with_capacity(outline.len() + 1);
    for (index, &(from, edge)) in outline.iter().enumerate() {
        let to = outline[(index + 1) % outline.len()].0;
        let (here, there) = (value(plane, &from), value(plane, &to));
        if here >= 0.0 {
            kept.push((from, edge));
        }
        if (here >= 0.0) != (there >= 0.0) {
            kept.push((
                from.lerp(&to, here / (here - there)),
                if here >= 0.0 { *wall } else { edge },
            ));
        }
    }
    kept
}
