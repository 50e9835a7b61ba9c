//! Which sentences tell a run's result.

use super::{Extraction, Facts, Outcome, Region, RowScore, Scope, Stop};
use crate::attack::evidence::{Doubt, FURTHEST, Score};
use crate::attack::halt::Halt;
use crate::attack::probe::Probe;
use crate::attack::verification::Verification;
use crate::network::Shape;
use crate::oracle::range::InputRange;
use crate::text::{Message, say};

/// Why a run that did not succeed stopped, as a value and in words.
pub(super) fn stop(
    probe: &Probe,
    shape: &Shape,
    halt: Halt,
    score: Option<&Score>,
) -> (Stop, Message) {
    match halt {
        Halt::Spent if probe.is_cancelled() => (Stop::Cancelled, say!("stop.cancelled")),
        Halt::Spent if probe.is_cut_off() => {
            (Stop::CutOff, say!("stop.cut-off", count = probe.queries()))
        }
        Halt::Spent => (Stop::Budget, say!("stop.budget", count = probe.budget())),
        Halt::NoBoundary => (Stop::NoBoundary, no_boundary(probe, shape, score)),
        Halt::Rough if probe.blur > 0.0 => (Stop::Rough, say!("stop.blurred")),
        Halt::Rough => (Stop::Rough, probe.tolerance.blur()),
        Halt::Tied => (Stop::Tied, say!("stop.tied")),
        Halt::TiedRows(count) => (Stop::Tied, say!("stop.tied-rows", count)),
        Halt::TooLarge(why) => (Stop::TooLarge, say!("stop.too-large", why)),
        Halt::Stuck(why) => (Stop::Stuck, why),
    }
}

fn no_boundary(probe: &Probe, shape: &Shape, score: Option<&Score>) -> Message {
    let given: Vec<_> = probe.answers.counts().map(|(label, _)| label).collect();
    let tested = score.map_or(&[][..], |score| &score.asked);
    let tested: Vec<_> = (0..tested.len()).filter(|&label| tested[label] > 0).collect();
    let place = place(probe);
    match (&given[..], &tested[..]) {
        ([], _) => say!("stop.all-refused"),
        (&[label], _) => say!("stop.one-label", label = shape.label_name(label)),
        (_, &[label]) => say!("stop.rare-label", label = shape.label_name(label), place),
        _ => say!("stop.untested", place),
    }
}

/// Where the tests ask.
pub(super) fn place(probe: &Probe) -> Message {
    match &probe.walls {
        _ if probe.bounds.is_some() => say!("place.range"),
        Some(walls) if walls.are_near() => say!("place.box"),
        _ if probe.home().is_some() => say!("place.home"),
        _ => say!("place.origin"),
    }
}

pub(super) fn success(outcome: Outcome, facts: &Facts) -> Message {
    let place = &facts.place;
    match (outcome, facts.shape.outputs(), facts.band) {
        (Outcome::Equivalent, 1, _) => say!("claim.equivalent"),
        (Outcome::Equivalent, ..) => say!("claim.equivalent-classes"),
        (.., Some(_)) => say!("claim.same-labels-outside-band", place),
        (.., None) => say!("claim.same-labels", place),
    }
}

pub(super) fn caveats(run: &Extraction, facts: &Facts) -> Vec<Message> {
    let mut all: Vec<_> = run.home.iter().map(home).collect();
    all.extend(run.rows.map(|RowScore { count, agreeing }| say!("claim.rows", agreeing, count)));
    all.extend(run.doubts.iter().filter_map(|each| doubt(run, facts, each)));
    match run.scope {
        Some(scope) => {
            all.extend(extent(run, facts, scope));
            let count = facts.wrong_ties;
            all.extend((count > 0).then(|| say!("claim.wrong-ties", count)));
        }
        None if run.network.is_some() => all.extend(agreement(run, facts)),
        None => {}
    }
    all
}

/// The first few intervals of where the victim was found to live.
fn home(range: &InputRange) -> Message {
    const LISTED: usize = 4;
    match range.intervals() {
        [[low, high]] => say!("claim.home-shared", low, high),
        each => {
            let named = each.iter().zip(1usize..).take(LISTED);
            let named =
                named.map(|([low, high], input)| say!("claim.home-input", input, low, high));
            let more = (each.len() > LISTED).then(|| say!("list.so-on"));
            say!("claim.home", intervals = Vec::from_iter(named.chain(more)))
        }
    }
}

