//! What the pieces tell of the last hidden layer beyond its ridges: its signs, and the weights that
//! no ridge has shown.

use itertools::{Itertools, iproduct};

use super::{FAINT, LENIENCY, Reading, layer};
use crate::attack::probe::Probe;
use crate::attack::walk::linear_term;
use crate::attack::walk::ridges::features::features;
use crate::attack::walk::ridges::output;
use crate::attack::walk::ridges::repair::Repair;
use crate::attack::walk::ridges::survey::Survey;
use crate::network::{Activation, Shape};

/// The share of a linear term that the right signs may always leave.
const LEAST_NOISE: f64 = 1e-4;
/// A corrected guess moves its neuron, so the pieces are solved up to so many times.
const CORRECTIONS: usize = 4;

impl Reading {
    /// The same without carriers, if the right signs cancel them. A weight that no ridge has `shown`
    /// still tilts the pieces where its neuron is on, so the carriers may hold that too.
    pub(super) fn without_carriers(
        mut self,
        probe: &mut Probe,
        survey: &Survey,
        shape: &Shape,
        shown: &[Vec<bool>],
    ) -> Option<Self> {
        let (mut masked, depth) = (self.network.clone()?, self.known.len());
        let weight = &mut masked.layers[depth].weight;
        let open: Vec<_> =
            (0..weight.ncols()).filter(|&i| shown.iter().any(|row| !row[i])).collect();
        open.iter().for_each(|&feature| weight.column_mut(feature).fill(0.0));
        let is_loose = self.is_loose();
        let neurons = self.neurons.last_mut()?;
        // The pieces have the last word, so a term that a few loose weights keep up is no bar.
        let strict = (LENIENCY * probe.tolerance.short()).max(LEAST_NOISE);
        let mut noises = [strict].into_iter().chain(is_loose.then_some(linear_term::MOST_NOISE));
        let cancelled = noises.find_map(|noise| {
            linear_term::cancel(&masked, neurons.len(), Activation::Relu, noise)
        })?;
        for (neuron, row) in neurons.iter_mut().zip(cancelled.layers[depth].weight.row_iter()) {
            if row.tr_dot(&neuron.row.rows(0, row.len())) < 0.0 {
                neuron.row.neg_mut();
            }
        }
        if !open.is_empty() && Repair::TakeSlopes.runs() {
            self.finish(probe, survey, shape, false);
            self.take_slopes(survey, shown);
        }
        self.finish(probe, survey, shape, true);
        Repair::TakeSlopes.wins(self.fits && !open.is_empty());
        self.fits.then_some(self)
    }

    /// Moves the carriers' weights to neurons that lack them.
    fn take_slopes(&mut self, survey: &Survey, shown: &[Vec<bool>]) {
        let (Some(neurons), Some([.., hidden, output])) =
            (self.neurons.last_mut(), self.network.as_ref().map(|network| &network.layers[..]))
        else {
            return;
        };
        let (count, inputs) = (neurons.len(), hidden.inputs());
        let linear = output.weight.columns_range(count..) * hidden.weight.rows_range(count..);
        let places: Vec<_> = survey
            .pieces
            .iter()
            .map(|piece| features(&self.known, &piece.crossing.at.values))
            .collect();
        for feature in 0..inputs {
            let mut places = places.iter().filter(|at| at[feature] > 0.0).peekable();
            let is_open = |j: &usize| {
                !shown[*j][feature] && places.clone().all(|at| neurons[*j].row.dot(at) > 0.0)
            };
            if let Some(j) =
                (0..shown.len().min(count)).find(is_open).filter(|_| places.peek().is_some())
            {
                let (outgoing, row) = (output.weight.column(j), &mut neurons[j].row);
                let gain = hidden.weight.row(j).norm() / row.rows(0, inputs).norm();
                row[feature] +=
                    outgoing.dot(&linear.column(feature)) / outgoing.norm_squared() / gain;
            }
        }
    }

    /// A weight that no ridge has `shown` still tilts the pieces where its neuron is on. The output
    /// layer's linear term takes that up, unless the neuron is off at other pieces with that feature.
    /// There the pieces give the weight.
    pub(super) fn correct_guesses(
        &mut self,
        probe: &mut Probe,
        survey: &Survey,
        shape: &Shape,
        shown: &[Vec<bool>],
    ) {
        let (inputs, pieces) = (self.inputs(probe), &survey.pieces);
        let places =
            Vec::from_iter(pieces.iter().map(|p| features(&self.known, &p.crossing.at.values)));
        let Some(neurons) = self.neurons.last_mut() else { return };
        for _ in 0..CORRECTIONS {
            let is_mixed = |&(j, feature): &(usize, usize)| {
                let on = places.iter().filter(|at| at[feature] != 0.0);
                !shown[j][feature] && !on.map(|at| neurons[j].row.dot(at) > 0.0).all_equal()
            };
            let mixed = iproduct!(0..shown.len(), 0..inputs).filter(is_mixed).collect_vec();
            let last = layer(neurons, inputs);
            let solved = output::solve(
                &self.known,
                Some(&last),
                &mixed,
                survey,
                shape.outputs(),
                &mut probe.rng,
            );
            let Some(output) = solved.filter(|_| !mixed.is_empty()) else { return };
            let lengths =
                neurons.iter().map(|neuron| neuron.row.rows(0, inputs).norm()).collect_vec();
            for (&(j, feature), term) in mixed.iter().zip(neurons.len()..) {
                let [own, extra] = [j, term].map(|term| output.weights.column(term));
                neurons[j].row[feature] +=
                    lengths[j] * own.dot(&extra) / own.norm_squared().max(FAINT * FAINT);
            }
            neurons.iter_mut().for_each(|neuron| _ = neuron.row.normalize_mut());
            if output.misfit < LENIENCY * probe.tolerance.short() {
                return;
            }
        }
    }
}
