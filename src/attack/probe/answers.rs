//! What a run has been told, so that no copy is claimed against the run's own evidence.

use std::rc::Rc;

use nalgebra::DVector;

use super::size;
use crate::attack::event::Asked;
use crate::attack::geometry::Point;
use crate::math::random::{self, Rng, Stream};
use crate::network::{Forward, Label, Network};
use crate::oracle::Query;

/// Coordinates kept over all labels: 12 MB. Beyond it, the label with the most loses half.
const MOST_VALUES: usize = 1_500_000;
/// The same for the queries that measure slopes. They are most of a wide run, and hug a few points.
const MOST_SLOPE_VALUES: usize = 30_000;
/// Multiplications for holding one network to the answers: at least, and per query of the run.
const LEAST_WORK: u64 = 1_000_000_000;
const WORK_PER_ANSWER: u64 = 5000;
/// A boundary may be off by this share of a point's size without being wrong there. The walk
/// places corners no better, and verification tests the pieces between them more finely.
const ROUNDING: f64 = 4e-6;
/// Steps of that length that look for the copy's boundary beside an answer.
const NUDGES: usize = 16;
/// A step is normal, and seldom longer than this many deviations, which must stay within a band.
const LONGEST_NUDGE: f64 = 4.0;
/// The walker in a plane asks at the very tips of corners, and few directions lead into a sharp one.
const NUDGES_IN_A_PLANE: usize = 4096;

/// The answers, by label. Of those that differ only by rounding, as the last steps of a bisection
/// do, one is kept. A long run keeps an even sample, and all it can of the rare labels.
pub(crate) struct Answers {
    /// A shelf per label, and then one per label for the slopes.
    shelves: Vec<Shelf>,
    classes: usize,
    /// Whether the queries that come now measure a slope.
    pub are_slopes: bool,
}

/// The answers of one label.
#[derive(Clone, Default)]
struct Shelf {
    /// How many there were. One in 2^`halvings` is kept.
    count: u64,
    halvings: u32,
    /// Each one's axes, which neighbours share. Their values follow one another.
    axes: Vec<Rc<[u32]>>,
    values: Vec<f64>,
}

impl Shelf {
    fn queries(&self) -> impl Iterator<Item = Query<'_>> {
        let mut rest = &self.values[..];
        self.axes.iter().map(move |axes| {
            Query::new(axes, rest.split_off(..axes.len()).expect("a value per axis"))
        })
    }

    fn halve(&mut self) {
        let kept = self.queries().step_by(2).flat_map(|query| query.values());
        self.values = kept.copied().collect();
        self.axes = self.axes.iter().step_by(2).cloned().collect();
        self.halvings += 1;
    }
}

impl Answers {
    pub fn new(classes: usize) -> Self {
        Self { shelves: vec![Shelf::default(); 2 * classes], classes, are_slopes: false }
    }

    pub fn note(&mut self, query: Query<'_>, label: Label) {
        let (others, slopes) = self.shelves.split_at_mut(self.classes);
        let (shelves, most) =
            if self.are_slopes { (slopes, MOST_SLOPE_VALUES) } else { (others, MOST_VALUES) };
        let (shelf, values) = (&mut shelves[label], query.values());
        shelf.count += 1;
        if (shelf.count - 1).trailing_zeros() < shelf.halvings {
            return;
        }
        let axes = match shelf.axes.last().filter(|axes| ***axes == *query.axes()) {
            Some(axes) => {
                let last = &shelf.values[shelf.values.len() - values.len()..];
                let is_near = |(a, b): (&f64, &f64)| (a - b).abs() < ROUNDING * (1.0 + a.abs());
                if values.iter().zip(last).all(is_near) {
                    return;
                }
                axes.clone()
            }
            None => query.axes().into(),
        };
        let outgrows = shelf.values.len() + values.len() > shelf.values.capacity();
        shelf.axes.push(axes);
        shelf.values.extend_from_slice(values);
        // Looked at only when a shelf has had to grow, which keeps a query cheap.
        while outgrows && shelves.iter().map(|shelf| shelf.values.len()).sum::<usize>() > most {
            let several = shelves.iter_mut().filter(|shelf| shelf.axes.len() > 1);
            let Some(fullest) = several.max_by_key(|shelf| shelf.values.len()) else { break };
            fullest.halve();
        }
    }

    /// Forgets all answers, and returns those that were kept.
    pub fn take(&mut self) -> Vec<Asked> {
        let all = self.sample(usize::MAX).map(|(query, label)| Asked { at: point(query), label });
        let all = all.collect();
        *self = Self::new(self.classes);
        all
    }

    /// The labels that were given, and how often.
    pub fn counts(&self) -> impl Iterator<Item = (Label, u64)> {
        let count = |label: usize| {
            self.shelves[label..].iter().step_by(self.classes).map(|shelf| shelf.count).sum()
        };
        (0..self.classes)
            .map(move |label: usize| (label, count(label)))
            .filter(|&(_, count)| count > 0)
    }

    /// All that are kept, or about `most` of them: each shelf gives an even share of those.
    pub fn sample(&self, most: usize) -> impl Iterator<Item = (Query<'_>, Label)> {
        let is_all = self.shelves.iter().map(|shelf| shelf.axes.len()).sum::<usize>() <= most;
        let used = self.shelves.iter().filter(|shelf| shelf.count > 0).count();
        (0..self.classes).cycle().zip(&self.shelves).flat_map(move |(label, shelf)| {
            let step = if is_all { 1 } else { shelf.axes.len() * used / most.max(1) + 1 };
            shelf.queries().step_by(step).map(move |query| (query, label))
        })
    }

