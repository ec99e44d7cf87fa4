//! The options that say which configurations to show, on what grid and against which baseline.

use anyhow::{Context, Result};

use crate::analysis::Dataset;
use crate::analysis::results::{Results, Selection};
use crate::study::{Condition, Study};

#[derive(clap::Args)]
pub struct SelectArgs {
    /// Compare with this configuration, or with a level such as tier=T0, matched on the other
    /// factors. Each use makes a family [default: the study file's families]
    #[arg(long, value_name = "NAME|FACTOR=LEVEL", help_heading = "Selection")]
    baseline: Vec<String>,

    /// Show only these, as in 'tier=T0,T4' or 'model!=small'. It changes no q-value
    #[arg(long = "where", value_name = "FACTOR=LEVELS", help_heading = "Selection")]
    filter: Vec<String>,

    /// The factors that go down a grid
    #[arg(long, value_name = "FACTORS", value_delimiter = ',', help_heading = "Selection")]
    rows: Vec<String>,

    /// The factors that go across a grid [default: model]
    #[arg(long, value_name = "FACTORS", value_delimiter = ',', help_heading = "Selection")]
    columns: Vec<String>,

    /// Leave out the runs that ended in an infrastructure failure
    #[arg(long, help_heading = "Selection")]
    exclude_infrastructure: bool,

    /// Pair tasks even where the two sides ran different revisions of them
    #[arg(long, help_heading = "Selection")]
    pair_revisions: bool,
}

impl SelectArgs {
    pub fn results<'a>(&self, dataset: &'a Dataset, study: &'a Study) -> Result<Results<'a>> {
        let filter = self.filter.iter().map(|text| Condition::parse_all(text));
        let trimmed = |names: &[String]| names.iter().map(|name| name.trim().to_owned()).collect();
        let selection = Selection {
            filter: filter.collect::<Result<Vec<_>>>().context("--where")?.concat(),
            rows: trimmed(&self.rows),
            columns: trimmed(&self.columns),
            baselines: self.baseline.clone(),
            exclude_infrastructure: self.exclude_infrastructure,
            pair_revisions: self.pair_revisions,
        };
        Results::new(dataset, study, selection)
    }
}
