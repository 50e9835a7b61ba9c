//! The player's moves. Every question goes through here, and is counted.

use std::f64::consts::PI;

use nalgebra::{Rotation2, Vector2};
use serde::{Deserialize, Serialize};

use super::board::Board;
use super::pieces::Measured;
use crate::math::order::Order;
use crate::math::polygon::{self, Segment, Vertex};
use crate::network::Label;
use crate::text::{Message, say};

/// A bisection stops at this share of the board's width.
const NARROW: f64 = 1e-4;
/// The radius of the circle on which a slope is measured, as a share of the board's width.
const RADIUS: f64 = 1.0 / 30.0;
/// Halvings of the half circle. They leave about the error that `NARROW` leaves at its centre.
const TURNS: u32 = 10;
/// How far to either side of the line, in radians, its other end is checked. Four times those errors.
const SLACK: f64 = 0.02;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum Play {
    /// One question at a place on the board.
    Ask { at: Vertex },
    /// One question in the middle of the gap.
    Halve,
    /// Halves the gap until it is narrow.
    Bisect,
    /// Bisects, finds a second boundary point near the first, and checks the line through both.
    Slope,
}

/// Why a move is not made. It then costs nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub(crate) enum Refusal {
    Spent,
    Dear { cost: u32, left: u32 },
    NoGap,
    Narrow,
    Outside,
}

impl Refusal {
    pub fn message(&self) -> Message {
        match self {
            Self::Spent => say!("move.spent"),
            Self::Dear { cost, left } => say!("move.dear", cost, left),
            Self::NoGap => say!("move.no-gap"),
            Self::Narrow => say!("move.narrow"),
            Self::Outside => say!("move.outside"),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Answered {
    pub at: Vertex,
    pub label: Label,
    /// Whether the player chose it, and not a tool.
    pub own: bool,
}

/// Two places with different answers, the lower label first.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Gap {
    pub ends: Segment,
    pub labels: [Label; 2],
    pub middle: Vertex,
    pub width: f64,
}

impl Gap {
    fn new(mut sides: [(Label, Vertex); 2]) -> Self {
        sides.order_by_key(|side| side.0);
        let ends = sides.map(|side| side.1);
        let middle = [0, 1].map(|axis| ends[0][axis].midpoint(ends[1][axis]));
        Self { ends, labels: sides.map(|side| side.0), middle, width: polygon::length(ends) }
    }
}

/// All that the player knows.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Notebook {
    pub asked: Vec<Answered>,
    /// From the player's latest answer to their nearest that differs, or what is left of that.
    pub gap: Option<Gap>,
    /// The middles of the gaps that became narrow.
    pub points: Vec<Vertex>,
    pub pieces: Vec<Measured>,
    /// Slopes that were measured beside a corner, and so may be wrong.
    pub bent: Vec<Measured>,
    /// What Bisect and Slope would cost now.
    pub costs: [u32; 2],
}

pub(crate) struct Game {
    pub board: Board,
    pub notebook: Notebook,
    budget: u32,
}

impl Game {
    pub fn new(board: Board, budget: u32) -> Self {
        Self { board, notebook: Notebook { costs: [0, TURNS + 2], ..Notebook::default() }, budget }
    }

    pub fn play(&mut self, chosen: Play) -> Result<(), Refusal> {
        let [halvings, whole] = self.notebook.costs;
        match (chosen, self.notebook.gap) {
            (Play::Ask { at }, _) => self.choose(at)?,
            (_, None) => return Err(Refusal::NoGap),
            (Play::Halve | Play::Bisect, _) if halvings == 0 => return Err(Refusal::Narrow),
            (Play::Halve, Some(gap)) => {
                self.afford(1)?;
                self.halve(gap, 1, true);
            }
            (Play::Bisect, Some(gap)) => {
                self.afford(halvings)?;
                self.halve(gap, halvings, false);
            }
            (Play::Slope, Some(gap)) => {
                self.afford(whole)?;
                let gap = self.halve(gap, halvings, false);
                self.slope(gap);
            }
        }
        let halvings = self.notebook.gap.map_or(0, |gap| self.halvings(gap));
        self.notebook.costs = [halvings, halvings + TURNS + 2];
        Ok(())
    }

    /// How many make a gap narrow.
    fn halvings(&self, gap: Gap) -> u32 {
        libm::ceil(libm::log2(gap.width / (NARROW * self.board.width()))) as u32
    }

    fn afford(&self, cost: u32) -> Result<(), Refusal> {
        match self.budget - self.notebook.asked.len() as u32 {
            0 => Err(Refusal::Spent),
            left if left < cost => Err(Refusal::Dear { cost, left }),
            _ => Ok(()),
        }
    }

    fn ask(&mut self, at: Vertex, own: bool) -> Label {
        let label = self.board.label(at);
        self.notebook.asked.push(Answered { at, label, own });
        label
    }

    /// A tool's answers make no gaps: they crowd round boundary points that are known already.
    fn choose(&mut self, at: Vertex) -> Result<(), Refusal> {
        self.board.holds(at).then_some(()).ok_or(Refusal::Outside)?;
        self.afford(1)?;
        let label = self.ask(at, true);
        let others = self.notebook.asked.iter().filter(|other| other.own && other.label != label);
        let gaps = others.map(|other| Gap::new([(label, at), (other.label, other.at)]));
        self.notebook.gap = gaps.min_by(|a, b| a.width.total_cmp(&b.width));
        Ok(())
    }

    fn halve(&mut self, mut gap: Gap, times: u32, own: bool) -> Gap {
        for _ in 0..times {
            let label = self.ask(gap.middle, own);
            let kept = usize::from(label != gap.labels[1]);
            gap = Gap::new([(label, gap.middle), (gap.labels[kept], gap.ends[kept])]);
        }
        if self.halvings(gap) == 0 && !self.notebook.points.contains(&gap.middle) {
            self.notebook.points.push(gap.middle);
        }
        *self.notebook.gap.insert(gap)
    }

    /// Bisects a half circle round the gap, from its high side to its low side. Where the boundary
    /// does not leave the circle straight opposite, it has a corner inside.
    fn slope(&mut self, gap: Gap) {
        let centre = Vector2::from(gap.middle);
        let ahead = (Vector2::from(gap.ends[1]) - centre).normalize() * RADIUS * self.board.width();
        let rim = |angle: f64| Vertex::from(centre + Rotation2::new(angle) * ahead);
        let mut is_high = |angle: f64| self.ask(rim(angle), false) == gap.labels[1];
        let (mut angle, mut step) = (PI / 2.0, PI / 4.0);
        for _ in 0..TURNS {
            angle += if is_high(angle) { step } else { -step };
            step /= 2.0;
        }
        let is_straight = [-SLACK, SLACK].map(|side| is_high(angle + PI + side)) == [false, true];
        let piece = Measured::along(gap.middle, rim(angle + PI), gap.labels);
        let Notebook { pieces, bent, .. } = &mut self.notebook;
        let twin = pieces.iter().position(|other| other.twin.is_none() && other.is_in_line(&piece));
        if is_straight { pieces } else { bent }.push(Measured { twin, ..piece });
        self.notebook.gap = None;
    }
}
