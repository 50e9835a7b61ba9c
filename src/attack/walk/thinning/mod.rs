//! Fit and thin: the walk where the boundary has no flat pieces to follow.
//!
//! A smooth victim's boundary is a curve, and a defence may blur any victim's. Points of it can
//! still be found. So a wide copy is trained, fitted to many points, and thinned to the neurons
//! that it needs. While tests show it to be wrong, it gets more points, grows, and is thinned again.

mod neurons;
mod points;
mod thin;

use crate::attack::event::{Asked, Change, Event, Method, Step};
use crate::attack::evidence::{Best, Candidate, Doubt, Effort, Score, Test, check};
use crate::attack::halt::Halt;
use crate::attack::learn::{self, Choice, WarmStart};
use crate::attack::probe::Probe;
use crate::attack::settings::Settings;
use crate::math::random::Stream;
use crate::network::{Network, Shape};
use crate::oracle::Defence;
use crate::text::say;
use points::Survey;
use thin::{Fitted, Thinner};

/// How much a fit takes on, for each of the victim's parameters where it is a count.
struct Plan {
    /// A step is cubic in the parameters of the wide copy, which has more than these.
    most_parameters: usize,
    /// Boundary points, and how many more in all, which a small victim needs.
    points: [usize; 2],
    /// What a point costs, roughly, if each question is asked once.
    queries_per_point: u64,
    /// A copy that will be fitted needs only to have all parts of the boundary.
    training_queries: u64,
}

const SHARP: Plan =
    Plan { most_parameters: 800, points: [5, 40], queries_per_point: 60, training_queries: 100 };
/// No single point of a blurred boundary can be trusted, but their errors average out.
const BLURRED: Plan =
    Plan { most_parameters: 160, points: [12, 100], queries_per_point: 25, training_queries: 300 };

/// Fewer points than so many for each parameter are not worth a fit.
const FEWEST_POINTS: usize = 2;
/// A coin gives one label so many times in a row once in 32.
const REPEATS: u64 = 5;
/// The patience of a training for each squared parameter and at most, and where no test will follow.
const TRAINING: [f64; 2] = [2e-5, 0.8];
const UNTESTED_TRAINING: f64 = 0.16;
/// The multiplications of one unit of patience for each squared parameter, and at most.
const WORK: [u64; 2] = [1_500_000, 8_000_000_000];
/// The hidden layers that are tried in turn if the shape is hidden. An ample one sets the work.
const GUESSES: [&[usize]; 7] = [&[2], &[4], &[8], &[6, 6], &[16], &[12, 12], &[32]];
const AMPLE: usize = 2;
/// Copies that are trained, at most, and tests that each of them gets.
const STARTS: usize = 40;
const ROUNDS: usize = 12;
/// Without a test, up to so many copies are trained while the best has so few neurons too many.
const UNTESTED_STARTS: usize = 3;
const NEARLY_THIN: usize = 2;
/// A copy is given up after so many rounds in a row that left more than this share of its cost.
const IDLE_ROUNDS: usize = 2;
const PROGRESS: f64 = 0.25;
/// A copy that is not yet exact is wrong all along its boundary, so one miss for so many parameters will do.
const PARAMETERS_PER_MISS: usize = 3;

/// Succeeds once the copy in `best` has passed its check, which takes a sharp boundary.
pub(super) fn run(
    probe: &mut Probe,
    shape: &Shape,
    settings: &Settings,
    best: &mut Best,
) -> Result<(), Halt> {
    let halt = match search(probe, shape, settings, best) {
        Ok(()) => return Ok(()),
        Err(halt) => halt,
    };
    if best.copy.is_none() && halt != Halt::NoBoundary && !probe.is_cancelled() {
        let (guess, start) = (guess(shape, AMPLE), WarmStart::none(probe));
        Best::reserve(probe);
        learn::train(probe, &guess, settings.patience.into(), start, Choice::LeastSure, best);
    }
    Err(match probe.answers.counts().count() {
        _ if probe.is_cancelled() || probe.is_cut_off() => Halt::Spent,
        ..=1 if halt != Halt::Spent || probe.is_too_blurred() => Halt::NoBoundary,
        _ if probe.is_too_blurred() => Halt::Rough,
        _ => halt,
    })
}

