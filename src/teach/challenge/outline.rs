//! A copy that is a picture: areas with a label each.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::board::Board;
use super::game::{Answered, Notebook};
use super::grade;
use super::pieces::Measured;
use crate::math::order::Order;
use crate::math::polygon::{self, Vertex, area};
use crate::network::Label;

/// A join that skips a corner counts as this many times its length, and a board's width more.
const DETOUR: f64 = 3.0;
/// What the way along the board's edge counts, by length. It only has to break ties.
const ALONG_THE_EDGE: f64 = 0.1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Area {
    pub corners: Vec<Vertex>,
    pub label: Label,
}

/// A later outline covers an earlier one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Sketch {
    pub outlines: Vec<Area>,
    pub outside: Label,
}

impl Sketch {
    pub fn label(&self, at: Vertex) -> Label {
        self.top(at).map_or(self.outside, |index| self.outlines[index].label)
    }

    fn top(&self, at: Vertex) -> Option<usize> {
        self.outlines.iter().rposition(|outline| encloses(&outline.corners, at))
    }

    fn largest_first(mut outlines: Vec<Area>, outside: Label) -> Self {
        outlines.order_by(|a, b| area(&b.corners).abs().total_cmp(&area(&a.corners).abs()));
        Self { outlines, outside }
    }

    /// Loops drawn by hand. Each area takes the commonest of the player's own answers in it, and
    /// without any differs from what lies round it.
    pub fn drawn(loops: Vec<Vec<Vertex>>, asked: &[Answered]) -> Self {
        let loops = loops.into_iter().filter(|corners| corners.len() >= 3);
        let outlines = loops.map(|corners| Area { corners, label: 0 }).collect();
        let mut sketch = Self::largest_first(outlines, 0);
        let votes = asked.iter().filter(|asked| asked.own);
        let votes = votes.map(|asked| (sketch.top(asked.at), asked.label)).into_group_map();
        let commonest = |area: Option<usize>| {
            let counts = votes.get(&area)?.iter().counts();
            counts.into_iter().max_by_key(|&(label, count)| (count, Reverse(label))).map(|c| *c.0)
        };
        sketch.outside = commonest(None).unwrap_or(Label::from(commonest(Some(0)) == Some(0)));
        for (index, outline) in std::mem::take(&mut sketch.outlines).into_iter().enumerate() {
            let other = Label::from(sketch.label(outline.corners[0]) == 0);
            sketch
                .outlines
                .push(Area { label: commonest(Some(index)).unwrap_or(other), ..outline });
        }
        sketch
    }

    /// The measured pieces, joined. The boundary may close or leave the board, and slopes measured
    /// beside a corner may help or harm: the way that suits the player's answers best is taken.
    pub fn joined(board: &Board, notebook: &Notebook) -> Option<Self> {
        let all = [notebook.pieces.as_slice(), &notebook.bent].concat();
        let ways = [&notebook.pieces, &all].into_iter().dedup_by(|a, b| a.len() == b.len());
        let ways = ways.cartesian_product([false, true]);
        let sketches = ways.filter_map(|(pieces, is_open)| Self::through(board, pieces, is_open));
        sketches.min_by_key(|sketch| {
            grade::contradicted(board, |at| sketch.label(at), &notebook.asked).len()
        })
    }

    /// Each label but the lowest gets loops that have it on their left, so a clockwise one is a hole.
    fn through(board: &Board, pieces: &[Measured], is_open: bool) -> Option<Self> {
        let mut labels = pieces.iter().flat_map(|piece| piece.labels).sorted().dedup();
        let (lowest, mut outlines) = (labels.next()?, Vec::new());
        let mut outside = (0.0, lowest);
        for label in labels {
            let rim = pieces.iter().filter_map(|piece| piece.facing(label)).collect_vec();
            for (corners, beside) in loops(board, &rim, is_open) {
                let size = area(&corners);
                if size.abs() > outside.0 {
                    outside = (size.abs(), if size > 0.0 { lowest } else { label });
                }
                outlines.push(Area { corners, label: if size > 0.0 { label } else { beside } });
            }
        }
        (!outlines.is_empty()).then(|| Self::largest_first(outlines, outside.1))
    }
}

