//! The output layer, as the null vector of a linear system.
//!
//! Since relu(−z) = relu(z) − z, the outputs are linear in the last hidden neurons, whichever way
//! each is turned, together with that layer's own inputs. On each piece the margin between its two
//! labels is zero, and its gradient is along the normal.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::features::{beside, features};
use super::repair::Repair;
use super::survey::Survey;
use crate::attack::event::Asked;
use crate::attack::probe::{BEYOND_ERROR, Piece, size};
use crate::math::random::{self, Rng};
use crate::network::labels::{margin_terms, rival, scored_by};
use crate::network::tangent::{activations, jacobian};
use crate::network::{Label, Layer, Network};

/// Added to the diagonal, relative to its largest entry: just enough for a Cholesky factorisation.
const DAMPING: f64 = 1e-13;
/// A solution counts as the only one if the pieces' errors can move it less than this.
const MOST_ERROR: f64 = 1e-8;
/// Outputs closer than this may be equal in the victim. The weights are a unit vector.
const TIE: f64 = 1e-9;
/// Pieces per unknown of one label, beyond which more add nothing.
const PIECES_PER_TERM: usize = 6;
/// Older pieces still count where fewer than this many of a label have some term on, or off.
const PIECES_PER_STATE: usize = 16;
/// A label gets so many pieces beyond those, however few its unknowns.
const SPARE_PIECES: usize = 100;
/// A piece counts in full if its error is within this many times the least.
const AS_EXACT: f64 = 100.0;
/// Each correction wins back about as many digits as the first solution had.
const CORRECTIONS: usize = 3;
/// Free weights are moved in so many passes over the answers, for a label that loses by this share
/// of its terms, if this share of the way is free. Only its rivals gain from a cautious step.
const PASSES: usize = 3;
const LEAST_LOSS: f64 = 1e-6;
const LEAST_FREE: f64 = 1e-6;
const OVERSHOOT: f64 = 3.0;
/// A tie is broken by this lead, which is still far above the rounding of an output.
const LEAD: f64 = TIE / 1e3;

pub(super) struct Output {
    /// One row per output, on the last hidden neurons, their layer's inputs, and 1.
    pub weights: DMatrix<f64>,
    /// The sine of the largest angle between a piece and the boundary that the weights give it.
    /// It is 1 or more where a piece has its labels the wrong way round.
    pub misfit: f64,
    /// Whether every solution is a multiple of this one, and well apart from all that are not.
    pub is_unique: bool,
}

/// What one piece says about the difference between its two labels' rows.
struct Equations {
    labels: [Label; 2],
    /// These vanish.
    zero: DMatrix<f64>,
    /// This is positive.
    rise: DVector<f64>,
    error: f64,
}

impl Equations {
    fn new(
        known: &[Layer],
        last: Option<&Layer>,
        extras: &[(usize, usize)],
        piece: &Piece,
    ) -> Self {
        let (at, normal) = (&piece.crossing.at.values, piece.plane.normal.normalize());
        let beside = beside(known, piece);
        let (inputs, slopes) = (features(known, at), jacobian(known, &beside));
        let hidden = last.map_or(0, Layer::outputs) + extras.len();
        // A column per term: its gradient, then its value.
        let mut terms = DMatrix::zeros(at.len() + 1, hidden + inputs.len());
        terms.view_mut((0, hidden), (at.len(), slopes.nrows())).tr_copy_from(&slopes);
        terms
            .view_mut((at.len(), hidden), (1, inputs.len()))
            .tr_copy_from(&(&inputs / size(at.as_slice())));
        if let Some(last) = last {
            let mut rows = last.weight.clone().insert_column(last.inputs(), 0.0);
            rows.set_column(last.inputs(), &last.bias);
            let neurons = terms.columns(hidden, inputs.len()) * rows.transpose();
            let values = rows * features(known, &beside);
            for (neuron, column) in
                neurons.column_iter().enumerate().filter(|&(neuron, _)| values[neuron] > 0.0)
            {
                terms.set_column(neuron, &column);
            }
            for (&(neuron, feature), term) in extras.iter().zip(last.outputs()..) {
                let column = terms.column(hidden + feature) * f64::from(values[neuron] > 0.0);
                terms.set_column(term, &column);
            }
        }
        let normal = normal.push(0.0);
        let rise = terms.tr_mul(&normal);
        terms.ger(-1.0, &normal, &rise, 1.0);
        Self {
            labels: [piece.crossing.plus, piece.crossing.minus],
            zero: terms,
            rise,
            error: piece.error,
        }
    }
}

