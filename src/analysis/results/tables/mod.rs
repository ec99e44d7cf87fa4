//! The kinds of table that `trajlab table` and the report give.

mod behaviour;
mod comparisons;
mod context_value;
mod differences;
mod marks;
mod metric;
mod notes;
mod numbers;
mod outcomes;
mod pivot;
mod stages;

pub use comparisons::{comparisons, families, flips, row_names};
pub use differences::{differences, length};
pub use metric::Metric;
pub use notes::{exclusion_note, labelled_by};
pub use numbers::{Scale, key_of};
pub use pivot::PerConfig;

use super::Results;
use crate::analysis::{repeatability, stalls};
use crate::table::TableSet;

/// Why the input does not support a table or a figure.
#[derive(Debug, Clone, PartialEq)]
pub struct Unsupported {
    /// A clause in lower case: "no run has a verdict".
    pub reason: String,
    /// A sentence that says what would bring it in.
    pub remedy: String,
}

impl Unsupported {
    pub fn new(reason: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { reason: reason.into(), remedy: remedy.into() }
    }

    pub fn no_verdicts() -> Self {
        Self::new("no run has a verdict", "Give the benchmark's results with --outcomes FILE.")
    }

    pub fn no_logs() -> Self {
        Self::new("there are no logs", "Give the folders that the harness wrote.")
    }
}

impl std::fmt::Display for Unsupported {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}. {}", self.reason, self.remedy)
    }
}

impl std::error::Error for Unsupported {}

pub type Made = Result<TableSet, Unsupported>;

/// The labels that a kind rests on. A judge is paid only for these.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    None,
    Units,
    Stages,
}

#[derive(Debug, Clone, Copy)]
pub struct Kind {
    pub name: &'static str,
    /// What it shows, in a line.
    pub title: &'static str,
    pub labels: Labels,
    pub make: fn(&Results) -> Made,
}

const fn kind(
    name: &'static str,
    labels: Labels,
    make: fn(&Results) -> Made,
    title: &'static str,
) -> Kind {
    Kind { name, title, labels, make }
}

/// In the order of the report.
#[rustfmt::skip]
pub const KINDS: &[Kind] = &[
    kind("results", Labels::None, outcomes::results, "Success rate and cost"),
    kind("success", Labels::None, outcomes::success, "Success rates with their counts and intervals"),
    kind("pass-at-k", Labels::None, outcomes::pass_at_k, "Tasks solved within k attempts"),
    kind("stop-reasons", Labels::None, outcomes::stop_reasons, "How runs ended"),
    kind("comparisons", Labels::None, comparisons, "Paired tests of success"),
    kind("flips", Labels::None, flips, "The tasks that flipped"),
    kind("differences", Labels::Units, differences, "Paired differences in cost and behaviour"),
    kind("length", Labels::Units, length, "The change in length, split by phase"),
    kind("changes", Labels::None, differences::changes, "Percentage changes in turns, calls and prompt size"),
    kind("failure-stages", Labels::Stages, stages::failure_stages, "Where unresolved runs first went wrong"),
    kind("phases", Labels::Units, behaviour::phases, "Turns or actions in each phase"),
    kind("endings", Labels::Units, behaviour::endings, "How far runs got"),
    kind("endings-paired", Labels::Units, behaviour::endings_paired, "Runs with no edit, by a two-level factor"),
    kind("actions", Labels::Units, behaviour::actions, "Length and size of actions"),
    kind("actions-paired", Labels::Units, behaviour::actions_paired, "Size of edits, by a two-level factor"),
    kind("tool-use", Labels::None, behaviour::tool_use, "Bash share, unknown tools and stuck streaks"),
    kind("stalls", Labels::None, stalls::tables::by_config, "Stalls, and what stopping stuck runs would save"),
    kind("stalls-by-run", Labels::None, stalls::tables::by_run, "The runs that have a stall"),
    kind("repeatability", Labels::Units, repeatability::tables::by_config, "How alike attempts at one task are"),
    kind("repeatability-by-task", Labels::Units, repeatability::tables::by_task, "The same, for each task"),
    kind("context", Labels::None, behaviour::context, "Prompt size, overflow and context management"),
    kind("context-value", Labels::None, context_value::context_value, "The value of context management"),
    kind("recalls", Labels::None, behaviour::recalls, "Calls that recall elided history"),
];
