//! The attack sees labels, the shape and its own seed, and nothing else.

use std::path::Path;

use hardlabel::{Attack, Label, Network, Oracle, Outcome, Query, Settings, Stop, Victim, extract};

use crate::common::random;

const ATTACKS: [Attack; 2] = [Attack::Paper, Attack::Walk];

fn victim() -> Network {
    let layers = r#"{"layers": [
        {"weight": [[1.0, 0.3], [-0.2, 0.9]], "bias": [0.1, -0.4]},
        {"weight": [[0.8, 1.3]], "bias": [-1.1]}]}"#;
    serde_json::from_str(layers).unwrap()
}

fn settings(attack: Attack) -> Settings {
    Settings::builder().attack(attack).seed(7).build().unwrap()
}

struct Recorder<'a>(Victim<'a>, Vec<Label>);

impl Oracle for Recorder<'_> {
    fn label(&mut self, query: Query<'_>) -> Label {
        let label = self.0.label(query);
        self.1.push(label);
        label
    }
}

struct Replay(std::vec::IntoIter<Label>);

impl Oracle for Replay {
    fn label(&mut self, _: Query<'_>) -> Label {
        self.0.next().expect("the replay asks no more than the run did")
    }
}

#[test]
fn recorded_labels_alone_give_the_same_network_bit_for_bit() {
    // A fit in the plane, ridges, deep ridges, both kinds of lift, and several classes.
    let shapes = ["2-4-1", "2-4-3", "3-6-1", "10-6-5-1", "100-2-1", "64-12-1", "16-8-3"];
    let walks = shapes.map(|shape| (random(shape, 1), Attack::Walk));
    for (network, attack) in ATTACKS.map(|attack| (victim(), attack)).into_iter().chain(walks) {
        let settings = settings(attack);
        let shape = network.shape();
        let mut recorder = Recorder(Victim::new(&network), Vec::new());
        let run = extract(&mut recorder, &shape, &settings).unwrap();
        assert!(run.outcome.is_success(), "{run}");
        let labels = recorder.1;
        assert_eq!(run.queries, labels.len() as u64, "every query is counted");
        drop(network);

        let mut replay = Replay(labels.into_iter());
        let again = extract(&mut replay, &shape, &settings).unwrap();
        assert_eq!(replay.0.len(), 0);
        // Debug output tells all f64 apart, also 0.0 from -0.0.
        assert_eq!(format!("{again:?}"), format!("{run:?}"));
    }
}

#[test]
fn recorded_labels_alone_give_the_same_trained_copy() {
    for attack in [Attack::Walk, Attack::Train] {
        let (network, mut settings) = (random("5-4-4-3", 1), settings(attack));
        settings = settings.to_builder().max_queries(500).build().unwrap();
        let mut recorder = Recorder(Victim::new(&network), Vec::new());
        let run = extract(&mut recorder, &network.shape(), &settings).unwrap();
        assert_eq!(run.queries, recorder.1.len() as u64);
        assert_eq!(
            extract(&mut Replay(recorder.1.into_iter()), &network.shape(), &settings),
            Ok(run)
        );
    }
}

#[test]
fn a_budget_is_never_passed_and_a_cut_run_claims_nothing() {
    for attack in ATTACKS {
        let (network, mut settings) = (victim(), settings(attack));
        let whole = extract(&mut Victim::new(&network), &network.shape(), &settings).unwrap();
        for budget in [0, 1, 100, whole.queries / 2, whole.queries - 1] {
            settings = settings.to_builder().max_queries(budget).build().unwrap();
            let mut recorder = Recorder(Victim::new(&network), Vec::new());
            let run = extract(&mut recorder, &network.shape(), &settings).unwrap();
            assert_eq!(run.queries, recorder.1.len() as u64);
            // The walk keeps a twentieth for measuring what it has, and may not need it.
            assert!((budget - budget / 20..=budget).contains(&run.queries));
            assert!(run.stop == Stop::Budget && run.to_string().contains("budget"), "{run}");
            let expected = if run.network.is_some() { Outcome::Partial } else { Outcome::Failed };
            assert_eq!(run.outcome, expected);
        }
    }
}

#[test]
fn the_attacks_name_neither_the_victim_nor_the_audit() {
    fn scan(folder: &Path) -> usize {
        let mut files = 0;
        for entry in folder.read_dir().unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                files += scan(&path);
                continue;
            }
            let source = std::fs::read_to_string(&path).unwrap();
            for name in ["victim::", "::victim", "Victim", "audit"] {
                assert!(!source.contains(name), "{} names {name}", path.display());
            }
            files += 1;
        }
        files
    }
    assert!(scan(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/attack")) > 10);
}