/// The unknowns: a block of terms for each label that was seen but the first, whose row is zero.
struct System {
    equations: Vec<Equations>,
    blocks: Vec<Option<usize>>,
    terms: usize,
    size: usize,
    least_error: f64,
}

impl System {
    /// The blocks of two labels, as `(start, sign)`.
    fn sides(&self, labels: [Label; 2]) -> impl Iterator<Item = (usize, f64)> + Clone {
        let sides = labels.into_iter().zip([1.0, -1.0]);
        sides.filter_map(|(label, sign)| Some((self.blocks[label]? * self.terms, sign)))
    }

    /// Exact pieces count alike, and the rest less.
    fn weight(&self, equations: &Equations) -> f64 {
        (AS_EXACT * self.least_error / equations.error).min(1.0).powi(2)
    }

    fn margin(&self, labels: [Label; 2], unknowns: &DVector<f64>) -> DVector<f64> {
        let sides = self.sides(labels).map(|(start, sign)| unknowns.rows(start, self.terms) * sign);
        sides.fold(DVector::zeros(self.terms), |sum, side| sum + side)
    }

    /// The sum over the pieces of a vector of terms, put into the blocks of their labels.
    fn gather(&self, each: impl Fn(&Equations) -> DVector<f64>) -> DVector<f64> {
        let mut sum = DVector::zeros(self.size);
        for equations in &self.equations {
            let vector = each(equations);
            self.sides(equations.labels)
                .for_each(|(start, sign)| sum.rows_mut(start, self.terms).axpy(sign, &vector, 1.0));
        }
        sum
    }

    fn gram(&self) -> DMatrix<f64> {
        let mut gram = DMatrix::<f64>::zeros(self.size, self.size);
        for equations in &self.equations {
            let block = equations.zero.transpose() * &equations.zero * self.weight(equations);
            for (row, a) in self.sides(equations.labels) {
                for (column, b) in self.sides(equations.labels) {
                    gram.view_mut((row, column), (self.terms, self.terms))
                        .zip_apply(&block, |sum, value| *sum += a * b * value);
                }
            }
        }
        let damping = DAMPING * gram.diagonal().max();
        gram + DMatrix::identity(self.size, self.size) * damping
    }

    /// Corrections from the equations themselves: the Gram matrix has only half their digits.
    fn correct(&self, factors: &Cholesky<f64, Dyn>, mut unknowns: DVector<f64>) -> DVector<f64> {
        for _ in 0..CORRECTIONS {
            let pull = self.gather(|each| {
                each.zero.tr_mul(&(&each.zero * self.margin(each.labels, &unknowns)))
                    * self.weight(each)
            });
            unknowns = (&unknowns - across(factors.solve(&across(pull, &unknowns)), &unknowns))
                .normalize();
        }
        unknowns
    }

    /// The pieces say nothing of a label's weight on a neuron that is off all round its region, so
    /// the label may win where it should not. This moves such weights until each of the `labelled`
    /// terms has its label. The inverse magnifies just those directions that no piece holds.
    fn give_labels(
        &self,
        factors: &Cholesky<f64, Dyn>,
        mut unknowns: DVector<f64>,
        labelled: &[(DVector<f64>, Label)],
    ) -> DVector<f64> {
        let damping = DAMPING * factors.l_dirty().diagonal().max().powi(2);
        for (terms, label) in labelled.iter().cycle().take(PASSES * labelled.len()) {
            let score = |block: &Option<usize>| {
                block.map_or(0.0, |b| unknowns.rows(b * self.terms, self.terms).dot(terms))
            };
            let (other, lead) = rival(&Vec::from_iter(self.blocks.iter().map(score)), *label);
            if lead < -LEAST_LOSS * terms.amax() {
                let mut gradient = DVector::zeros(self.size);
                for (start, sign) in self.sides([*label, other]) {
                    gradient.rows_mut(start, self.terms).axpy(sign, terms, 1.0);
                }
                let free =
                    |vector| across(factors.solve(&across(vector, &unknowns)), &unknowns) * damping;
                let step = free(free(gradient.clone()));
                if step.dot(&gradient) > LEAST_FREE * gradient.norm_squared() {
                    unknowns -= &step * (OVERSHOOT * lead / step.dot(&gradient));
                    unknowns.normalize_mut();
                }
            }
        }
        self.correct(factors, unknowns)
    }

