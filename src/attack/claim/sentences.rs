//! A run's result in plain words.

use itertools::Itertools;

use super::{Extraction, Outcome, Region, RowScore, Scope, Stop};
use crate::attack::evidence::{Doubt, FURTHEST, Score};
use crate::attack::halt::Halt;
use crate::attack::probe::Probe;
use crate::attack::verification::Verification;
use crate::network::Shape;
use crate::oracle::range::InputRange;
use crate::words::{grouped, label_name};

/// Why a run that did not succeed stopped, as a value and in words.
pub(super) fn stop(
    probe: &Probe,
    shape: &Shape,
    halt: Halt,
    score: Option<&Score>,
) -> (Stop, String) {
    match halt {
        Halt::Spent if probe.is_cancelled() => (Stop::Cancelled, "The run was cancelled.".into()),
        Halt::Spent => {
            let budget = grouped(probe.budget());
            (Stop::Budget, format!("The budget of {budget} queries was too small to finish."))
        }
        Halt::NoBoundary => (Stop::NoBoundary, no_boundary(probe, shape, score)),
        Halt::Rough => (Stop::Rough, probe.tolerance.blur()),
        Halt::Tied => (
            Stop::Tied,
            "The victim's outputs tie on a whole region, where rounding picks the label from one \
             input to the next, so no boundary can be followed there."
                .into(),
        ),
        Halt::TiedRows(count) => (
            Stop::Tied,
            format!(
                "The copy has the victim's boundary, but {} of the data's rows lie right on it, \
                 and there the victim's own rounding picks another label.",
                grouped(count)
            ),
        ),
        Halt::TooLarge(why) => {
            (Stop::TooLarge, format!("The search is too large to finish. {why}"))
        }
        Halt::Stuck(why) => (Stop::Stuck, why),
    }
}

fn no_boundary(probe: &Probe, shape: &Shape, score: Option<&Score>) -> String {
    let given: Vec<_> = probe.answers.counts().map(|(label, _)| label).collect();
    let tested = score.map_or(&[][..], |score| &score.asked);
    let tested: Vec<_> = (0..tested.len()).filter(|&label| tested[label] > 0).collect();
    let place = place(probe);
    match (&given[..], &tested[..]) {
        (&[label], _) => format!(
            "The victim gave one label, {}, everywhere that the attack asked, so there is no \
             boundary to learn from.",
            label_name(shape, label)
        ),
        (_, &[label]) => format!(
            "The victim gave one label, {}, to every random input {place}. It has another, but \
             too far out or too seldom to test a copy beside its boundary.",
            label_name(shape, label)
        ),
        _ => format!("The copy could not be tested beside a boundary {place}."),
    }
}

/// Where the tests ask.
pub(super) fn place(probe: &Probe) -> &'static str {
    match &probe.walls {
        _ if probe.bounds.is_some() => "in the range",
        Some(walls) if walls.are_near() => "in the box",
        _ if probe.home().is_some() => "where the victim lives and round the origin",
        _ => "round the origin",
    }
}

pub(super) fn success(run: &Extraction) -> String {
    match (run.outcome, run.facts.shape.outputs()) {
        (Outcome::Equivalent, 1) => {
            "The copy is the victim's function, up to a positive factor: the boundary leaves no \
             other weights possible."
                .into()
        }
        (Outcome::Equivalent, _) => {
            "The copy is the victim's function, up to a positive factor and a term that all \
             classes share: the boundary leaves no other weights possible."
                .into()
        }
        _ => format!(
            "The copy gave the victim's label in every test {}, {}.",
            run.facts.place,
            match run.facts.band {
                Some(_) => "outside a thin band along the boundary",
                None => "also right beside the boundary",
            }
        ),
    }
}

pub(super) fn caveats(run: &Extraction) -> Vec<String> {
    let mut all: Vec<_> = run.home.iter().map(home).collect();
    all.extend(run.rows.map(|RowScore { count, agreeing }| {
        let (count, agreeing) = (grouped(count), grouped(agreeing));
        format!("The copy gives the victim's label on {agreeing} of {count} rows of the data.")
    }));
    all.extend(run.doubts.iter().filter_map(|each| doubt(run, each)));
    match run.scope {
        Some(scope) => all.extend(extent(run, scope).into_iter().chain(wrong_ties(run))),
        None => all.extend(run.network.as_ref().map(|_| agreement(run))),
    }
    all
}

/// The first few intervals of where the victim was found to live.
fn home(range: &InputRange) -> String {
    const LISTED: usize = 4;
    let interval = |[low, high]: &[f64; 2]| format!("{low} to {high}");
    let intervals = match range.intervals() {
        [all] => format!("inputs of about {}", interval(all)),
        each => {
            let named = each
                .iter()
                .zip(1..)
                .map(|(ends, i)| format!("input {i} at about {}", interval(ends)));
            let more = if each.len() > LISTED { ", and so on" } else { "" };
            named.take(LISTED).join(", ") + more
        }
    };
    format!("The victim does not live round the origin. Its labels place it with {intervals}.")
}

fn wrong_ties(run: &Extraction) -> Option<String> {
    let count = Some(run.facts.wrong_ties).filter(|&count| count > 0)?;
    Some(format!(
        "Some whole-number inputs lie right on the boundary, where rounding picks the \
         label. The copy differs on {} of those that were tried.",
        grouped(count)
    ))
}