/// By the even-odd rule.
fn encloses(corners: &[Vertex], [x, y]: Vertex) -> bool {
    let crosses = |(p, q): &(&Vertex, &Vertex)| {
        (p[1] > y) != (q[1] > y) && x < p[0] + (y - p[1]) / (q[1] - p[1]) * (q[0] - p[0])
    };
    corners.iter().zip(corners.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
}

/// A way from one piece to the next: what it counts, and its corners.
type Join = (f64, Vec<Vertex>);

/// By the pieces' crossing if that lies between them, or else straight from point to point.
fn within(board: &Board, from: &Measured, to: &Measured) -> Join {
    let direct = polygon::length([from.at, to.at]);
    if from.is_in_line(to) && from.ahead(to.at) > 0.0 {
        return (direct, Vec::new());
    }
    let is_between = |&at: &Vertex| from.ahead(at) > 0.0 && to.ahead(at) < 0.0 && board.holds(at);
    let turn = |at| (from.ahead(at) - to.ahead(at), vec![at]);
    let skip = (DETOUR * direct + board.width(), vec![from.at, to.at]);
    from.crossing(to).filter(is_between).map_or(skip, turn)
}

/// On to the board's edge, anticlockwise along it, and back in.
fn round_the_edge(board: &Board, from: &Measured, to: &Measured) -> Join {
    let [left, bottom, right, top] = board.window;
    let leave = |piece: &Measured, sign: f64| {
        let heading = [sign * piece.plane[1], -sign * piece.plane[0]];
        let reach = |axis: usize| {
            let edge = board.window[axis + 2 * usize::from(heading[axis] > 0.0)];
            ((edge - piece.at[axis]) / heading[axis]).abs()
        };
        let reach = reach(0).min(reach(1));
        (reach, [0, 1].map(|axis| piece.at[axis] + reach * heading[axis]))
    };
    let ((ahead, exit), (behind, entry)) = (leave(from, 1.0), leave(to, -1.0));
    let angle = |[x, y]: Vertex| libm::atan2(y - bottom.midpoint(top), x - left.midpoint(right));
    let turned = |at: Vertex| (angle(at) - angle(exit)).rem_euclid(std::f64::consts::TAU);
    let mut corners = vec![exit, entry, [left, bottom], [right, bottom], [right, top], [left, top]];
    corners.retain(|&corner| turned(corner) <= turned(entry));
    corners.order_by(|&a, &b| turned(a).total_cmp(&turned(b)));
    (ahead + behind + ALONG_THE_EDGE * turned(entry) * board.width() / 2.0, corners)
}

/// Loops through all pieces, as short as can be found, each with a label on its right.
fn loops(board: &Board, pieces: &[Measured], is_open: bool) -> Vec<(Vec<Vertex>, Label)> {
    let (count, width) = (pieces.len(), board.width());
    let join = |from: usize, to: usize| {
        let inner = (from != to).then(|| within(board, &pieces[from], &pieces[to]));
        let outer = is_open.then(|| round_the_edge(board, &pieces[from], &pieces[to]));
        let shorter = inner.into_iter().chain(outer).min_by(|a, b| a.0.total_cmp(&b.0));
        shorter.unwrap_or((1e3 * width, Vec::new()))
    };
    let joins = (0..count).map(|from| (0..count).map(|to| join(from, to)).collect_vec());
    let joins = joins.collect_vec();

    // Two or three pieces trade their successors for as long as that shortens the whole.
    let mut next = (0..count).collect_vec();
    let mut trade = |group: &[usize]| {
        let pairs = || group.iter().zip(group.iter().cycle().skip(1));
        let gain = pairs().map(|(&a, &b)| joins[a][next[a]].0 - joins[a][next[b]].0).sum::<f64>();
        let pays = gain > 1e-9 * width;
        if pays {
            group.windows(2).for_each(|pair| next.swap(pair[0], pair[1]));
        }
        pays
    };
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            has_changed |= trade(&[a, b]);
            for c in (a + 1..count).filter(|&c| c != b) {
                has_changed |= trade(&[a, b, c]);
            }
        }
    }

    let mut seen = vec![false; count];
    let follow = |mut piece: usize| {
        let mut corners = Vec::new();
        while !std::mem::replace(&mut seen[piece], true) {
            corners.extend(&joins[piece][next[piece]].1);
            piece = next[piece];
        }
        corners.dedup();
        (corners, pieces[piece].labels[0])
    };
    (0..count).map(follow).filter(|(corners, _)| corners.len() >= 3).collect()
}
