//! The parts of the catalogue that Rust uses have just the sentences that it says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;

fn sources(folder: &Path) -> Vec<String> {
    let read = |path: &Path| match path.extension() {
        None => sources(path),
        Some(end) if end == "rs" => vec![fs::read_to_string(path).unwrap()],
        Some(_) => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(&entry.unwrap().path())).collect()
}

/// The key of each `say!`, and the names of its values.
fn calls(source: &str) -> Vec<(String, BTreeSet<String>)> {
    let call = |rest: &str| {
        let (key, rest) = rest.trim_start().strip_prefix('"')?.split_once('"')?;
        let mut depth = 0;
        let outermost = rest.chars().map_while(|sign| {
            depth += i32::from("([{".contains(sign)) - i32::from(")]}".contains(sign));
            (depth >= 0).then_some(if depth == 0 { sign } else { ' ' })
        });
        let values = String::from_iter(outermost);
        let names = values.split(',').filter_map(|value| value.split_whitespace().next());
        Some((key.to_owned(), names.map(String::from).collect()))
    };
    source.split("say!(").skip(1).filter_map(call).collect()
}

#[test]
fn each_key_is_said_and_each_gap_is_filled() {
    let read = |part| fs::read(format!("text/en/{part}.json")).unwrap();
    let parse =
        |text: Vec<u8>| serde_json::from_slice::<BTreeMap<String, serde_json::Value>>(&text);
    let entries =
        ["core", "files", "command"].map(read).map(parse).into_iter().flat_map(Result::unwrap);
    let entries = entries.collect_vec();
    assert_eq!(entries.iter().map(|(key, _)| key).duplicates().collect_vec(), [""; 0]);
    let (catalogue, sources) = (BTreeMap::from_iter(entries), sources(Path::new("src")));
    let calls = sources.iter().flat_map(|source| calls(source)).collect_vec();
    let said: BTreeSet<_> = calls.iter().map(|(key, _)| key).collect();
    assert_eq!(said.symmetric_difference(&catalogue.keys().collect()).collect_vec(), [&""; 0]);

    for (key, names) in &calls {
        let forms = catalogue[key].to_string();
        let gaps = forms.split('{').filter_map(|rest| Some(rest.split_once('}')?.0));
        let mut gaps = gaps.filter(|gap| gap.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
        // A few are filled in later, by whoever knows the node, the tensor or the setting.
        let is_late = |gap: &str| {
            names.is_empty() && ["operators", "tensor", "key", "value"].contains(&gap)
                || gap == "node"
        };
        assert_eq!(gaps.find(|&gap| !names.contains(gap) && !is_late(gap)), None, "{key}");
    }
}
