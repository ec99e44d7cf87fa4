//! What is kept of a study once its text has been dropped.

use std::sync::Arc;

use super::measures::Measures;
use crate::label::failure::Stage;
use crate::label::{Taxonomy, Unit};
use crate::read::Ledger;
use crate::run::RunInfo;

#[derive(Debug, Clone)]
pub struct Dataset {
    pub configs: Vec<Config>,
    /// The taxonomy of the runs' failure stages.
    pub stage_taxonomy: Arc<Taxonomy>,
    /// What was and was not read.
    pub ledger: Ledger,
    /// How the labels were made, for the report: a judge's model, settings and prompt hash.
    pub provenance: Vec<(String, String)>,
}

/// The runs that were made under one setting.
#[derive(Debug, Clone)]
pub struct Config {
    pub name: String,
    /// Each factor's name and level, such as `model` and `gpt-5`.
    pub factors: Vec<(String, String)>,
    /// The taxonomy of its runs' turns or actions.
    pub taxonomy: Arc<Taxonomy>,
    /// The runs that have a log, by task and attempt.
    pub runs: Vec<Record>,
    /// Subagents' runs. They are labelled, and stay out of every rate and figure.
    pub subagents: Vec<Record>,
    /// Verdicts that have no log. They count in the success rate, and in nothing else.
    pub unlogged: Vec<RunInfo>,
}

/// One run, reduced to its labels and measures. Its large parts are boxed, so that gathering and
/// sorting a study's records does not hold them twice.
#[derive(Debug, Clone)]
pub struct Record {
    pub info: Box<RunInfo>,
    pub units: Vec<Unit>,
    /// `None` unless the run is unresolved and stages were asked for.
    pub stage: Option<Stage>,
    pub measures: Box<Measures>,
}

impl Dataset {
    /// Every record with its configuration, subagents included.
    pub fn records(&self) -> impl Iterator<Item = (&Config, &Record)> {
        self.configs.iter().flat_map(|config| config.records().map(move |record| (config, record)))
    }
}

impl Config {
    pub fn new(name: String, factors: Vec<(String, String)>, taxonomy: Arc<Taxonomy>) -> Self {
        Self {
            name,
            factors,
            taxonomy,
            runs: Vec::new(),
            subagents: Vec::new(),
            unlogged: Vec::new(),
        }
    }

    pub fn add(&mut self, record: Record) {
        if record.info.parent.is_some() { &mut self.subagents } else { &mut self.runs }
            .push(record);
    }

    /// Its runs that have a log, then its verdicts that have none.
    pub fn attempts(&self) -> impl Iterator<Item = &RunInfo> {
        self.runs.iter().map(|record| &*record.info).chain(&self.unlogged)
    }

    /// Its runs, its subagents' runs and its verdicts with no log, each with its record if any.
    pub fn members(&self) -> impl Iterator<Item = (&RunInfo, Option<&Record>)> {
        let logged = self.records().map(|record| (&*record.info, Some(record)));
        logged.chain(self.unlogged.iter().map(|info| (info, None)))
    }

    /// Its runs, then its subagents' runs.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.runs.iter().chain(&self.subagents)
    }

    pub fn records_mut(&mut self) -> impl Iterator<Item = &mut Record> {
        self.runs.iter_mut().chain(&mut self.subagents)
    }

    pub fn factor(&self, name: &str) -> Option<&str> {
        self.factors.iter().find(|(factor, _)| factor == name).map(|(_, level)| level.as_str())
    }
}
