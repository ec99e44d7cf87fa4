//! Telling which taxonomy suits a run.

use super::Scheme;
use crate::run::{Run, RunInfo};

/// `Swe` for a run that fixes an issue in a repository, else `Terminal`.
pub fn of_run(run: &Run) -> Scheme {
    of_info(&run.info).unwrap_or(Scheme::Terminal)
}

/// The scheme, where the benchmark or the task's id settles it.
pub fn of_info(info: &RunInfo) -> Option<Scheme> {
    info.task.contains("__").then_some(Scheme::Swe)
}
