//! Going back to the logs for a run's text.

use anyhow::Result;

use super::piped::Piped;
use super::supply::Patches;
use crate::effect::ToolMap;
use crate::read::{self, Tasks};
use crate::run::{Run, RunInfo};

pub struct Texts {
    pub tasks: Tasks,
    pub tools: ToolMap,
    patches: Patches,
    /// Held so that piped logs last as long as they may be asked for.
    _piped: Piped,
}

impl Texts {
    pub(super) fn new(tasks: Tasks, tools: ToolMap, patches: Patches, piped: Piped) -> Self {
        Self { tasks, tools, patches, _piped: piped }
    }

    /// The run of a record, with the record's info and with its patch.
    pub fn run(&self, info: &RunInfo) -> Result<Run> {
        self.map(&[info], |_, run| run).remove(0)
    }

    /// Rereads many runs on all cores, each file once, and gives `each` the index and the run.
    /// The results are in the order of `infos`.
    pub fn map<T: Send>(
        &self,
        infos: &[&RunInfo],
        each: impl Fn(usize, Run) -> T + Sync,
    ) -> Vec<Result<T>> {
        read::reread(infos, &|index, mut run| {
            self.patches.give(&mut run);
            each(index, run)
        })
    }
}
