//! Convex polyhedra, and the polygons in which planes cut them.

use nalgebra::Vector3;

use super::polygon::{Affine, Convex, Polygon, Side};

/// A cut that leaves less than this share of the cube on one side is none.
const THINNEST: f64 = 1e-9;

/// What is left of a cube after some cuts.
#[derive(Clone)]
pub(crate) struct Polyhedron {
    /// The cube's walls, and then every cut in order, even one that later cuts have removed.
    pub walls: Vec<(Affine<3>, Side)>,
    corners: Vec<[f64; 3]>,
    /// The cube's centre, and half its side.
    centre: Vector3<f64>,
    half: f64,
}

impl Polyhedron {
    pub const CUBE_WALLS: usize = 6;

    pub fn cube(centre: [f64; 3], half: f64) -> Self {
        let (centre, signs) = (Vector3::from(centre), [1.0, -1.0]);
        let wall = |(axis, sign): (usize, f64)| {
            let inwards = Vector3::ith(axis, sign).into();
            (Affine::exact(inwards, half - sign * centre[axis]), Side::POSITIVE)
        };
        let corner = |(x, y, z)| (centre + Vector3::new(x, y, z) * half).into();
        let corners = itertools::iproduct!(signs, signs, signs).map(corner).collect();
        Self { walls: itertools::iproduct!(0..3, signs).map(wall).collect(), corners, centre, half }
    }

    /// Where `function` is zero, within the walls whose index is `counted`.
    pub fn section(
        &self,
        function: &Affine<3>,
        counted: impl Fn(usize) -> bool,
    ) -> Option<Polygon<3>> {
        let slope = Vector3::from(function.slope);
        let normal = slope.try_normalize(0.0)?;
        let middle = self.centre - normal * (function.at(self.centre.into()) / slope.norm());
        // Longer than the cube's diagonal.
        let across = normal.cross(&Vector3::ith(normal.iamin(), 1.0)).normalize() * 6.0 * self.half;
        let along = normal.cross(&across);
        let square = [across, along, -across, -along].map(|arm| ((middle + arm).into(), None));
        // The latest walls are the nearest, and empty most sections at once.
        let mut walls = self.walls.iter().enumerate().rev().filter(|&(index, _)| counted(index));
        walls.try_fold(Polygon(square.into()), |rest, (_, (wall, side))| rest.clipped(wall, *side))
    }

    /// See [`Convex::part`]. Both parts have the same `section`.
    fn part_with(&self, function: &Affine<3>, side: Side, section: Option<&Polygon<3>>) -> Self {
        let kept = self.vertices().filter(|&corner| side.sign() * function.at(corner) > 0.0);
        let corners = kept.chain(section.into_iter().flat_map(Polygon::vertices)).collect();
        Self { walls: [&self.walls[..], &[(*function, side)]].concat(), corners, ..*self }
    }
}

impl Convex<3> for Polyhedron {
    fn vertices(&self) -> impl ExactSizeIterator<Item = [f64; 3]> {
        self.corners.iter().copied()
    }

    fn part(&self, function: &Affine<3>, side: Side) -> Self {
        self.part_with(function, side, self.section(function, |_| true).as_ref())
    }

    fn split(&self, function: &Affine<3>, cut: u32) -> [Self; 2] {
        let section = self.section(function, |_| true);
        [false, true]
            .map(|positive| self.part_with(function, Side { cut, positive }, section.as_ref()))
    }

    fn range(&self, function: &Affine<3>) -> (f64, f64) {
        let thinnest = THINNEST * self.half * Vector3::from(function.slope).norm();
        let values = self.vertices().map(|corner| function.at(corner));
        let values = values.map(|value| if value.abs() > thinnest { value } else { 0.0 });
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cube_cut_across_its_diagonal_shows_a_hexagon_and_is_not_cut_there_again() {
        let (cube, diagonal) = (Polyhedron::cube([1.0; 3], 2.0), Affine::exact([1.0; 3], -3.0));
        assert_eq!(cube.section(&diagonal, |_| true).unwrap().vertices().len(), 6);
        let [below, above] = cube.split(&diagonal, 1);
        assert_eq!([below.range(&diagonal), above.range(&diagonal)], [(-6.0, 0.0), (0.0, 6.0)]);
        assert_eq!(above.vertices().len(), 4 + 6);
        assert!(below.section(&Affine::exact([1.0; 3], -4.0), |_| true).is_none());
    }
}
