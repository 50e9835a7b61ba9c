//! Training learns, repeats itself, and gives victims that the walk recovers.

use hardlabel::{Attack, DataSet, Network, Samples, Settings, TrainError, Trainer, Victim};
use hardlabel::{audit, extract};

const STEPS: usize = 4000;

fn train(shape: &str, samples: Samples, steps: usize, seed: u64) -> Result<Network, TrainError> {
    let mut trainer = Trainer::new(&shape.parse().unwrap(), samples, steps, seed)?;
    assert_eq!(trainer.advance(usize::MAX), 0);
    Ok(trainer.network())
}

fn learns_and_is_recovered(set: DataSet, least: f64) {
    for shape in ["2-8-1", "2-6-6-1"] {
        let victim = train(shape, set.samples(1), STEPS, 1).unwrap();
        let accuracy = set.samples(2).accuracy(&victim);
        assert!(accuracy >= least, "{set:?} at {shape}: {accuracy} on fresh points");

        let settings = Settings::builder().attack(Attack::Walk).build().unwrap();
        let run = extract(&mut Victim::new(&victim), &victim.shape(), &settings).unwrap();
        println!("{set:?} at {shape}: {accuracy}, {} queries. {}", run.queries, run);
        assert!(run.outcome.is_success(), "{set:?} at {shape}: {run}");
        let report = audit(&victim, &run.network.unwrap(), 0);
        let near = report.near_boundary.unwrap().share;
        assert!(report.agreement.share >= 0.9999 && near >= 0.999, "{set:?}, {shape}: {report:?}");
    }
}

#[test]
fn circle() {
    learns_and_is_recovered(DataSet::Circle, 0.99);
}

#[test]
fn moons() {
    learns_and_is_recovered(DataSet::Moons, 0.99);
}

#[test]
fn xor() {
    learns_and_is_recovered(DataSet::Xor, 0.99);
}

#[test]
fn spiral() {
    learns_and_is_recovered(DataSet::Spiral, 0.9);
}

#[test]
fn a_seed_gives_one_network_however_the_steps_are_taken() {
    let samples = DataSet::Moons.samples(0);
    let mut trainer = Trainer::new(&"2-4-1".parse().unwrap(), samples.clone(), 300, 5).unwrap();
    while trainer.advance(7) > 0 {}
    assert_eq!(trainer.network(), train("2-4-1", samples.clone(), 300, 5).unwrap());
    assert_ne!(trainer.network(), train("2-4-1", samples, 300, 6).unwrap());
}

#[test]
fn wide_sparse_inputs_of_many_classes_are_learned() {
    let mut samples = Samples::new(784);
    for index in 0..500 {
        let mut input = [0.0; 784];
        for k in 0..20 {
            input[(index * 31 + k * k * 7) % 78 * 10 + index % 10] = 1.0;
            input[(index * 17 + k * 101) % 784] = 0.5;
        }
        samples.push(&input, index % 10).unwrap();
    }
    assert!(samples.accuracy(&train("784-16-10", samples.clone(), 400, 0).unwrap()) > 0.99);
}

#[test]
fn small_points_far_from_the_origin_are_learned() {
    let mut samples = Samples::new(2);
    for index in 0..90 {
        let (x, y) = (index % 9, index / 9);
        samples.push(&[5e3 + 1e-3 * x as f64, 1e-3 * y as f64], x / 3).unwrap();
    }
    assert_eq!(samples.accuracy(&train("2-4-3", samples.clone(), 1000, 0).unwrap()), 1.0);
}

#[test]
fn bad_samples_are_refused_with_their_cause() {
    let mut samples = Samples::new(2);
    assert!(matches!(samples.push(&[1.0], 0), Err(TrainError::Width { .. })));
    assert!(matches!(samples.push(&[1.0, f64::NAN], 0), Err(TrainError::Value(_))));
    assert_eq!(train("2-2-1", samples.clone(), 1, 0), Err(TrainError::OneLabel));
    samples.push(&[1.0, 1.0], 1).unwrap();
    assert_eq!(train("2-2-1", samples.clone(), 1, 0), Err(TrainError::OneLabel));
    samples.push(&[1.0, 1.0], 2).unwrap();
    assert!(matches!(train("2-2-1", samples.clone(), 1, 0), Err(TrainError::Label { .. })));
    assert!(matches!(train("3-2-3", samples.clone(), 1, 0), Err(TrainError::Width { .. })));
    // Points that contradict each other still give finite weights.
    assert!(Network::new(train("2-2-3", samples, 500, 0).unwrap().layers().to_vec()).is_ok());
}