    /// See [`Output::misfit`].
    fn misfit(&self, unknowns: &DVector<f64>) -> f64 {
        let misfit = |each: &Equations| {
            let margin = self.margin(each.labels, unknowns);
            let rise = each.rise.dot(&margin);
            if rise > 0.0 {
                (&each.zero * &margin).norm() / rise - BEYOND_ERROR * each.error
            } else {
                1.0
            }
        };
        self.equations.iter().map(misfit).fold(0.0, f64::max)
    }
}

/// The best outputs on top of the `known` layers and the `last` hidden one. Its neurons are followed
/// by a term for each of the `extras`, (neuron, feature): that feature where that neuron is on.
pub(super) fn solve(
    known: &[Layer],
    last: Option<&Layer>,
    extras: &[(usize, usize)],
    Survey { pieces, misses, .. }: &Survey,
    outputs: usize,
    rng: &mut Rng,
) -> Option<Output> {
    let terms = last.map_or(0, Layer::outputs)
        + extras.len()
        + features(known, &pieces.first()?.crossing.at.values).len();
    let (telling, counts) = telling(pieces, |at| values(known, last, at), terms, outputs.max(2));
    let equations =
        Vec::from_iter(telling.iter().map(|piece| Equations::new(known, last, extras, piece)));
    let seen: Vec<Label> = (0..counts.len()).filter(|&label| counts[label] > 0).collect();
    let blocks =
        (0..counts.len()).map(|label| seen[1..].iter().position(|&other| other == label)).collect();
    let least_error = equations.iter().map(|equations| equations.error).fold(f64::MAX, f64::min);
    let system = System { equations, blocks, terms, size: (seen.len() - 1) * terms, least_error };
    let factors = system.gram().cholesky()?;
    // One step of inverse iteration.
    let unknowns = factors.solve(&system.gather(|each| each.rise.clone())).normalize();
    let mut unknowns = system.correct(&factors, unknowns);
    // The inverse magnifies a random direction by the square of how loosely it is held.
    let random = across(random::normals(rng, system.size), &unknowns);
    let looseness = across(factors.solve(&random), &unknowns).norm().sqrt();
    let (is_tight, has_all) = (looseness * least_error < MOST_ERROR, seen.len() == counts.len());
    let mut misfit = system.misfit(&unknowns);
    if !is_tight && has_all && misfit < LEAST_LOSS && outputs > 2 && extras.is_empty() {
        let on_pieces = pieces.iter().map(|piece| (&piece.crossing.at, piece.crossing.plus));
        let labelled = on_pieces.chain(misses.iter().map(|miss| (&miss.at, miss.label)));
        let labelled = labelled.map(|(at, label)| (values(known, last, &at.values), label));
        unknowns = system.give_labels(&factors, unknowns, &Vec::from_iter(labelled));
        misfit = system.misfit(&unknowns);
    }
    let label = |output: usize| scored_by(output, outputs);
    let weights =
        DMatrix::from_fn(outputs, terms, |output, term| match system.blocks[label(output)] {
            Some(block) => unknowns[block * terms + term],
            // A label that was never seen stays just below one that was.
            None if term == terms - 1 && counts[label(output)] == 0 => -1.0,
            None => 0.0,
        });
    let output = Output { weights, misfit, is_unique: has_all && is_tight };
    output.weights.iter().all(|weight| weight.is_finite()).then_some(output)
}

