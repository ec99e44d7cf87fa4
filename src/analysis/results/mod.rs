//! A study's results: each configuration's figures, the comparisons between them, and their tables.

mod aggregate;
mod attempt;
mod columns;
mod compare;
mod contrast;
mod design;
mod findings;
mod grid;
mod outcome_table;
mod progress;
mod summary;
pub mod tables;

use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

pub use aggregate::{Rate, Stat};
pub use attempt::Attempt;
pub use columns::{measure_cells, measure_columns};
pub use compare::{Comparison, Difference, Measure, Tested};
pub use grid::{Axis, Grid, level_label};
pub use outcome_table::read_outcome_tables;
pub use progress::{Milestones, Progress};
pub use summary::Summary;

use super::Dataset;
use crate::study::{BENCHMARK, CONFIG, Condition, Factors, Study};

/// What the user chose to see and to compare.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// Which configurations are shown. The others still take part in their families.
    pub filter: Vec<Condition>,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// Each makes a family, in place of the study file's.
    pub baselines: Vec<String>,
    pub exclude_infrastructure: bool,
    /// Whether to pair a task with another revision of itself.
    pub pair_revisions: bool,
}

/// What every table and figure is made from.
pub struct Results<'a> {
    pub dataset: &'a Dataset,
    pub study: &'a Study,
    pub selection: Selection,
    all: Vec<Summary<'a>>,
    plan: contrast::Plan,
    tests: OnceLock<Vec<compare::Tests>>,
    differences: OnceLock<Vec<Vec<Difference>>>,
}

/// The shown configurations of one benchmark and one taxonomy.
#[derive(Debug, Clone)]
pub struct Group<'r> {
    pub benchmark: &'r str,
    pub configs: Vec<&'r Summary<'r>>,
}

impl<'a> Results<'a> {
    /// Fails if the selection or the study names a factor, a level or a baseline that is not there.
    pub fn new(dataset: &'a Dataset, study: &'a Study, mut selection: Selection) -> Result<Self> {
        let summarize = |config| Summary::new(config, selection.exclude_infrastructure);
        let mut all: Vec<Summary> = dataset.configs.par_iter().map(summarize).collect();
        set_taxonomies_apart(&mut all);
        all.sort_by(|a, b| design::order(study, a, b));
        let configs: Vec<&Summary> = all.iter().collect();
        for condition in &selection.filter {
            design::check_condition(&configs, study, condition).context("--where")?;
        }
        if selection.rows.is_empty() && selection.columns.is_empty() {
            (selection.rows, selection.columns) = (study.rows.clone(), study.columns.clone());
        }
        for factor in selection.rows.iter().chain(&selection.columns) {
            design::check_factor(&configs, study, factor).context("rows and columns")?;
        }
        let plan = contrast::plan(&configs, study, &selection.baselines)?;
        let (tests, differences) = (OnceLock::new(), OnceLock::new());
        let results = Self { dataset, study, selection, all, plan, tests, differences };
        let none = results.shown().is_empty() && !results.selection.filter.is_empty();
        ensure!(!none, "no configuration meets every --where");
        Ok(results)
    }

    /// The configurations that pass `--where`, in the study's order.
    pub fn shown(&self) -> Vec<&Summary<'a>> {
        self.all.iter().filter(|summary| self.shows(summary)).collect()
    }

    /// The shown configurations by benchmark. Give each group a table or a figure of its own.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let mut groups: Vec<Group> = Vec::new();
        for summary in self.shown() {
            match groups.iter_mut().find(|group| group.benchmark == summary.benchmark) {
                Some(group) => group.configs.push(summary),
                None => {
                    groups.push(Group { benchmark: &summary.benchmark, configs: vec![summary] })
                }
            }
        }
        groups
    }

    /// The factors that tell these configurations apart, less those that repeat another.
    pub fn factors(&self, configs: &[&Summary]) -> Vec<String> {
        design::factors(configs, self.study, &[])
    }

    /// A factor's levels among these configurations, in order.
    pub fn levels<'s>(&self, configs: &[&'s Summary], factor: &str) -> Vec<&'s str> {
        let mut levels = design::levels(configs, self.study, factor);
        if [CONFIG, "config"].contains(&factor) {
            levels.sort_by_cached_key(|&name| {
                configs.iter().position(|s| s.level(factor) == Some(name))
            });
        }
        levels
    }

    /// A benchmark's name for a title. Empty where there is only one, and the logs do not name it.
    pub fn benchmark_title(&self, benchmark: &str) -> String {
        let is_unnamed = |s: &Summary| s.benchmark == benchmark && s.level(BENCHMARK).is_none();
        if self.all.iter().all(is_unnamed) { String::new() } else { benchmark.to_owned() }
    }

    /// `tier against T0, on SWE-bench`
    pub fn family_title(&self, member: &Comparison) -> String {
        match self.benchmark_title(&member.config.benchmark).as_str() {
            "" => member.family.to_owned(),
            benchmark => format!("{}, on {benchmark}", member.family),
        }
    }

    fn shows(&self, summary: &Summary) -> bool {
        self.selection.filter.iter().all(|condition| condition.holds(summary, &self.study.levels))
    }
}

/// A benchmark whose runs were labelled in two taxonomies is shown as two.
fn set_taxonomies_apart(all: &mut [Summary]) {
    let differ = |a: &Summary, b: &Summary| {
        a.benchmark == b.benchmark && a.taxonomy().name != b.taxonomy().name
    };
    let mixed: Vec<bool> = all.iter().map(|a| all.iter().any(|b| differ(a, b))).collect();
    for (summary, _) in all.iter_mut().zip(mixed).filter(|(_, mixed)| *mixed) {
        summary.benchmark = format!("{} ({})", summary.benchmark, summary.taxonomy().name);
    }
}
