//! The options that say which runs to read and how to label them.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::account;
use super::judge::JudgeArgs;
use crate::analysis::Dataset;
use crate::effect::ToolMap;
use crate::files::extract::{self, Shard};
use crate::label::{Taxonomy, UnitKind};
use crate::pipeline::{self, Keep, Loaded, Request};
use crate::study::Study;

#[derive(clap::Args)]
pub struct InputArgs {
    /// Logs, folders to search for them, or an extract; - is standard input
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,

    /// Issue texts and gold patches, as Parquet, JSON, JSONL or CSV
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub tasks: Vec<PathBuf>,

    /// Verdicts that do not lie beside the logs
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub outcomes: Vec<PathBuf>,

    /// Agent patches that do not lie beside the logs
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub patches: Vec<PathBuf>,

    /// A study file: names, factors, order, prices and comparison families
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub study: Option<PathBuf>,

    /// Take factors from the path, as in '{model}/{budget}/{tier}'
    #[arg(long, value_name = "PATTERN", help_heading = "Input")]
    pub factors: Option<String>,

    /// Name every file that was not a log, and give every warning
    #[arg(short, long, help_heading = "Input")]
    pub verbose: bool,

    /// swe, swe-literal, terminal, failure or a file of your own [default: told from the runs]
    #[arg(long, value_name = "NAME|FILE", help_heading = "Labels")]
    pub taxonomy: Option<String>,

    /// Use these labels, a judge's or a person's, in place of labelling
    #[arg(long, value_name = "FILE", help_heading = "Labels")]
    pub labels: Vec<PathBuf>,

    /// Say what your harness's own tools do
    #[arg(long, value_name = "FILE", help_heading = "Labels")]
    pub tools: Option<PathBuf>,

    #[command(flatten)]
    pub judge: JudgeArgs,

    /// Only the commands whose results can be put together again have this option.
    #[arg(skip)]
    pub shard: Option<Shard>,

    #[arg(skip)]
    pub keep: Keep,
}

/// Which labels a command uses. A judge is paid only for these.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wanted {
    /// Those of turns or actions.
    pub units: bool,
    /// The failure stages of unresolved runs.
    pub stages: bool,
}

impl Wanted {
    pub const NONE: Self = Self { units: false, stages: false };
    pub const UNITS: Self = Self { units: true, stages: false };
    pub const STAGES: Self = Self { units: false, stages: true };
    pub const ALL: Self = Self { units: true, stages: true };
}

impl InputArgs {
    /// For a command that works in one taxonomy: stages if `--taxonomy` labels whole runs.
    pub fn wanted(&self) -> Result<Wanted> {
        let taxonomy = self.taxonomy.as_deref().map(Taxonomy::load).transpose()?;
        let whole_runs = taxonomy.is_some_and(|taxonomy| taxonomy.unit == UnitKind::Run);
        Ok(if whole_runs { Wanted::STAGES } else { Wanted::UNITS })
    }

    /// Whether the labels are to come from neither a judge nor a file.
    fn is_builtin(&self) -> bool {
        self.labels.is_empty() && self.judge.is_builtin()
    }

    pub fn has_extract(&self) -> bool {
        self.paths.iter().any(|path| extract::is_at(path))
    }

    /// Reads and labels the runs, and tells the user what was read and what failed.
    pub fn load(&self, wanted: Wanted) -> Result<Loaded> {
        let needs_rules = wanted != Wanted::NONE && self.is_builtin() && !self.has_extract();
        if let Some(name) = self.taxonomy.as_deref().filter(|_| needs_rules) {
            ensure!(
                Taxonomy::load(name)?.builtin.is_some(),
                "the built-in labeller does not know the labels of {name}: give --judge \
                 PROVIDER/MODEL, or map them with `builtin` and `from` in the file"
            );
        }
        self.load_some(wanted, |_| Ok(()))
    }

    /// As `load`, with `narrow` dropping runs before a judge is paid for them.
    pub fn load_some(
        &self,
        wanted: Wanted,
        narrow: impl FnOnce(&mut Dataset) -> Result<()>,
    ) -> Result<Loaded> {
        let mut loaded = pipeline::load(Request {
            paths: self.paths.clone(),
            taxonomy: self.taxonomy.as_deref().map(Taxonomy::load).transpose()?,
            stages: wanted.stages,
            shard: self.shard,
            tasks: self.tasks.clone(),
            outcomes: self.outcomes.clone(),
            patches: self.patches.clone(),
            study: Study::load(self.study.as_deref(), self.factors.as_deref())?,
            tools: self.tools.as_deref().map(ToolMap::load).transpose()?.unwrap_or_default(),
            keep: self.keep,
            shelves: self.keep != Keep::Everything && self.labels.is_empty(),
        })?;
        account::of_reading(&loaded.dataset, wanted, self.verbose);
        account::of_factors(&loaded.dataset, &loaded.study.declared);
        let told = account::Told::so_far(&loaded.dataset.ledger);
        pipeline::relabel::apply(&self.labels, &mut loaded.dataset)?;
        narrow(&mut loaded.dataset)?;
        self.judge.apply(&mut loaded, wanted)?;
        told.tell_the_rest(&loaded.dataset.ledger, self.verbose);
        Ok(loaded)
    }
}