/// The pieces that add something, and how many of them each label has.
fn telling(
    pieces: &[Piece],
    values: impl Fn(&DVector<f64>) -> DVector<f64>,
    terms: usize,
    classes: usize,
) -> (Vec<&Piece>, Vec<usize>) {
    let mut counts = vec![0; classes];
    let (mut telling, mut shown) = (Vec::new(), vec![vec![0; 2 * terms]; classes]);
    // The latest pieces are where earlier networks were wrong.
    for piece in pieces.iter().rev() {
        let labels = [piece.crossing.plus, piece.crossing.minus];
        let values = values(&piece.crossing.at.values);
        let states =
            values.iter().zip(0..).map(|(&value, term)| 2 * term + usize::from(value > 0.0));
        let states: Vec<_> = states.collect();
        let is_wanted = |&label: &Label| {
            counts[label] < SPARE_PIECES + PIECES_PER_TERM * terms
                || states.iter().any(|&state| shown[label][state] < PIECES_PER_STATE)
        };
        if labels.iter().any(is_wanted) {
            for label in labels {
                counts[label] += 1;
                states.iter().for_each(|&state| shown[label][state] += 1);
            }
            telling.push(piece);
        }
    }
    (telling, counts)
}

/// The terms at a point: the last hidden neurons, their layer's inputs, and 1.
fn values(known: &[Layer], last: Option<&Layer>, at: &DVector<f64>) -> DVector<f64> {
    let inputs = activations(known, at);
    let neurons = last.map(|last| last.activate(&last.apply(&inputs)));
    DVector::from_vec(neurons.iter().flatten().chain(&inputs).copied().chain([1.0]).collect())
}

/// Where two labels tie on a whole region, the last bits decide. This moves the biases just enough
/// for the queries in such a region to get their labels.
pub(super) fn break_ties<'a>(network: &mut Network, labelled: impl Iterator<Item = &'a Asked>) {
    for Asked { at, label } in labelled {
        let outputs = network.outputs(at.values.as_slice());
        let (other, lead) = rival(&outputs, *label);
        if (-TIE..LEAD).contains(&lead) && Repair::BreakTies.runs() {
            let [(output, sign), _] = margin_terms(outputs.len(), (*label, other));
            network.output_mut().bias[output] += sign * (2.0 * lead.abs() + LEAD);
        }
    }
}

/// The part of `vector` at a right angle to `unit`.
fn across(vector: DVector<f64>, unit: &DVector<f64>) -> DVector<f64> {
    &vector - unit * unit.dot(&vector)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The terms are a neuron, x and 1. The neuron is off wherever label 2 has a piece.
    #[test]
    fn a_weight_that_no_piece_holds_gives_way_to_an_answer() {
        let piece = |labels, zero: &[f64], slope: f64| Equations {
            labels,
            zero: DMatrix::from_row_slice(zero.len() / 3, 3, zero),
            rise: DVector::from_vec(vec![0.0, slope, 0.0]),
            error: 1e-12,
        };
        let equations = vec![
            piece([1, 0], &[1.0, 0.0, 0.0, 0.0, 0.0, 1.0], 1.0),
            piece([2, 0], &[0.0, 3.0, -1.0], -1.0),
            piece([2, 1], &[0.0, 3.0, -2.0], -1.0),
        ];
        let blocks = vec![None, Some(0), Some(1)];
        let system = System { equations, blocks, terms: 3, size: 6, least_error: 1e-12 };
        let before = DVector::from_vec(vec![0.0, 1.0, 0.0, 4.0, -1.0, -3.0]).normalize();
        let terms = DVector::from_vec(vec![15.0, 20.0, 1.0]);
        let factors = system.gram().cholesky().unwrap();
        let after = system.give_labels(&factors, before.clone(), &[(terms.clone(), 1)]);
        let wins = |unknowns| system.margin([1, 2], unknowns).dot(&terms) > 0.0;
        assert!(!wins(&before) && wins(&after), "{after}");
        assert!(system.misfit(&after) < 1e-9, "{after}");
    }
}
