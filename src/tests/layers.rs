//! Each module may name only those beneath it, so no cycle of imports crosses a folder.

use std::fs;
use std::path::Path;

/// The parts of a folder, from the lowest up. Tests may name any of them. `say` is the macro of `text`.
const ORDERS: [(&str, &[&str]); 2] = [
    (
        "src",
        &[
            "say", "text", "math", "network", "oracle", "attack", "audit", "trial", "view",
            "teach", "formats", "wasm",
        ],
    ),
    (
        "src/attack",
        &[
            "geometry",
            "halt",
            "measurements",
            "verification",
            "settings",
            "event",
            "probe",
            "evidence",
            "claim",
            "home",
            "paper",
            "learn",
            "walk",
        ],
    ),
];

/// The command is a crate of its own, and a folder's root is above all its parts.
const UNORDERED: [&str; 4] = ["bin", "lib", "mod", "tests"];

#[test]
fn every_module_names_only_those_beneath_it() {
    let mut faults = Vec::new();
    for (folder, order) in ORDERS {
        for part in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = part.file_stem().unwrap().to_str().unwrap();
            if UNORDERED.contains(&name) {
                continue;
            }
            let rank = order.iter().position(|&own| own == name);
            let allowed =
                &order[..=rank.unwrap_or_else(|| panic!("{name} needs a place in ORDERS"))];
            visit(&part, &mut |file, code| {
                for path in paths(file, code) {
                    let named = path.strip_prefix(&format!("{folder}/")).map(first_word);
                    // What a root only passes on may come from anywhere.
                    if named.is_some_and(|named| !allowed.contains(&named)) {
                        faults.push(format!("{} names {path}", file.display()));
                    }
                }
            });
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn paths_are_found_however_they_are_written() {
    let code =
        "use crate::{audit, view::Picture};\nuse super::super::walk;\nlet x = crate::teach::f();";
    let found = paths(Path::new("src/attack/probe/piece.rs"), code);
    assert_eq!(found, ["src/audit", "src/view/Picture", "src/attack/walk", "src/teach/f"]);
}

/// Shows `look` each file's code, without its comments and its tests.
fn visit(path: &Path, look: &mut dyn FnMut(&Path, &str)) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| visit(&entry.unwrap().path(), look));
    } else if path.extension().is_some_and(|end| end == "rs") && !path.ends_with("tests.rs") {
        let text = fs::read_to_string(path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        look(path, &code.join("\n"));
    }
}

/// Every path that begins with `crate` or `super`, written as a file's would be.
fn paths(file: &Path, code: &str) -> Vec<String> {
    let module = if file.ends_with("mod.rs") { file.parent().unwrap() } else { file };
    let (mut paths, mut rest) = (Vec::new(), code);
    while let Some(start) = ["crate::", "super::"].iter().filter_map(|word| rest.find(word)).min() {
        let mut base = module;
        rest = &rest[start..];
        while let Some(after) = rest.strip_prefix("super::") {
            (base, rest) = (base.parent().unwrap(), after);
        }
        if let Some(after) = rest.strip_prefix("crate::") {
            (base, rest) = (Path::new("src"), after);
        }
        let base = base.to_str().unwrap().replace('\\', "/");
        let end = rest.find([';', '(', ')', '<', '>']).unwrap_or(rest.len());
        let (stem, list) = rest[..end].split_once('{').unwrap_or(("", &rest[..end]));
        let items = list.split([',', '}']).map(str::trim).filter(|item| !item.is_empty());
        paths.extend(items.map(|item| format!("{base}/{stem}{item}").replace("::", "/")));
    }
    paths
}

fn first_word(path: &str) -> &str {
    path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(path)
}
