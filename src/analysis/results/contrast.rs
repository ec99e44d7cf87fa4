//! Which configurations are compared with which, and in what families.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};

use super::{Summary, design};
use crate::study::{BENCHMARK, CONFIG, Condition, Factors, Family, MODEL, Study, is_budget};

/// With no baseline, up to this many configurations are each compared with each other.
const ALL_PAIRS_UP_TO: usize = 4;

pub const ALL_PAIRS: &str = "all pairs";

/// What people call the level that the others are measured against.
const BASELINE_WORDS: [&str; 5] = ["T0", "baseline", "control", "base", "default"];

#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub pairs: Vec<Pair>,
    /// What a reader should know of how they were chosen.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Pair {
    /// The contrast's name. With the benchmark, it makes the family.
    pub family: String,
    /// The factor that the two differ in, or `config` if they were not matched on factors.
    pub factor: String,
    pub config: usize,
    pub baseline: usize,
}

struct Planner<'s> {
    all: &'s [&'s Summary<'s>],
    study: &'s Study,
    plan: Plan,
}

pub fn plan(all: &[&Summary], study: &Study, baselines: &[String]) -> Result<Plan> {
    let mut planner = Planner { all, study, plan: Plan::default() };
    let mut seen = BTreeSet::new();
    for baseline in baselines.iter().filter(|baseline| seen.insert(*baseline)) {
        let family = Family { name: None, baseline: baseline.clone(), within: Vec::new() };
        let unmatched = planner.family(&family).context("--baseline")?;
        planner.note_unmatched(baseline, &unmatched);
    }
    if baselines.is_empty() {
        for family in &study.families {
            // A study file also serves for a part of the study, which may lack a family.
            if let Err(error) = planner.family(family) {
                let name = family.name.as_ref().unwrap_or(&family.baseline);
                planner.plan.notes.push(format!("The family {name:?} is left out: {error}."));
            }
        }
        if study.families.is_empty() {
            planner.by_default();
        }
    }
    Ok(planner.plan)
}

