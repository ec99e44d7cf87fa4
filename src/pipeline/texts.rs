//! Going back to the logs for a run's text.

use anyhow::Result;

use crate::effect::ToolMap;
use crate::read::Tasks;
use crate::run::{Run, RunInfo};

#[derive(Default)]
pub struct Texts {
    pub tasks: Tasks,
    pub tools: ToolMap,
}

impl Texts {
    /// The run of a record, with the record's info and with its patch.
    pub fn run(&self, info: &RunInfo) -> Result<Run> {
        anyhow::bail!("{}: no log format is read yet", info.source)
    }

    /// Rereads many runs on all cores, each file once, and gives `each` the index and the run.
    /// The results are in the order of `infos`.
    pub fn map<T: Send>(
        &self,
        infos: &[&RunInfo],
        each: impl Fn(usize, Run) -> T + Sync,
    ) -> Vec<Result<T>> {
        infos.iter().enumerate().map(|(index, info)| Ok(each(index, self.run(info)?))).collect()
    }
}
