//! Messages in English, for the command and the library.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Message, Value, grouped};

const PARTS: [&str; 3] = [
    include_str!("../../text/en/core.json"),
    include_str!("../../text/en/files.json"),
    include_str!("../../text/en/command.json"),
];

#[derive(Deserialize)]
#[serde(untagged)]
enum Entry {
    Plain(String),
    Counted { one: String, other: String },
}

static CATALOGUE: LazyLock<HashMap<String, Entry>> = LazyLock::new(|| {
    let read = |part| serde_json::from_str::<HashMap<_, _>>(part).expect("a test reads each part");
    PARTS.into_iter().flat_map(read).collect()
});

pub(super) fn sentence(Message { key, values }: &Message) -> String {
    let form = match CATALOGUE.get(*key) {
        Some(Entry::Counted { one, .. }) if values.get("count") == Some(&Value::Count(1)) => one,
        Some(Entry::Plain(form) | Entry::Counted { other: form, .. }) => form.as_str(),
        None => key,
    };
    // One pass over the form, so that braces in a value stay as they are.
    let mut parts = form.split('{');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        match part.split_once('}').and_then(|(name, rest)| Some((values.get(name)?, rest))) {
            Some((value, rest)) => text + &written(value) + rest,
            None => text + "{" + part,
        }
    })
}

fn written(value: &Value) -> String {
    match value {
        Value::Count(count) => grouped(*count),
        Value::Text(text) => text.clone(),
        Value::Message(message) => sentence(message),
        Value::List(items) => match &items.iter().map(written).collect::<Vec<_>>()[..] {
            [before @ .., last] if !before.is_empty() => before.join(", ") + " and " + last,
            few => few.concat(),
        },
    }
}

#[cfg(test)]
mod tests {
    use crate::say;

    #[test]
    fn a_count_is_grouped_and_chooses_the_plural() {
        let budget = |count: u64| say!("stop.budget", count).to_string();
        assert_eq!(budget(1), "The budget of 1 question was too small to finish.");
        assert_eq!(budget(12_000), "The budget of 12,000 questions was too small to finish.");
    }

    #[test]
    fn a_list_ends_with_and() {
        let order = |names: Vec<&str>| say!("onnx.layers", names).to_string();
        assert_eq!(order(vec!["a"]), "Layers in order: a.");
        assert_eq!(order(vec!["a", "b", "c"]), "Layers in order: a, b and c.");
    }

    #[test]
    fn a_value_that_looks_like_a_gap_stays_text() {
        let said = say!("json.at", line = "{problem}", column = 2usize, problem = "{line}");
        assert_eq!(said.to_string(), "The fault is at line {problem}, column 2. {line}");
    }
}
