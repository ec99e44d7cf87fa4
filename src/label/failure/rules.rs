//! From the two patches and the test report to a stage.

use super::NoStage;
use super::calls::Call;
use super::changes::FileChange;
use super::comparison::{Comparison, Target};
use super::hunk;
use super::likeness::Tally;
use super::place::Closeness;
use super::syntax::Syntax;
use crate::run::TestReport;
use crate::text::count;

/// A patch is in essence the gold patch if it makes this share of the gold patch's change,
const SAME_ESSENCE: f64 = 0.75;
/// and that is at least this share of its own.
const LITTLE_ELSE: f64 = 0.3;

pub struct Finding {
    pub symbol: &'static str,
    pub confidence: f64,
    pub reason: String,
}

fn finding(symbol: &'static str, confidence: f64, reason: impl Into<String>) -> Finding {
    Finding { symbol, confidence, reason: reason.into() }
}

pub fn find(
    gold: &[FileChange],
    agent: &[FileChange],
    calls: &[Call],
    tests: Option<&TestReport>,
) -> Result<Finding, NoStage> {
    let pairs = gold.iter().flat_map(|gold| {
        agent.iter().filter(|own| own.is_of(gold)).map(move |own| Comparison::new(gold, own, calls))
    });
    let files: Vec<Comparison> = pairs.collect();
    // Imports follow from the real change, so they count only where there is no other.
    let only_imports = files.len() == gold.len()
        && files.iter().flat_map(|file| &file.targets).all(|target| target.is_import);
    let targets = files.iter().flat_map(|file| file.targets.iter().map(move |t| (file, t)));
    let targets: Vec<_> = targets.filter(|(_, t)| only_imports || !t.is_import).collect();
    let nearest = targets.iter().rev().max_by_key(|(_, target)| target.closeness);

    let mut found = match nearest {
        Some(&(file, target)) if target.is_hit() => {
            let hits_all = files.len() >= gold.len() && targets.iter().all(|(_, t)| t.is_hit());
            let mut found = in_a_right_place(gold, &files, calls, tests, hits_all);
            found.reason = format!("changes {} in {}, {}", target.name, file.path, found.reason);
            found.confidence *= if target.closeness == Closeness::Same { 1.0 } else { 0.8 };
            return Ok(found);
        }
        _ if files.iter().any(Comparison::is_opaque) => return Err(NoStage::ChangesUnknown),
        _ => match nearest.map(|&(file, _)| file).or(files.first()) {
            Some(file) => in_a_wrong_place(file, nearest.map(|&(_, target)| target)),
            None => in_a_wrong_file(gold, agent),
        },
    };
    // The issue's own tests show whether another place is a sound alternative to the gold patch's.
    if let Some(tests) = tests.filter(|tests| tests.fail_to_pass_passed > 0 && !agent.is_empty()) {
        if only_regresses(tests) {
            let reason =
                format!("passes the issue's tests from another place, but {}", breaks(tests));
            return Ok(finding("verify", 0.6, reason));
        }
        found.confidence = 0.6;
        found.reason += ", yet some of the issue's tests pass";
    }
    Ok(found)
}

fn only_regresses(tests: &TestReport) -> bool {
    tests.fail_to_pass_passed > 0 && tests.fail_to_pass_failed == 0 && tests.pass_to_pass_failed > 0
}

fn breaks(tests: &TestReport) -> String {
    let all = tests.pass_to_pass_failed as usize + tests.pass_to_pass_passed as usize;
    format!("breaks {} of {}", tests.pass_to_pass_failed, count(all, "other test"))
}

fn in_a_wrong_file(gold: &[FileChange], agent: &[FileChange]) -> Finding {
    match agent {
        [] => finding("file", 0.98, "changes no source file"),
        _ => finding("file", 0.92, format!("changes {}, not {}", names(agent), names(gold))),
    }
}

fn names(files: &[FileChange]) -> String {
    match files.len() {
        1 => files[0].path.to_owned(),
        n => format!("{} and {}", files[0].path, count(n - 1, "other file")),
    }
}

fn in_a_wrong_place(file: &Comparison, target: Option<&Target>) -> Finding {
    let is_sure = target.is_none_or(|target| target.closeness == Closeness::Apart);
    let instead = file.instead.as_deref().unwrap_or("only white space");
    let wanted = target.map_or("a place of the gold patch", |target| &target.name);
    let reason = format!("changes {instead} in {}, not {wanted}", file.path);
    // Only a reader of the patches can tell a sound alternative, so this is never sure.
    finding("line", if is_sure { 0.68 } else { 0.6 }, reason)
}

/// Tells a wrong change from a right one with a slip. The reason is the end of a sentence.
fn in_a_right_place(
    gold: &[FileChange],
    files: &[Comparison],
    calls: &[Call],
    tests: Option<&TestReport>,
    hits_all: bool,
) -> Finding {
    if let Some(tests) = tests.filter(|tests| only_regresses(tests)) {
        return finding(
            "verify",
            0.8,
            format!("and passes the issue's tests but {}", breaks(tests)),
        );
    }
    let (gold_share, own_share) = shares(gold, files);
    let is_alike = gold_share >= SAME_ESSENCE && own_share >= LITTLE_ELSE;
    let may_be_right = hits_all || gold_share.max(own_share) >= 0.5;
    // A change that keeps the existing tests green has no slip that they would have shown.
    let is_clean = tests.is_some_and(|t| t.pass_to_pass_failed == 0 && t.pass_to_pass_passed > 0);
    let breaks_most = tests.filter(|t| t.pass_to_pass_failed > t.pass_to_pass_passed).map(breaks);
    let slip = files.iter().find_map(|file| file.slip(calls)).or(breaks_most).filter(|_| !is_clean);
    match slip {
        Some(slip) if may_be_right => {
            finding("verify", if is_alike { 0.85 } else { 0.6 }, format!("but {slip}"))
        }
        Some(slip) => finding("patch", 0.6, format!("unlike the gold patch, and {slip}")),
        None if is_alike && hits_all && !is_clean => {
            let confidence = if tests.is_some() { 0.8 } else { 0.55 };
            finding("verify", confidence, "much as the gold patch does, yet fails")
        }
        None if !hits_all => {
            let confidence = if is_clean { 0.92 } else { 0.85 };
            finding("patch", confidence, "but not all that the gold patch changes")
        }
        None => {
            let confidence = if is_clean && !is_alike { 0.88 } else { 0.72 };
            finding("patch", confidence, "but not as the gold patch does")
        }
    }
}

/// The share of the gold patch's change that the agent makes, and of the agent's that is gold.
fn shares(gold: &[FileChange], files: &[Comparison]) -> (f64, f64) {
    let (mut wanted, mut made) = (Tally::default(), Tally::default());
    for file in gold {
        wanted.add(&hunk::parse(&file.body), Syntax::of(file.path));
    }
    for file in files {
        made.add(&file.hunks, Syntax::of(file.path));
    }
    (wanted.share_in(&made), made.share_in(&wanted))
}
