//! Telling the user what was read, and what was not.

use std::collections::BTreeSet;

use super::input::Wanted;
use super::say;
use crate::analysis::{Config, Dataset};
use crate::read::{Ledger, Remark};
use crate::text::{clip, count, natural_order, thousands};

/// More warnings than this are counted and not listed. Every failure is listed.
const WARNINGS_SHOWN: usize = 10;

/// How much of a ledger the user has seen.
#[derive(Default)]
pub struct Told {
    failures: usize,
    warnings: usize,
}

impl Told {
    pub fn so_far(ledger: &Ledger) -> Self {
        Self { failures: ledger.failures.len(), warnings: ledger.warnings.len() }
    }

    pub fn tell_the_rest(&self, ledger: &Ledger, verbose: bool) {
        let tell =
            |kind, Remark { source, message }: &Remark| say(format!("{kind}: {source}: {message}"));
        let warnings = &ledger.warnings[self.warnings..];
        let shown = if verbose { warnings.len() } else { warnings.len().min(WARNINGS_SHOWN) };
        warnings[..shown].iter().for_each(|warning| tell("warning", warning));
        if shown < warnings.len() {
            say(format!(
                "{} more: --verbose gives them all",
                count(warnings.len() - shown, "warning")
            ));
        }
        ledger.failures[self.failures..].iter().for_each(|failure| tell("error", failure));
    }
}

pub fn of_reading(dataset: &Dataset, wanted: Wanted, verbose: bool) {
    let ledger = &dataset.ledger;
    if verbose {
        ledger
            .passed_over
            .iter()
            .for_each(|(path, kind)| say(format!("not a log: {path}: {kind}")));
    }
    Told::default().tell_the_rest(ledger, verbose);
    let total = |of: fn(&Config) -> usize| dataset.configs.iter().map(of).sum::<usize>();
    let configs = count(dataset.configs.len(), "configuration");
    if dataset.records().next().is_none() {
        let outcomes = count(total(|config| config.unlogged.len()), "outcome");
        return say(format!("Read {outcomes} of {configs}, and no log."));
    }
    let mut parts = vec![format!(
        "Read {} of {configs}: {}, {}.",
        count(total(|config| config.runs.len()), "log"),
        count(
            total(|config| config.runs.iter().map(|run| run.measures.turns as usize).sum()),
            "turn"
        ),
        count(
            total(|config| config.runs.iter().map(|run| run.measures.tool_calls as usize).sum()),
            "action"
        ),
    )];
    let unknown =
        total(|config| config.runs.iter().filter(|run| run.info.outcome.verdict.is_none()).count());
    for (number, what) in [
        (total(|config| config.subagents.len()), "Subagents' runs"),
        (unknown, "Logs with no verdict"),
        (total(|config| config.unlogged.len()), "Verdicts with no log"),
        (ledger.failures.len(), "Failed"),
    ] {
        parts.extend((number > 0).then(|| format!("{what}: {}.", thousands(number as u64))));
    }
    let mut taxonomies: BTreeSet<&str> = BTreeSet::new();
    taxonomies.extend(
        dataset.configs.iter().filter(|_| wanted.units).map(|config| config.taxonomy.name.as_str()),
    );
    taxonomies.extend((wanted == Wanted::STAGES).then_some(dataset.stage_taxonomy.name.as_str()));
    if !taxonomies.is_empty() {
        parts.push(format!("Taxonomy: {}.", Vec::from_iter(taxonomies).join(" and ")));
    }
    say(parts.join(" "));
    if !ledger.other_files.is_empty() {
        let kinds = ledger
            .other_files
            .iter()
            .map(|(kind, number)| format!("{kind} ({})", thousands(*number as u64)));
        say(format!("Not logs: {}.", kinds.collect::<Vec<_>>().join(", ")));
    }
}

/// The levels that the user's factors came to have, so that a pattern laid wrongly is seen.
pub fn of_factors(dataset: &Dataset, declared: &[String]) {
    for factor in declared {
        let mut levels: Vec<&str> =
            dataset.configs.iter().filter_map(|config| config.factor(factor)).collect();
        levels.sort_by(|a, b| natural_order(a, b));
        levels.dedup();
        say(format!("Factor {factor}: {}", clip(&levels.join(", "), 200)));
    }
}
