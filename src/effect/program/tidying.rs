//! Linters, and the formatters and fixers that rewrite source.

use super::{Command, suites};
use crate::effect::Deed;
use crate::effect::session::Session;
use crate::effect::words::{among, of_name};
use crate::effect::workspace::paths;

const CHECK_OPTIONS: &str = "--check --check-only --diff --dry-run --verify-no-changes";

pub fn lint(session: &mut Session, command: &Command) {
    if command.has("--fix --write") && !command.has(CHECK_OPTIONS) {
        return reformat(session, command);
    }
    suites::on_files(session, command, Deed::Lint);
}

/// A formatter is a linter unless it writes.
pub fn format(session: &mut Session, command: &Command) {
    let writes_unasked = among(command.name, "black isort rustfmt") || command.has("format");
    let only_checks = command.has(CHECK_OPTIONS) || command.has("-c");
    if command.has("-w -i --in-place") || (writes_unasked && !only_checks) {
        return reformat(session, command);
    }
    lint(session, command);
}

/// Whether a build tool's task rewrites source, as `fmt`, `lint:fix` and `spotlessApply` do.
pub fn is_rewriting(command: &Command, task: &str) -> bool {
    let words = of_name(task);
    let says = |list| words.iter().any(|word| among(word, list));
    let fixes = says("lint eslint clippy spotless") && (says("fix apply") || command.has("--fix"));
    (fixes || says("fmt format"))
        && !(says("check verify") || command.has(CHECK_OPTIONS) || paths::is_plausible(task))
}

/// Edits that leave the code's meaning as it was, and so carry no change.
pub fn reformat(session: &mut Session, command: &Command) {
    session.note(Deed::Lint, command.name).doubt(0.55);
    let mut targets = command.files();
    targets.retain(|&path| {
        (paths::is_plausible(path) && !path.ends_with("...")) || among(path, "test tests")
    });
    if targets.is_empty() && !command.has_input() {
        targets.push(".");
    }
    for path in targets {
        let is_folder = paths::extension(path).is_empty();
        let files = if is_folder { &format!("{path}/$found") } else { path };
        session.look(Deed::Modify, files).doubt(0.65);
    }
}
