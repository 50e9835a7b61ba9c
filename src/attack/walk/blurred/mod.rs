//! The walk where a defence blurs the boundary too much to follow it.
//!
//! No single boundary point can be trusted, but their errors average out. So a wide copy is trained,
//! fitted to many points, and then thinned to the victim's shape.

mod points;
mod thin;

use crate::attack::event::{Asked, Method};
use crate::attack::evidence::{Best, Candidate, Doubt, Score};
use crate::attack::halt::Halt;
use crate::attack::learn::{self, Choice, WarmStart};
use crate::attack::probe::Probe;
use crate::attack::settings::Settings;
use crate::math::random::Stream;
use crate::network::{Network, Shape};
use crate::oracle::Defence;
use points::Survey;

/// A step of the fit is cubic in the parameters of the wide copy, which has several times these.
const MOST_PARAMETERS: u64 = 160;
/// Boundary points for each of the victim's parameters: the fewest that are worth a fit, and enough.
const POINTS: [u64; 2] = [2, 12];
const SPARE_POINTS: u64 = 100;
/// What a point costs, roughly, if each question is asked once.
const QUERIES_PER_POINT: u64 = 25;
/// A copy that will be fitted needs only to have all parts of the boundary. It gets so many queries
/// for each parameter, and this share of the work.
const TRAINING_QUERIES: u64 = 300;
const TRAINING_WORK: f64 = 0.02;
/// A coin gives one label so many times in a row once in 32.
const REPEATS: u64 = 5;

/// It never succeeds, so this says why it ended.
pub(super) fn run(probe: &mut Probe, shape: &Shape, settings: &Settings, best: &mut Best) -> Halt {
    let is_random = settings.defences.iter().any(|defence| matches!(defence, Defence::Noise(_)));
    let (parameters, repeats) = (shape.parameters() as u64, if is_random { REPEATS } else { 1 });
    let least = POINTS[0] * parameters * QUERIES_PER_POINT * repeats.div_ceil(2);
    let patience = f64::from(settings.patience);
    let mut train = |probe: &mut Probe, patience| {
        learn::train(probe, shape, patience, WarmStart::none(probe), Choice::LeastSure, best)
    };
    if parameters > MOST_PARAMETERS || probe.left() < 2 * least {
        train(probe, patience);
    } else {
        let queries = (TRAINING_QUERIES * parameters).min(probe.left() / 2);
        probe.isolated(Stream::Training, queries, |probe| train(probe, TRAINING_WORK * patience));
        Best::reserve(probe);
        let survey = Survey::take(probe, (POINTS[1] * parameters + SPARE_POINTS) as usize, repeats);
        if survey.points.len() as u64 >= POINTS[0] * parameters {
            improve(probe, shape, survey, best);
        }
    }
    match probe.answers.counts().count() {
        _ if probe.is_cancelled() || probe.is_cut_off() => Halt::Spent,
        ..=1 => Halt::NoBoundary,
        _ => Halt::Rough,
    }
}

/// Replaces the trained copy by one that is fitted to the survey.
fn improve(probe: &mut Probe, shape: &Shape, Survey { points, labelled }: Survey, best: &mut Best) {
    let Some((trained, _)) = &best.copy else { return };
    let fitted = thin::fit(probe, trained.network.clone(), shape, points, &labelled);
    // Boundary points alone would let a fit swap the labels, or grow a region that the victim lacks.
    let mistakes = |network: &Network| {
        let is_wrong = |asked: &&Asked| network.label(asked.at.values.as_slice()) != asked.label;
        labelled.iter().filter(is_wrong).count() as f64
    };
    let before = mistakes(&trained.network);
    if let Ok(fitted) = Network::new(fitted.layers)
        && mistakes(&fitted) <= before + libm::sqrt(before) + 1.0
    {
        let candidate = Candidate::new(fitted, Method::Trained, vec![Doubt::Trained]);
        best.copy = Some((candidate, Score::default()));
    }
}