    /// The answers that a network is held to: all that are kept, unless it is a stand-in so large
    /// that they would take longer than the run.
    pub fn for_testing(
        &self,
        network: &Network,
    ) -> impl Iterator<Item = (Query<'_>, Label)> + use<'_> {
        let work =
            LEAST_WORK.max(WORK_PER_ANSWER * self.counts().map(|(_, count)| count).sum::<u64>());
        // Wide queries are sparse, so the first layer costs little.
        let later: usize = network.layers[1..].iter().map(|layer| layer.weight.len()).sum();
        self.sample((work / (later as u64 + 1)).min(u32::MAX.into()) as usize)
    }

    /// Up to `count` wanted answers of each label, drawn evenly.
    pub fn some_of_each(&self, count: usize, wanted: impl Fn(Query) -> bool) -> Vec<Point> {
        let some = |shelf: &Shelf| {
            let all: Vec<_> = shelf.queries().filter(|&query| wanted(query)).collect();
            all.iter().step_by(all.len().div_ceil(count).max(1)).map(|&q| point(q)).collect()
        };
        self.shelves[..self.classes].iter().flat_map(|shelf| -> Vec<_> { some(shelf) }).collect()
    }
}

fn point(query: Query<'_>) -> Point {
    Point::new(query.axes(), DVector::from_column_slice(query.values()))
}

/// The answers that `network` gets wrong by more than rounding: it has the wrong label there and
/// all round. A victim that rounds has a `band` for that.
pub(crate) fn contradictions<'a>(
    network: &'a Network,
    answers: impl Iterator<Item = (Query<'a>, Label)>,
    band: Option<f64>,
) -> impl Iterator<Item = Asked> {
    let mut forward = Forward::new(network);
    // Apart from the attack's own stream, so that looking changes no run.
    let mut rng: Rng = random::seeded(0, Stream::Attack);
    answers.filter_map(move |(query, label)| {
        let is_wrong = forward.label(query.entries()) != label
            && !is_rounding(&mut forward, (query, label), band, &mut rng);
        is_wrong.then(|| Asked { at: point(query), label })
    })
}

/// Whether `copy` has the answer's label right beside its query. Slopes could not tell, since a
/// stand-in is flat on both sides of its boundary.
pub(crate) fn is_rounding(
    copy: &mut Forward,
    (query, label): (Query, Label),
    band: Option<f64>,
    rng: &mut Rng,
) -> bool {
    let step = band.map_or(ROUNDING, |band| band / LONGEST_NUDGE) * size(query.values());
    let nudges = if query.axes().len() == 2 { NUDGES_IN_A_PLANE } else { NUDGES };
    (0..nudges / 2).any(|_| {
        let nudge = random::normals(rng, query.axes().len());
        [step, -step].iter().any(|step| {
            let moved = query.entries().zip(&nudge).map(|((i, x), way)| (i, x + step * way));
            copy.label(moved) == label
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::Layer;

    #[test]
    fn a_network_answers_for_earlier_queries_but_not_for_rounding() {
        let threshold = |at: f64| Network { layers: vec![Layer::new(&[[1.0]], &[-at]).unwrap()] };
        let mut answers = Answers::new(2);
        answers.note(Query::new(&[0], &[2.0]), 1);
        let count = |at| contradictions(&threshold(at), answers.sample(usize::MAX), None).count();
        assert_eq!([2.001, 2.0 + 1e-9, 1.9].map(count), [1, 0, 0]);
    }

    #[test]
    fn an_answer_at_the_tip_of_a_sharp_corner_is_rounding() {
        // Yes in a wedge of one degree, whose tip is at the origin.
        let sides = Layer::new(&[[0.0, 1.0], [0.0, -1.0], [1.0, 0.0]], &[0.0; 3]).unwrap();
        let wedge =
            Network { layers: vec![sides, Layer::new(&[[-115.0, -115.0, 1.0]], &[0.0]).unwrap()] };
        let mut answers = Answers::new(2);
        (1..50).for_each(|step| {
            answers.note(Query::new(&[0, 1], &[-1e-13 * f64::from(step), 0.0]), 1)
        });
        answers.note(Query::new(&[0, 1], &[-0.01, 0.0]), 1);
        assert_eq!(contradictions(&wedge, answers.sample(usize::MAX), None).count(), 1);
    }

    #[test]
    fn a_long_run_keeps_a_bounded_sample_and_all_of_a_rare_label() {
        let (mut answers, axes) = (Answers::new(2), Vec::from_iter(0..100));
        for index in 0..100_000 {
            let values = [f64::from(index); 100];
            answers.note(Query::new(&axes, &values), Label::from(index % 1000 == 7));
        }
        let kept = |label| answers.sample(usize::MAX).filter(move |answer| answer.1 == label);
        assert_eq!(kept(1).count(), 100);
        assert!((MOST_VALUES / 400..=MOST_VALUES / 50).contains(&kept(0).count()));
        assert!(kept(0).any(|(query, _)| query.values()[0] > 99_000.0));
        assert_eq!(answers.sample(300).filter(|answer| answer.1 == 1).count(), 100);
        assert!(answers.sample(300).count() <= 300);
        assert_eq!(answers.counts().collect::<Vec<_>>(), [(0, 99_900), (1, 100)]);
    }
}