/// The victim's shape, or if that is hidden the guess number `index`.
fn guess(shape: &Shape, index: usize) -> Shape {
    if shape.is_hidden() {
        shape.with_hidden(GUESSES[index % GUESSES.len()])
    } else {
        shape.clone()
    }
}

/// Trains one wide copy after another, and fits each, until one passes or the work is done.
fn search(
    probe: &mut Probe,
    told: &Shape,
    settings: &Settings,
    best: &mut Best,
) -> Result<(), Halt> {
    let plan = if probe.blur > 0.0 { BLURRED } else { SHARP };
    let is_random = settings.defences.iter().any(|defence| matches!(defence, Defence::Noise(_)));
    let (usual, repeats) = (guess(told, AMPLE).parameters(), if is_random { REPEATS } else { 1 });
    if usual > plan.most_parameters {
        let parameters = plan.most_parameters;
        return Err(Halt::TooLarge(say!("walk.too-large-to-fit", parameters, shape = told)));
    }
    Best::reserve(probe);
    let least = (FEWEST_POINTS * usual) as u64 * plan.queries_per_point * repeats.div_ceil(2);
    if probe.left() < 2 * least {
        return Err(Halt::Spent);
    }
    if !probe.tolerance.is_hopeless() {
        probe.calibrate(told)?;
    }
    // Without a test there are few fits, and no telling that a guess is too thin.
    let is_hopeless = probe.tolerance.is_hopeless();
    let work = if is_hopeless { WORK[1] } else { WORK[1].min(WORK[0] * (usual * usual) as u64) };
    let work = work * u64::from(settings.patience);
    let (mut thinner, mut labelled) = (Thinner::new(work, told), Vec::new());
    for start in if is_hopeless { AMPLE } else { 0 }..STARTS {
        let shape = guess(told, start);
        let parameters = shape.parameters();
        if parameters > plan.most_parameters {
            continue;
        }
        let training = (plan.training_queries * parameters as u64).min(probe.left() / 2);
        let wanted =
            (plan.points[0] * parameters + plan.points[1]).saturating_sub(thinner.points());
        if wanted > 0 {
            probe.step(Step::Points);
            let survey = Survey::take(probe, wanted, repeats, training);
            labelled.extend(survey.labelled.iter().cloned());
            thinner.take_in(probe, survey);
        }
        if probe.answers.counts().count() == 1 && probe.left() > 0 {
            return Err(Halt::NoBoundary);
        }
        if thinner.points() < FEWEST_POINTS * parameters {
            break;
        }
        if is_hopeless {
            return Err(untested(probe, &mut thinner, (&shape, training), &labelled, best));
        }
        let wide = train(probe, &thinner, &shape, training, best).ok_or(Halt::Spent)?;
        if pursue(probe, &mut thinner, wide, &shape, best)? {
            return Ok(());
        }
        if thinner.is_spent(probe) {
            break;
        }
    }
    Err(if probe.left() == 0 { Halt::Spent } else { Halt::Stuck(say!("walk.no-exact-fit")) })
}

/// A copy that is wider than `shape`, after a short training. Exact points can mend a poor one, and
/// a test tells when they have not. With blurred ones, the first copy has to be good.
fn train(
    probe: &mut Probe,
    thinner: &Thinner,
    shape: &Shape,
    queries: u64,
    best: &mut Best,
) -> Option<Fitted> {
    let (mut start, mut patience) = (WarmStart::none(probe), UNTESTED_TRAINING);
    if !probe.tolerance.is_hopeless() {
        start.spare = shape.hidden().iter().max().map_or(0, |widest| widest / 2 + 2);
        patience = TRAINING[1].min(TRAINING[0] * shape.parameters().pow(2) as f64);
    }
    let mut own = Best::default();
    probe.step(Step::Train);
    probe.isolated(Stream::Training, queries, |probe| {
        probe.quietly(|probe| {
            learn::train(probe, shape, patience, start, Choice::LeastSure, &mut own)
        })
    });
    let (trained, _) = own.copy?;
    best.offer(trained.clone(), Score::default(), false);
    probe.step(Step::Thin);
    Some(thinner.start(probe, trained.network, Change::Start))
}

