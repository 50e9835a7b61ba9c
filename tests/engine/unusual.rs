//! Victims from outside the usual recipe, and a check of a run's claim against its own log.

use hardlabel::{Attack, Extraction, InputRange, Label, Network, Outcome, Region, Stop};
use hardlabel::{extract, oracle_from_fn};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::common::{Table, build, random, settings, table};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// One neuron switches only far out.
    RareNeuron,
    /// Two neurons switch in the same place.
    Twins,
    /// Inputs have large means and spreads, and the attack is not told.
    RawUnits,
    /// The same, and it is given their range.
    InRange,
    /// One label has only a small ball.
    Island,
    /// The output is zero on a region, exactly or up to rounding.
    Tie,
}

pub const KINDS: [Kind; 6] =
    [Kind::RareNeuron, Kind::Twins, Kind::RawUnits, Kind::InRange, Kind::Island, Kind::Tie];

pub fn victim(kind: Kind, seed: u64) -> (Network, Option<InputRange>) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let shapes = match kind {
        Kind::RareNeuron => ["48-10-1", "2-3-1", "12-5-3"],
        _ => ["2-3-1", "4-4-3", "20-5-1"],
    };
    let mut table: Table = table(&random(shapes[seed as usize % 3], seed));
    let (inputs, mut intervals) = (table[0][0].len() - 1, Vec::new());
    match kind {
        Kind::RareNeuron => {
            let length = table[0][0][..inputs].iter().map(|w| w * w).sum::<f64>().sqrt();
            table[0][0][inputs] = -length * rng.random_range(15.0..30.0);
        }
        Kind::Twins => {
            let factor = if rng.random() { 2.0 } else { -0.5 };
            table[0][1] = table[0][0].iter().map(|value| value * factor).collect();
        }
        Kind::RawUnits | Kind::InRange => {
            for input in 0..inputs {
                let spread = libm::exp10(rng.random_range(-2.0..4.0));
                let mean = spread * rng.random_range(-8.0..8.0);
                intervals.push([mean - 3.0 * spread, mean + 3.0 * spread]);
                for row in &mut table[0] {
                    row[input] /= spread;
                    row[inputs] -= row[input] * mean;
                }
            }
        }
        Kind::Island => {
            let (inputs, mut rows) = (1 + seed as usize % 3, Vec::new());
            for input in 0..inputs {
                let centre = rng.random_range(-4.0..4.0);
                let row = |sign: f64| {
                    (0..inputs).map(move |i| sign * f64::from(i == input)).chain([-sign * centre])
                };
                rows.extend([1.0, -1.0].map(|sign| row(sign).collect::<Vec<_>>()));
            }
            let output = [vec![-1.0; rows.len()], vec![rng.random_range(0.1..1.0)]].concat();
            table = vec![rows, vec![output]];
        }
        Kind::Tie => {
            // relu(z) − relu(z + b) + b is zero wherever z is positive.
            let (row, step) = (table[0][0].clone(), rng.random_range(0.5..2.0));
            let mut shifted = row.clone();
            shifted[inputs] += step;
            let output = if seed.is_multiple_of(2) { [1.0, -1.0, step] } else { [1.0, 0.0, 0.0] };
            table = vec![vec![row, shifted], vec![output.to_vec()]];
        }
    }
    (build(&table), InputRange::new(&intervals).ok().filter(|_| kind == Kind::InRange))
}

/// Attacks an unusual victim, and fails the test if the run claims more than is true.
pub fn honest_run(kind: Kind, seed: u64, attack: Attack, budget: u64) -> Extraction {
    let (victim, range) = victim(kind, seed);
    let settings = settings(attack, seed).to_builder().max_queries(budget);
    let settings =
        range.iter().cloned().fold(settings, |all, range| all.range(range)).build().unwrap();
    let (shape, mut log) = (victim.shape(), Vec::<(Vec<f64>, Label)>::new());
    let ask = |input: &[f64]| {
        log.push((input.to_vec(), victim.label(input)));
        log[log.len() - 1].1
    };
    let run = extract(&mut oracle_from_fn(&shape, ask), &shape, &settings).unwrap();
    let case = format!("{attack} on {kind:?} {seed}: {}: {}", run.outcome, run);
    assert_eq!(run.outcome.is_success(), run.stop == Stop::Done, "{case}");
    let Some(found) = &run.network else { return run };

    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let ends = |input: usize| range.as_ref().map(|range| range.intervals()[input]);
    // Usual inputs, `stretch` times as far from their centre.
    let mut draw = |stretch: f64| -> Vec<f64> {
        let scale = libm::exp2(rng.random_range(-1.0..3.0));
        let coordinate = |input| match ends(input) {
            Some([low, high]) => {
                (low + high + stretch * (high - low) * rng.random_range(-1.0..1.0)) / 2.0
            }
            None => stretch * scale * rng.sample::<f64, _>(StandardNormal),
        };
        (0..shape.inputs()).map(coordinate).collect()
    };
    let usual: Vec<_> = (0..2000).map(|_| draw(1.0)).collect();
    let agreeing = usual.iter().filter(|x| found.label(x) == victim.label(x)).count();
    let Some(scope) = run.scope else {
        let count = |label| usual.iter().filter(|x| victim.label(x) == label).count();
        assert!(agreeing + 60 >= (0..shape.classes()).map(count).max().unwrap(), "{case}");
        return run;
    };
    assert!(agreeing >= 1998 && run.verification.unwrap().near > 0, "{case}");

    let is_claimed = |x: &[f64]| {
        let holds = |(input, value): (usize, &f64)| match ends(input) {
            Some([low, high]) => (low..=high).contains(value),
            None => value.abs() <= run.reach.unwrap_or(f64::MAX),
        };
        scope.region == Region::Everywhere || x.iter().enumerate().all(holds)
    };
    for (x, label) in log.iter().filter(|(x, label)| found.label(x) != *label && is_claimed(x)) {
        let size = 1.0 + x.iter().fold(0.0, |size, value| value.abs().max(size));
        let is_rounding = (0..2 * x.len()).any(|way| {
            let mut nudged = x.clone();
            let unit = ends(way / 2).map_or(size, |[low, high]| (high - low).max(x[way / 2].abs()));
            nudged[way / 2] += [3e-5, -3e-5][way % 2] * unit;
            found.label(&nudged) == *label
        });
        assert!(is_rounding, "{case} It is wrong at {x:?}.");
    }
    if run.outcome == Outcome::Equivalent {
        assert!(function_error(&victim, found, (0..500).map(|_| draw(30.0))) < 1e-5, "{case}");
    }
    run
}

/// The largest gap between the victim and the best multiple of `found`, relative to the victim.
fn function_error(
    victim: &Network,
    found: &Network,
    inputs: impl Iterator<Item = Vec<f64>>,
) -> f64 {
    let visible = |y: Vec<f64>| if y.len() > 1 { y.iter().map(|v| v - y[0]).collect() } else { y };
    let pairs = inputs
        .flat_map(|x| visible(victim.outputs(&x)).into_iter().zip(visible(found.outputs(&x))));
    let pairs: Vec<(f64, f64)> = pairs.collect();
    let sum = |term: fn(&(f64, f64)) -> f64| pairs.iter().map(term).sum::<f64>();
    let factor = (sum(|(a, b)| a * b) / sum(|(_, b)| b * b)).max(0.0);
    let gap = pairs.iter().map(|(a, b)| (a - factor * b).abs()).fold(0.0, f64::max);
    gap / (sum(|(a, _)| a * a) / pairs.len() as f64).sqrt()
}