/// None for a doubt about the weights of a copy that does not even have the labels.
fn doubt(run: &Extraction, facts: &Facts, doubt: &Doubt) -> Option<Message> {
    let (shape, own) = (&facts.shape, run.network.as_ref()?.shape());
    let is_success = run.outcome.is_success();
    Some(match *doubt {
        Doubt::Constant => say!("doubt.constant"),
        Doubt::StandIn if shape.is_hidden() => say!("doubt.shapeless-stand-in", own),
        Doubt::StandIn => say!("doubt.stand-in", shape, own),
        Doubt::RoughLift => say!("doubt.rough-lift"),
        Doubt::Trained => say!("doubt.trained", own),
        Doubt::Unseen { layer, missing: count, width } if is_success => {
            say!("doubt.unseen", count, width, layer)
        }
        Doubt::Unseen { layer, missing: count, width } => {
            say!("doubt.missing", count, width, layer)
        }
        _ if !is_success => return None,
        Doubt::FoundShape if run.doubts.contains(&Doubt::StandIn) => return None,
        Doubt::FoundShape => say!("doubt.found-shape", own),
        Doubt::Fitted if !shape.is_hidden() && own.neurons() > shape.neurons() => {
            say!("doubt.fitted-wider", own, shape)
        }
        Doubt::Fitted => say!("doubt.fitted"),
        Doubt::Split { layer } => say!("doubt.split", layer, own),
        Doubt::Unconfirmed => say!("doubt.unconfirmed"),
        Doubt::OutputOpen => say!("doubt.output-open"),
        Doubt::LinearTerm { .. } => say!("doubt.linear-term", own),
        Doubt::Directions { found, most } => say!("doubt.directions", found, most),
        Doubt::Lift => say!("doubt.lift"),
        Doubt::Conditions => say!("doubt.conditions"),
        Doubt::LoneNeuron => say!("doubt.lone-neuron"),
        Doubt::Imprecise => say!("doubt.imprecise"),
        Doubt::WrongBeyond => say!("doubt.wrong-beyond"),
        Doubt::Rounded if facts.is_blurred => {
            say!("doubt.blurred", band = format!("{:e}", facts.band?))
        }
        Doubt::Rounded => say!("doubt.rounded", band = format!("{:e}", facts.band?)),
    })
}

/// Where a success holds, and how fine it is.
fn extent(run: &Extraction, facts: &Facts, scope: Scope) -> Vec<Message> {
    let (Scope { region, tested, one_in, .. }, shape) = (scope, &facts.shape);
    let is_exact = run.outcome == Outcome::Equivalent;
    // One leaky layer makes it a leaky network.
    let activation = shape.concealed().activation().message();
    let place = match (region, run.reach) {
        (Region::Everywhere, _) => say!("scope.everywhere", shape, activation),
        (Region::Box, _) if is_exact => say!("scope.whole-box", shape, activation),
        (Region::Box, _) => say!("scope.box"),
        (Region::Range, _) => say!("scope.range"),
        (Region::NearHome, Some(reach)) => say!("scope.home-within", reach),
        (Region::NearHome, None) => say!("scope.home"),
        (Region::NearOrigin, Some(FURTHEST)) => say!("scope.far", reach = FURTHEST as u64),
        (Region::NearOrigin, Some(reach)) if facts.traced == Some(reach) => {
            say!("scope.traced", reach)
        }
        (Region::NearOrigin, Some(reach)) => say!("scope.origin-within", reach),
        (Region::NearOrigin, None) => say!("scope.origin"),
    };
    let has_box = facts.covers_box.is_some() && region != Region::Box;
    let outside = has_box.then(|| say!("scope.nor-outside-box"));
    let has_edge = facts.has_range || facts.covers_box == Some(true) || run.home.is_some();
    let inputs = if has_edge { facts.place.clone() } else { say!("place.usual") };
    let fineness = match is_exact {
        true => say!("scope.fineness-if-wrong", tested, inputs, one_in),
        false => say!("scope.fineness", tested, inputs, one_in),
    };
    [Some(place), outside, Some(fineness)].into_iter().flatten().collect()
}

/// How a copy that is no success did in its tests.
fn agreement(run: &Extraction, facts: &Facts) -> Vec<Message> {
    let Some(Verification { spread, spread_agreeing, near, near_agreeing }) = run.verification
    else {
        return vec![say!("claim.untested")];
    };
    let (place, count) = (&facts.place, facts.contradicted);
    let tested = match near {
        0 => say!("claim.agrees", spread_agreeing, spread, place),
        _ => say!("claim.agrees-near", spread_agreeing, spread, place, near_agreeing, near),
    };
    let contradicted = (count > 0).then(|| say!("claim.contradicted", count));
    [tested].into_iter().chain(contradicted).collect()
}