impl Planner<'_> {
    /// Adds a family's pairs, and returns the members that have no baseline.
    fn family(&mut self, family: &Family) -> Result<Vec<usize>> {
        let baseline = self.resolve(&family.baseline)?;
        for condition in &family.within {
            design::check_factor(self.all, self.study, &condition.factor)?;
        }
        let holds =
            |condition: &Condition, at: usize| condition.holds(self.all[at], &self.study.levels);
        let (baselines, mut members): (Vec<_>, Vec<_>) =
            (0..self.all.len()).partition(|&at| holds(&baseline, at));
        members.retain(|&at| family.within.iter().all(|condition| holds(condition, at)));
        let is_name =
            |at: &usize| self.all[*at].level(&baseline.factor) == Some(self.all[*at].name());
        let by_name = baseline.factor.starts_with("config") && baselines.iter().all(is_name);
        let factor = if by_name { CONFIG.to_owned() } else { baseline.factor };
        let level = self.all[baselines[0]].level(&factor).unwrap_or_default();
        let name = family.name.clone().unwrap_or_else(|| match factor.as_str() {
            CONFIG => format!("against {level}"),
            _ => format!("{factor} against {level}"),
        });

        let matched = design::factors(self.all, self.study, std::slice::from_ref(&factor));
        // The user's factors may repeat each other too, as a budget and a word for it do.
        let repeats = |other: &String| {
            let (one, other) = (std::slice::from_ref(&factor), std::slice::from_ref(other));
            other[0] != MODEL
                && design::determines(self.all, one, &other[0])
                && design::determines(self.all, other, &factor)
        };
        let matched: Vec<String> = matched.into_iter().filter(|other| !repeats(other)).collect();
        let mut unmatched = Vec::new();
        for config in members {
            let own = self.all[config];
            let fits = |&at: &usize| {
                let other = self.all[at];
                same_tasks(self.study, own, other)
                    && (by_name || design::key(own, &matched) == design::key(other, &matched))
            };
            let before = self.plan.pairs.len();
            for baseline in baselines.iter().copied().filter(fits) {
                let (family, factor) = (name.clone(), factor.clone());
                self.plan.pairs.push(Pair { family, factor, config, baseline });
            }
            if self.plan.pairs.len() == before {
                unmatched.push(config);
            }
        }
        Ok(unmatched)
    }

    /// A baseline is a configuration's name, `factor=level`, or a level of just one factor.
    fn resolve(&self, text: &str) -> Result<Condition> {
        let is = |factor: &str| Condition::any_of(factor.to_owned(), vec![text.to_owned()]);
        let found = |condition: &Condition| {
            self.all.iter().any(|&summary| condition.holds(summary, &self.study.levels))
        };
        if found(&is(CONFIG)) {
            return Ok(is(CONFIG));
        }
        if let Ok(condition) = text.parse::<Condition>() {
            design::check_condition(self.all, self.study, &condition)?;
            if found(&condition) {
                return Ok(condition);
            }
        }
        // A job's folder is as good as its name, since that is what a shell completes.
        let lies_there = |summary: &&&Summary| {
            summary.attempts.iter().any(|attempt| attempt.info.job.ends_with(text))
        };
        let factors = design::all_factors(self.all, self.study);
        let mut levels: Vec<Condition> = factors.iter().map(|f| is(f)).filter(found).collect();
        if levels.iter().any(|level| self.study.declared.contains(&level.factor)) {
            levels.retain(|level| self.study.declared.contains(&level.factor));
        }
        match (&levels[..], &self.all.iter().filter(lies_there).collect::<Vec<_>>()[..]) {
            ([level], _) => Ok(level.clone()),
            ([], [summary]) => Ok(Condition::any_of(CONFIG.into(), vec![summary.name().into()])),
            ([a, b, ..], _) => {
                bail!(
                    "{text:?} is a level of {} and of {}: write FACTOR={text}",
                    a.factor,
                    b.factor
                )
            }
            ([], _) => {
                let names = some_of(self.all.iter().map(|summary| summary.name()), 30);
                bail!("no configuration or level is named {text:?}; the configurations are {names}")
            }
        }
    }

    /// Each of the user's factors against its reference level, else each benchmark's configurations
    /// against each other. No choice looks at the results, which would bias the tests.
    fn by_default(&mut self) {
        for factor in design::factors(self.all, self.study, &[]) {
            let is_stratum = [BENCHMARK, MODEL].contains(&factor.as_str()) || is_budget(&factor);
            if let Some(level) = self.reference_level(&factor)
                && self.study.declared.contains(&factor)
                && !is_stratum
            {
                let baseline = format!("{factor}={level}");
                let made = self.family(&Family { name: None, baseline, within: Vec::new() });
                debug_assert!(made.is_ok(), "the level was taken from the configurations");
            }
        }
        if self.plan.pairs.is_empty() {
            let benchmarks: BTreeSet<&str> =
                self.all.iter().map(|s| s.benchmark.as_str()).collect();
            benchmarks.into_iter().for_each(|benchmark| self.among(benchmark));
        }
        if !self.plan.pairs.is_empty() {
            let note = "No baseline was given: choose one with --baseline, or in a study file.";
            self.plan.notes.push(note.into());
        }
    }

    fn reference_level(&self, factor: &str) -> Option<String> {
        let levels = design::levels(self.all, self.study, factor);
        let uses = |level: &str| self.all.iter().filter(|s| s.level(factor) == Some(level)).count();
        let rank = |level: &&str| (!is_baseline_word(level), std::cmp::Reverse(uses(level)));
        levels.into_iter().min_by_key(rank).map(str::to_owned)
    }

    fn among(&mut self, benchmark: &str) {
        let all = self.all;
        let mut members: Vec<_> =
            (0..all.len()).filter(|&i| all[i].benchmark == benchmark).collect();
        members.sort_by_key(|&at| !is_baseline_word(all[at].name()));
        let first = all[members[0]].name();
        let (family, baselines) =
            if (3..=ALL_PAIRS_UP_TO).contains(&members.len()) && !is_baseline_word(first) {
                (ALL_PAIRS.to_owned(), members.len())
            } else {
                (format!("against {first}"), 1)
            };
        for (rank, &baseline) in members.iter().enumerate().take(baselines) {
            for &config in members[rank + 1..]
                .iter()
                .filter(|&&i| same_tasks(self.study, all[i], all[baseline]))
            {
                let (family, factor) = (family.clone(), CONFIG.to_owned());
                self.plan.pairs.push(Pair { family, factor, config, baseline });
            }
        }
    }

    fn note_unmatched(&mut self, baseline: &str, configs: &[usize]) {
        if !configs.is_empty() {
            let names = some_of(configs.iter().map(|&at| self.all[at].name()), 6);
            self.plan.notes.push(format!(
                "Not compared with {baseline}, for want of a baseline with the same tasks and other \
                 factors: {names}."
            ));
        }
    }
}

fn is_baseline_word(level: &str) -> bool {
    BASELINE_WORDS.iter().any(|word| word.eq_ignore_ascii_case(level))
}

/// A table of outcomes may number each benchmark's tasks from 1, so its ids mean nothing outside
/// the benchmark. Those in logs do, and harnesses spell one benchmark's name in many ways, so
/// only the user's own names keep logs apart.
fn same_tasks(study: &Study, a: &Summary, b: &Summary) -> bool {
    let has = |task: &String| b.attempts.binary_search_by_key(&task, |run| &run.info.task).is_ok();
    let logged = !a.config.runs.is_empty() && !b.config.runs.is_empty();
    let is_named = study.declared.iter().any(|factor| factor == BENCHMARK);
    (logged && !is_named || a.benchmark == b.benchmark)
        && a.attempts.iter().any(|run| has(&run.info.task))
}

/// The first few names, and how many more there are.
fn some_of<'n>(names: impl ExactSizeIterator<Item = &'n str>, most: usize) -> String {
    let more = names.len().saturating_sub(most);
    let listed = names.take(most).collect::<Vec<_>>().join(", ");
    if more == 0 { listed } else { format!("{listed} and {more} more") }
}
