//! Finding where the label flips along a line (section 6.1).

use nalgebra::DVector;

use super::{Probe, size};
use crate::attack::event::{Asked, Event, Search};
use crate::attack::geometry::Point;
use crate::math::random;
use crate::network::Label;
use crate::oracle::{OUTSIDE, Spent};

/// A ray gives up after doubling its length this often.
const DOUBLINGS: usize = 11;

/// The inputs `start + t · direction`, both given on `axes`.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub axes: &'a [u32],
    pub start: &'a [f64],
    pub direction: &'a [f64],
}

impl<'a> Line<'a> {
    pub fn new(axes: &'a [u32], start: &'a DVector<f64>, direction: &'a DVector<f64>) -> Self {
        Self { axes, start: start.as_slice(), direction: direction.as_slice() }
    }

    pub fn at(&self, t: f64) -> Point {
        let values = self.start.iter().zip(self.direction).map(|(x, d)| x + t * d);
        Point::new(self.axes, DVector::from_iterator(self.axes.len(), values))
    }

    /// The change of `t` that moves the point at `t` by its own size.
    pub fn unit(&self, t: f64) -> f64 {
        let pairs = self.start.iter().zip(self.direction);
        let (at, speed) = pairs.fold((0.0, 0.0), |(at, speed): (f64, f64), (x, d)| {
            (at.max((x + t * d).abs()), speed.max(d.abs()))
        });
        size(&[at]) / speed
    }

    pub fn search(&self, probes: Vec<(f64, Label)>) -> Search {
        let point = |values| Point::new(self.axes, DVector::from_column_slice(values));
        Search { start: point(self.start), direction: point(self.direction), probes }
    }
}

/// Two places `(t, label)` on a line whose labels differ.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bracket {
    pub near: (f64, Label),
    pub far: (f64, Label),
}

impl Bracket {
    pub fn middle(self) -> f64 {
        0.5 * (self.near.0 + self.far.0)
    }
}

/// A boundary point and the labels that meet there. A piece's normal points to `plus`, which is
/// the higher label.
#[derive(Clone, Debug)]
pub(crate) struct Crossing {
    pub at: Point,
    pub plus: Label,
    pub minus: Label,
}

impl Crossing {
    pub fn new(line: &Line, bracket: Bracket) -> Self {
        let (a, b) = (bracket.near.1, bracket.far.1);
        Self { at: line.at(bracket.middle()), plus: a.max(b), minus: a.min(b) }
    }
}

/// What a ray saw: every query, and the boundary point if the label flipped.
pub(crate) struct Shot {
    pub probes: Vec<(f64, Label)>,
    pub crossing: Option<Crossing>,
}

