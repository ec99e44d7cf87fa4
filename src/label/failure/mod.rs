//! The earliest stage at which an unresolved run went wrong.

use super::{Label, Taxonomy};
use crate::effect::Trace;
use crate::read::Task;
use crate::run::Run;

/// An unresolved run's stage, or why it has none.
pub type Stage = Result<Label, NoStage>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoStage {
    NoGoldPatch,
    /// No patch was recorded, and the run's edits do not show what it changed.
    ChangesUnknown,
    /// A judge or a label file gave it none.
    Unlabelled,
}

pub fn stage(_run: &Run, _trace: &Trace, _task: &Task, _taxonomy: &Taxonomy) -> Stage {
    Err(NoStage::ChangesUnknown)
}

/// What the stage rests on, as text for a judge or a person.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub issue: String,
    /// The source files and hunks of the gold patch.
    pub gold_patch: String,
    /// The agent's patch without its tests and scratch files.
    pub agent_patch: String,
}

pub fn evidence(_run: &Run, _trace: &Trace, _task: &Task) -> Result<Evidence, NoStage> {
    Err(NoStage::ChangesUnknown)
}
