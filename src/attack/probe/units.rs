//! Between the victim's own inputs and the standard coordinates in which an attack works.

use nalgebra::DVector;

use super::{Probe, Walls};
use crate::attack::event::Asked;
use crate::attack::geometry::Point;
use crate::network::{Label, Network};
use crate::oracle::data::Data;
use crate::oracle::range::{Converter, Units};
use crate::oracle::{OUTSIDE, Spent};

impl Probe<'_> {
    /// None while points are the victim's own inputs.
    pub fn units(&self) -> Option<&Units> {
        self.converter.as_ref().map(|converter| &converter.units)
    }

    /// Changes the coordinates. The answers so far are taken out, and returned as inputs.
    pub fn move_to(&mut self, units: Option<Units>) -> Vec<Asked> {
        let mut answers = self.answers.take();
        answers.iter_mut().for_each(|asked| asked.at = self.input(&asked.at));
        self.walls = self.oracle.domain().map(|domain| match &units {
            Some(units) => Walls(units.walls(domain)),
            None => Walls::new(domain, self.width),
        });
        self.converter = units.map(Converter::new);
        answers
    }

    /// The victim's own input at a point.
    pub fn input(&self, at: &Point) -> Point {
        let input = |units: &Units| Point::dense(units.input(&at.filled(self.width)));
        self.units().map_or_else(|| at.clone(), input)
    }

    /// The point of one of the victim's own inputs.
    pub fn point(&self, input: &Point) -> Point {
        let point = |units: &Units| Point::dense(units.standard(input.query()));
        self.units().map_or_else(|| input.clone(), point)
    }

    /// A network of points, as one of the victim's own inputs.
    pub fn restore(&self, network: Network) -> Network {
        self.units().iter().fold(network, |network, units| units.restore(network))
    }

    /// Whether one of the victim's own inputs lies in its box, if it has one.
    pub fn answers_at(&self, input: &Point) -> bool {
        self.oracle.domain().is_none_or(|domain| domain.holds(input.query()))
    }

    /// Asks at exactly this input, which a detour by its point would round.
    pub fn label_input(&mut self, input: &Point) -> Result<Label, Spent> {
        let label = self.oracle.label(input.query())?;
        if label != OUTSIDE {
            self.remember(input, label);
        }
        Ok(label)
    }

    /// Asks for the label of each row that lies in the box. Under a budget, an even sample of them gets a quarter of it.
    pub fn label_rows(&mut self, data: &Data) {
        let affordable = (self.budget() / 4).clamp(1, u32::MAX.into()) as usize;
        for row in data.rows().iter().step_by(data.rows().len().div_ceil(affordable)) {
            let at = Point::dense(DVector::from_column_slice(row));
            let Ok(label) = self.label_input(&at) else { return };
            self.rows.extend((label != OUTSIDE).then_some(Asked { at, label }));
        }
    }

    /// The labelled rows as points.
    pub fn row_points(&self) -> impl Iterator<Item = Asked> {
        self.rows.iter().map(|row| Asked { at: self.point(&row.at), label: row.label })
    }

    /// Whether points are in a slice's coordinates, in which most inputs have no place.
    pub fn is_in_slice(&self) -> bool {
        self.frame.is_some()
    }

    /// The coordinates, if the attack found them by itself and so makes its claim beyond them too.
    pub fn home(&self) -> Option<&Units> {
        self.units().filter(|_| self.bounds.is_none() && !self.is_in_slice())
    }

    /// Holds later copies to an answer at one of the victim's own inputs.
    pub fn remember(&mut self, input: &Point, label: Label) {
        let at = self.point(input);
        self.answers.note(at.query(), label);
    }
}
