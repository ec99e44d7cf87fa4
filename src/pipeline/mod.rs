//! From PATHs to labelled, measured runs: the one path that every command takes.

pub mod judging;
pub mod relabel;
mod texts;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

pub use texts::Texts;

use crate::analysis::Dataset;
use crate::effect::ToolMap;
use crate::label::Taxonomy;
use crate::study::Study;

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    /// The taxonomy that the user named. One of whole runs is used for the failure stages.
    pub taxonomy: Option<Arc<Taxonomy>>,
    /// Whether to find the failure stages of unresolved runs.
    pub stages: bool,
    pub tasks: Vec<PathBuf>,
    pub outcomes: Vec<PathBuf>,
    pub patches: Vec<PathBuf>,
    pub study: Study,
    pub tools: ToolMap,
}

pub struct Loaded {
    pub dataset: Dataset,
    pub texts: Texts,
    pub study: Study,
}

/// Reads every run under the request's paths, and labels it with the built-in labeller.
pub fn load(_request: Request) -> Result<Loaded> {
    anyhow::bail!("no log format is read yet")
}
