//! The window, cut into convex tiles along the traced edges.

use nalgebra::DVector;

use crate::attack::geometry::Plane;
use crate::attack::walk::stand_in;
use crate::attack::walk::walker::{Edge, Spot};
use crate::math::polygon::{Affine, Convex, Polygon, Side, Window};
use crate::network::cells::Cell;
use crate::network::{Label, Network};

pub(super) struct Tile {
    pub polygon: Polygon,
    /// None until a query has told.
    pub label: Option<Label>,
    /// The labelled seeds inside it that have not been looked into.
    pub seeds: Vec<(Spot, Label)>,
    /// The sides of all the cuts that made it. These half-planes tile the whole plane exactly.
    path: Vec<Side>,
}

impl Tile {
    /// Its label, or for a trace that was cut off, that of a seed in it.
    pub fn label(&self) -> Option<Label> {
        self.label.or(self.seeds.first().map(|seed| seed.1))
    }
}

pub(super) struct Tiling {
    pub tiles: Vec<Tile>,
    pub window: Window,
    lines: Vec<Affine>,
}

pub(super) fn centre(polygon: &Polygon) -> Spot {
    polygon.vertices().map(Spot::from).sum::<Spot>() / polygon.vertices().len() as f64
}

/// The part of `edge` inside `polygon`.
pub(super) fn clip(edge: &Edge, polygon: &Polygon) -> Option<Edge> {
    let (mut low, mut high) = (0.0f64, 1.0f64);
    for ([p, q], _) in polygon.edges() {
        let (p, q) = (Spot::from(p), Spot::from(q));
        let [from, to] = [edge.from, edge.to].map(|end| (q - p).perp(&(end - p)));
        match (from < 0.0, to < 0.0) {
            (true, true) => return None,
            (true, false) => low = low.max(from / (from - to)),
            (false, true) => high = high.min(from / (from - to)),
            (false, false) => {}
        }
    }
    let at = |share: f64| {
        if share == 1.0 { edge.to } else { edge.from + (edge.to - edge.from) * share }
    };
    (at(low) != at(high) && low < high).then(|| Edge { from: at(low), to: at(high), ..*edge })
}

impl Tiling {
    pub fn new(window: Window) -> Self {
        let polygon = Polygon::window(window);
        Self {
            tiles: vec![Tile { polygon, label: None, seeds: Vec::new(), path: Vec::new() }],
            window,
            lines: Vec::new(),
        }
    }

    /// Cuts every tile that `edge` passes through. A cut that would shave off less than `slack`,
    /// relative to the size, is a repeat of an earlier one.
    pub fn cut(&mut self, edge: &Edge, slack: f64) {
        let normal = edge.normal();
        let nearer = if edge.from.amax() < edge.to.amax() { edge.from } else { edge.to };
        let line = Affine::exact(normal.into(), -normal.dot(&nearer));
        let cut = self.lines.len() as u32;
        self.lines.push(line);
        for tile in std::mem::take(&mut self.tiles) {
            let reaches = |sign: f64| {
                tile.polygon
                    .vertices()
                    .any(|v| sign * line.at(v) > slack * (1.0 + Spot::from(v).amax()))
            };
            if !(reaches(1.0) && reaches(-1.0) && clip(edge, &tile.polygon).is_some()) {
                self.tiles.push(tile);
                continue;
            }
            for (polygon, positive) in tile.polygon.split(&line, cut).into_iter().zip([false, true])
            {
                let seeds = tile
                    .seeds
                    .iter()
                    .filter(|(spot, _)| (line.at((*spot).into()) > 0.0) == positive);
                let path = tile.path.iter().copied().chain([Side { cut, positive }]).collect();
                self.tiles.push(Tile {
                    polygon,
                    label: None,
                    seeds: seeds.copied().collect(),
                    path,
                });
            }
        }
    }

    /// None outside the window.
    pub fn containing(&mut self, spot: Spot) -> Option<&mut Tile> {
        let [left, bottom, right, top] = self.window;
        if !((left..=right).contains(&spot.x) && (bottom..=top).contains(&spot.y)) {
            return None;
        }
        let inside =
            |side: &Side| (self.lines[side.cut as usize].at(spot.into()) > 0.0) == side.positive;
        self.tiles.iter_mut().find(|tile| tile.path.iter().all(inside))
    }

    /// A network with these tiles' labels, and wider than the victim.
    pub fn stand_in(&self, outputs: usize) -> Option<Network> {
        let plane = |line: &Affine| Plane {
            normal: DVector::from_column_slice(&line.slope),
            offset: line.constant,
        };
        let planes: Vec<_> = self.lines.iter().map(plane).collect();
        let cell = |tile: &Tile| Some(Cell { shape: tile.path.clone(), label: tile.label()? });
        let cells: Vec<_> =
            self.tiles.iter().filter_map(cell).filter(|cell| cell.label != 0).collect();
        stand_in::network(&planes, &cells, outputs)
    }
}
