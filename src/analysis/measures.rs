//! The measures of one run that need its text.

use crate::effect::Trace;
use crate::run::Run;

/// What is measured while a run's text is at hand. What follows from labels is not kept here,
/// since a judge or a label file may replace them later.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Measures {
    pub turns: u32,
    pub tool_calls: u32,
    /// The largest prompt.
    pub peak_tokens: Option<u64>,
}

impl Measures {
    pub fn of(run: &Run, _trace: &Trace) -> Self {
        Self {
            turns: run.turns.len() as u32,
            tool_calls: run.actions().count() as u32,
            peak_tokens: run.turns.iter().filter_map(|turn| turn.usage.input).max(),
        }
    }
}
