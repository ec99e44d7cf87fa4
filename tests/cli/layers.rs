//! Modules depend one way only.

use std::fs;

use crate::support::repository;

#[test]
fn a_module_uses_only_those_declared_above_it() {
    let library = fs::read_to_string(repository("src/lib.rs")).unwrap();
    let modules: Vec<&str> = library
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'))
        .collect();
    for (index, module) in modules.iter().enumerate() {
        let files = walkdir::WalkDir::new(repository(&format!("src/{module}")))
            .into_iter()
            .map(Result::unwrap);
        for file in files.filter(|entry| entry.file_type().is_file()) {
            let text = fs::read_to_string(file.path()).unwrap();
            let upward = modules[index + 1..].iter().find(|later| {
                ["::", ";"].iter().any(|end| text.contains(&format!("crate::{later}{end}")))
            });
            assert_eq!(upward, None, "{}", file.path().display());
        }
    }
}
