//! Victims, and runs whose claim the audit must bear out. The survey shares these.

use hardlabel::{Attack, Audit, Extraction, Layer, Network, Outcome, Settings, Victim};
use hardlabel::{audit, extract};

/// The largest function error of a network that counts as the victim's function.
pub const SAME_FUNCTION: f64 = 1e-5;

pub fn random(shape: &str, seed: u64) -> Network {
    Network::random(&shape.parse().unwrap(), seed)
}

pub fn meeting(shape: &str, seed: u64) -> Network {
    hardlabel::random_meeting_conditions(&shape.parse().unwrap(), seed).unwrap()
}

/// Per layer, each neuron's weights followed by its bias.
pub type Table = Vec<Vec<Vec<f64>>>;

pub fn build(table: &Table) -> Network {
    let layer = |rows: &Vec<Vec<f64>>| {
        let split = rows.iter().map(|row| (&row[..row.len() - 1], row[row.len() - 1]));
        let (weights, biases): (Vec<_>, Vec<_>) = split.unzip();
        Layer::new(&weights, &biases).unwrap()
    };
    Network::new(table.iter().map(layer).collect()).unwrap()
}

pub fn parse(table: &str) -> Network {
    build(&serde_json::from_str(table).unwrap())
}

pub fn table(network: &Network) -> Table {
    let rows = |layer: &Layer| {
        layer.rows().iter().zip(layer.bias()).map(|(row, &b)| [row, &[b][..]].concat()).collect()
    };
    network.layers().iter().map(rows).collect()
}

/// With the page's patience.
pub fn settings(attack: Attack, seed: u64) -> Settings {
    Settings::builder().attack(attack).seed(seed).patience(1).build().unwrap()
}

/// A run with the audit of its network. Fails the test if the run claims more than the audit finds.
pub fn audited(victim: &Network, settings: &Settings) -> (Extraction, Option<Audit>) {
    let run = extract(&mut Victim::new(victim), &victim.shape(), settings).unwrap();
    let report = run.network.as_ref().map(|found| audit(victim, found, 1));
    if let Some(report) = report.as_ref().filter(|_| run.outcome.is_success()) {
        let case = format!("{}, {settings:?}: {}: {report:?}", victim.shape(), run.outcome);
        let near = report.near_boundary.map_or(1.0, |near| near.share);
        assert!(report.agreement.share >= 0.9999 && near >= 0.999, "{case}");
        let is_same = report.function_error < SAME_FUNCTION;
        assert!(is_same || run.outcome != Outcome::Equivalent, "{case}");
    }
    (run, report)
}

/// The same for a run that must succeed.
pub fn recovered(victim: &Network, settings: &Settings) -> (Extraction, Audit) {
    let (run, report) = audited(victim, settings);
    assert!(run.outcome.is_success(), "{}, {settings}: {run}", victim.shape());
    (run, report.unwrap())
}

/// Whether the walk, which must get the victim's labels, gets them in the victim's shape.
pub fn is_fitted(victim: &Network, settings: &Settings) -> bool {
    recovered(victim, settings).0.network.unwrap().shape() == victim.shape()
}

pub fn mnist(name: &str) -> Network {
    let path = format!("{}/www/public/mnist/{name}.json", env!("CARGO_MANIFEST_DIR"));
    hardlabel::formats::read(&std::fs::read(path).unwrap()).unwrap()
}