/// None for a doubt about the weights of a copy that does not even have the labels.
fn doubt(run: &Extraction, doubt: &Doubt) -> Option<String> {
    let (shape, own) = (&run.facts.shape, run.network.as_ref()?.shape());
    let is_success = run.outcome.is_success();
    Some(match *doubt {
        Doubt::Constant => "The copy gives the commonest label everywhere.".into(),
        Doubt::StandIn => format!(
            "No {shape} network was found, so the copy is a stand-in of shape {own}, built from \
             the boundary's pieces."
        ),
        Doubt::RoughLift => {
            "The budget left only a few digits for each weight outside the slice.".into()
        }
        Doubt::Trained => format!("The copy is a {own} network that was trained on the answers."),
        Doubt::Unseen { layer, missing, width } => format!(
            "{missing} of the {width} neurons of layer {layer} {}",
            match is_success {
                true =>
                    "never bent the boundary on their own. Such a neuron is dead, always on, a \
                     twin of another, or switches only away from the boundary.",
                false => "were not recovered.",
            }
        ),
        _ if !is_success => return None,
        Doubt::Fitted => "Other weights may have the same boundary.".into(),
        Doubt::Unconfirmed => {
            "Some weights fit the boundary, but too little of it confirms them.".into()
        }
        Doubt::OutputOpen => "Other output weights fit the measured pieces too.".into(),
        Doubt::LinearTerm { .. } => format!(
            "The copy has shape {own}, in which neurons that are always on carry a linear term."
        ),
        Doubt::Directions { found, most } => format!(
            "The victim was seen to respond to {found} of the {most} directions of the input that \
             its shape allows."
        ),
        Doubt::Lift => "On the inputs outside the slice, the weights of some neurons could not be \
                        told apart."
            .into(),
        Doubt::Conditions => {
            "If the victim meets the paper's conditions, these are its weights up to scale. With \
             several hidden layers, labels cannot confirm that it does."
                .into()
        }
        Doubt::LoneNeuron => {
            "A layer of one neuron bends away from the boundary, so labels cannot show its bias."
                .into()
        }
        Doubt::Imprecise => {
            "The pieces fix the weights too loosely at this precision to call them the victim's."
                .into()
        }
        Doubt::WrongBeyond => "The copy is wrong on some answers from further out.".into(),
        Doubt::Rounded => format!(
            "The victim rounds its numbers, so the claim leaves open a band along the boundary: \
             the inputs that are nearer to it than {:e} of their size.",
            run.facts.band?
        ),
    })
}

/// Where a success holds, and how fine it is.
fn extent(run: &Extraction, Scope { region, tested, one_in, .. }: Scope) -> [String; 2] {
    let (facts, tested, one_in) = (&run.facts, grouped(tested), grouped(one_in));
    let usual = match region {
        Region::NearHome => {
            "The claim is for that place, out to a few times its width, and for inputs of about \
             0.3 to 11 in size"
        }
        _ => "The claim is for inputs of about 0.3 to 11 in size",
    };
    let is_exact = run.outcome == Outcome::Equivalent;
    let mut place = match (region, run.reach, facts.traced) {
        (Region::Everywhere, ..) => format!(
            "This holds for every input, and assumes that the victim is a {} ReLU network.",
            facts.shape
        ),
        (Region::Box, ..) if is_exact => format!(
            "This holds for every input in the box that the victim answers in, and assumes that it \
             is a {} ReLU network there.",
            facts.shape
        ),
        (Region::Box, ..) => {
            "Nothing is claimed outside the box that the victim answers in.".into()
        }
        (Region::Range, ..) => "Nothing is claimed outside the range.".into(),
        (Region::NearOrigin, Some(FURTHEST), _) => {
            format!("The claim is for inputs up to ±{}.", grouped(FURTHEST as u64))
        }
        (Region::NearOrigin, Some(reach), traced) if traced == Some(reach) => {
            format!("The boundary was traced out to ±{reach}, and nothing is claimed beyond.")
        }
        (_, Some(reach), _) => format!("{usual}, and nothing is claimed beyond ±{reach}."),
        (_, None, _) => format!("{usual}."),
    };
    if facts.covers_box.is_some() && region != Region::Box {
        place += " Nor is anything claimed outside the box that the victim answers in.";
    }
    let has_edge = facts.has_range || facts.covers_box == Some(true) || run.home.is_some();
    let inputs = if has_edge { facts.place } else { "mostly of size 0.3 to 11" };
    let fineness = match is_exact {
        true => format!("If it is not, the tests at {tested} inputs, {inputs},"),
        false => format!("The tests at {tested} inputs, {inputs},"),
    };
    [
        place,
        format!("{fineness} could have missed a region that holds one in {one_in} of such inputs."),
    ]
}

fn agreement(run: &Extraction) -> String {
    let Some(Verification { spread, spread_agreeing, near, near_agreeing }) = run.verification
    else {
        return "The copy has not been tested.".into();
    };
    let of = |part, whole| format!("{} of {}", grouped(part), grouped(whole));
    let (random, place) = (of(spread_agreeing, spread), run.facts.place);
    let mut sentence = format!("The copy agrees on {random} random inputs {place}");
    if near > 0 {
        sentence += &format!(", and on {} right beside its boundary", of(near_agreeing, near));
    }
    if run.facts.contradicted > 0 {
        let count = grouped(run.facts.contradicted);
        sentence += &format!(", but is wrong on {count} of the run's earlier answers");
    }
    sentence + "."
}