/// Fits and tests a copy for as long as it gets better. Returns whether it has passed its check.
fn pursue(
    probe: &mut Probe,
    thinner: &mut Thinner,
    mut wide: Fitted,
    shape: &Shape,
    best: &mut Best,
) -> Result<bool, Halt> {
    let (mut least, mut idle) = (f64::MAX, 0);
    for _ in 0..ROUNDS {
        let (copy, thin) = thinner.fit(probe, wide, shape);
        let mut misses = test(probe, &copy.network, best)?;
        if misses.is_empty() {
            return Ok(true);
        }
        let is_exact = thinner.is_exact(&copy);
        (least, idle) = if is_exact || thin.cost < PROGRESS * least {
            (thin.cost, 0)
        } else {
            (least, idle + 1)
        };
        if idle == IDLE_ROUNDS || thinner.is_spent(probe) {
            break;
        }
        misses.truncate(if is_exact {
            usize::MAX
        } else {
            shape.parameters() / PARAMETERS_PER_MISS + 1
        });
        let survey = Survey::near(probe, &copy.network, misses);
        thinner.take_in(probe, survey);
        probe.step(Step::Thin);
        wide = thinner.grow(probe, if is_exact { copy } else { thin });
    }
    Ok(false)
}

/// Some queries on which `network` is wrong. If a quick test finds none, it gets the whole check.
fn test(probe: &mut Probe, network: &Network, best: &mut Best) -> Result<Vec<Asked>, Halt> {
    let Ok(network) = Network::new(network.layers.clone()) else {
        return Err(Halt::Stuck(say!("walk.no-exact-fit")));
    };
    let candidate = Candidate::new(network.clone(), Method::Thinned, vec![Doubt::Fitted]);
    // If the queries end in the test, this is still better than a copy that was only trained.
    best.offer(candidate.clone(), Score::default(), false);
    let mut quick = Test::default();
    quick.run(probe, &network, Effort::QUICK, probe.inputs(f64::MAX))?;
    if !quick.misses.is_empty() {
        best.offer(candidate, quick.score, false);
        return Ok(quick.misses);
    }
    probe.emit(Event::Fitted { network, method: Method::Thinned });
    check::examine(probe, candidate, best)
}

/// Gives `best` the thinnest of a few fits, where no copy could pass a test.
fn untested(
    probe: &mut Probe,
    thinner: &mut Thinner,
    (shape, queries): (&Shape, u64),
    labelled: &[Asked],
    best: &mut Best,
) -> Halt {
    let mistakes = |network: &Network| {
        let is_wrong = |asked: &&Asked| network.label(asked.at.values.as_slice()) != asked.label;
        labelled.iter().filter(is_wrong).count() as f64
    };
    let spare = |network: &Network| network.shape().neurons().saturating_sub(shape.neurons());
    let mut thinnest: Option<Network> = None;
    for _ in 0..UNTESTED_STARTS {
        let Some(wide) = train(probe, thinner, shape, queries, best) else { break };
        let before = mistakes(&wide.network);
        // Boundary points alone would let a fit swap the labels, or grow a region that the victim lacks.
        if let Ok(fitted) = Network::new(thinner.fit(probe, wide, shape).0.network.layers)
            && mistakes(&fitted) <= before + libm::sqrt(before) + 1.0
            && thinnest.as_ref().is_none_or(|other| spare(&fitted) < spare(other))
        {
            thinnest = Some(fitted);
        }
        let is_near =
            thinnest.as_ref().is_some_and(|copy| (1..=NEARLY_THIN).contains(&spare(copy)));
        if !is_near || probe.left() < queries {
            break;
        }
    }
    if let Some(fitted) = thinnest {
        let candidate = Candidate::new(fitted, Method::Thinned, vec![Doubt::Trained]);
        best.offer(candidate, Score::default(), false);
    }
    Halt::Rough
}
