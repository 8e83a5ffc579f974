//! The source against `docs/architecture.md`.

use std::fs;

use crate::support::*;

#[test]
fn a_module_uses_only_those_above_it() {
    let manual = fs::read_to_string(in_repository("docs/architecture.md")).unwrap();
    let table = manual.lines().skip_while(|line| *line != "| Module | Job |").take_while(|line| !line.is_empty());
    let order = Vec::from_iter(table.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)));
    let place = |module: &str| order.iter().position(|listed| *listed == module);
    let root = in_repository("src");
    for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
        let module = path.split(['/', '\\', '.']).next().unwrap();
        if !path.ends_with(".rs") || path.ends_with("tests.rs") || ["lib", "main"].contains(&module) {
            continue;
        }
        let own = place(module).unwrap_or_else(|| panic!("the manual lacks {module}"));
        for used in fs::read_to_string(entry.path()).unwrap().split("crate::").skip(1) {
            let end = if used.starts_with('{') { used.find('}') } else { used.find([':', ';']) };
            for name in used[..end.unwrap()].split(['{', ',', ' ']) {
                assert!(place(name).is_none_or(|other| other <= own), "{path} uses {name}");
            }
        }
    }
}
