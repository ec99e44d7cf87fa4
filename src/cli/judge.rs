//! The options that choose and steer an LLM judge.

use anyhow::Result;

use super::input::Wanted;
use crate::pipeline::Loaded;

#[derive(clap::Args)]
#[command(next_help_heading = "Judge")]
pub struct JudgeArgs {}

impl JudgeArgs {
    /// Replaces the built-in labels with the judge's, if one was chosen.
    pub fn apply(&self, _loaded: &mut Loaded, _wanted: Wanted) -> Result<()> {
        Ok(())
    }
}