impl Probe<'_> {
    /// Halves `bracket` until it is at most `width` wide. The near end keeps its label.
    pub fn narrow(
        &mut self,
        line: &Line,
        mut bracket: Bracket,
        width: f64,
    ) -> Result<Bracket, Spent> {
        loop {
            let middle = bracket.middle();
            let exhausted = middle == bracket.near.0 || middle == bracket.far.0;
            if exhausted || (bracket.far.0 - bracket.near.0).abs() <= width {
                return Ok(bracket);
            }
            let label = self.label_on(line, middle)?;
            let end = if label == bracket.near.1 { &mut bracket.near } else { &mut bracket.far };
            *end = (middle, label);
        }
    }

    /// Halves `bracket` down to the precision.
    pub fn bisect(&mut self, line: &Line, bracket: Bracket) -> Result<Bracket, Spent> {
        // The precision is relative to the boundary point, whose size a long bracket hides.
        let rough = self.narrow(line, bracket, line.unit(bracket.middle()) / 1024.0)?;
        self.narrow(line, rough, self.tolerance.bracket() * line.unit(rough.middle()))
    }

    /// Grows the line to both sides from t = ±1 until the label flips or a wall ends it, and bisects there.
    /// `in_full` puts every query in the event.
    pub fn shoot(&mut self, line: &Line, in_full: bool) -> Result<Shot, Spent> {
        let (brackets, probes) = self.taped(true, |probe| match probe.grow(line)? {
            Some(wide) => Ok(Some((wide, probe.bisect(line, wide)?))),
            None => Ok(None),
        })?;
        let crossing = brackets.map(|(_, narrow)| Crossing::new(line, narrow));
        let ends = brackets.iter().flat_map(|(wide, _)| [wide.near, wide.far]);
        self.emit(Event::Ray {
            search: in_full.then(|| line.search(probes.clone())),
            ends: ends.map(|(t, label)| Asked { at: line.at(t), label }).collect(),
            found: crossing.as_ref().map(|crossing| crossing.at.clone()),
        });
        Ok(Shot { probes, crossing })
    }

    /// Bisects between two queries on the same axes whose labels differ, and returns the share of
    /// the way at which the first one's label ends.
    pub fn join(&mut self, ends: [Asked; 2], in_full: bool) -> Result<f64, Spent> {
        let [a, b] = &ends;
        let direction = &b.at.values - &a.at.values;
        let line = Line::new(&a.at.axes, &a.at.values, &direction);
        let wide = Bracket { near: (0.0, a.label), far: (1.0, b.label) };
        let (narrow, probes) = self.taped(in_full, |probe| probe.bisect(&line, wide))?;
        let search = in_full.then(|| line.search([vec![wide.near, wide.far], probes].concat()));
        let found = Some(line.at(narrow.middle()));
        self.emit(Event::Ray { search, ends: ends.to_vec(), found });
        Ok(narrow.middle())
    }

    /// The boundary on a random ray along `axes`, scaled up to stand for all inputs, and its direction.
    pub fn random_ray(
        &mut self,
        axes: &[u32],
        in_full: bool,
    ) -> Result<Option<(Crossing, DVector<f64>)>, Spent> {
        let gain = (self.width as f64 / axes.len() as f64).sqrt();
        let scale = gain * random::scale(&mut self.rng, -1.0, 3.0);
        let [start, direction] =
            [(); 2].map(|()| random::normals(&mut self.rng, axes.len()) * scale);
        let start = self.inside(Point::new(axes, start));
        let direction = self.step_inside(&start, direction);
        let shot = self.shoot(&Line::new(axes, &start.values, &direction), in_full)?;
        Ok(shot.crossing.map(|crossing| (crossing, direction)))
    }

    /// A random direction so short that a ray along it finds the boundary nearest to `at`.
    pub fn nudge(&mut self, at: &Point) -> DVector<f64> {
        random::normals(&mut self.rng, at.axes.len()) * (size(at.values.as_slice()) / 1024.0)
    }

    /// The boundary near `at`.
    pub fn shoot_near(&mut self, at: &Point) -> Result<Option<Crossing>, Spent> {
        let direction = self.nudge(at);
        Ok(self.shoot(&Line::new(&at.axes, &at.values, &direction), false)?.crossing)
    }

    /// The boundary point between `near ± offset`, if the labels differ there. No event.
    pub fn pinpoint(
        &mut self,
        near: &Point,
        offset: &DVector<f64>,
    ) -> Result<Option<Crossing>, Spent> {
        let line = Line::new(&near.axes, &near.values, offset);
        let (near, far) = ((-1.0, self.label_on(&line, -1.0)?), (1.0, self.label_on(&line, 1.0)?));
        if near.1 == far.1 || near.1 == OUTSIDE || far.1 == OUTSIDE {
            return Ok(None);
        }
        Ok(Some(Crossing::new(&line, self.bisect(&line, Bracket { near, far })?)))
    }

    fn grow(&mut self, line: &Line) -> Result<Option<Bracket>, Spent> {
        let home = self.label_on(line, 0.0)?;
        if home == OUTSIDE {
            return Ok(None);
        }
        let [back, on] = self.walls.as_ref().map_or([f64::MIN, f64::MAX], |walls| walls.span(line));
        let (mut reached, mut length) = (0.0, 1.0f64);
        for _ in 0..DOUBLINGS {
            for (side, room) in [(1.0, on), (-1.0, -back)].into_iter().filter(|way| way.1 > reached)
            {
                let t = side * length.min(room);
                let far = (t, self.label_on(line, t)?);
                if far.1 != home && far.1 != OUTSIDE {
                    return Ok(Some(Bracket { near: (side * reached, home), far }));
                }
            }
            (reached, length) = (length, 2.0 * length);
        }
        Ok(None)
    }
}
