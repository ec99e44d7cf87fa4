//! What is known of a run apart from its text.
//!
//! Extracts store these types under their fields' names, so a field may be added but not renamed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Outcome, Usage};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInfo {
    /// Unique within a command, and the same after the folder has moved.
    pub id: String,
    /// The log's path as reached from the PATH given, with `#n` in formats that hold several runs.
    pub source: String,
    pub origin: Origin,
    /// The name of the log's format.
    pub format: String,
    /// The job folder, as reached from the PATH given.
    pub job: PathBuf,
    pub task: String,
    /// Tells revisions of one task apart, where the harness records one.
    pub task_revision: Option<String>,
    /// Which of its configuration's attempts at the task this is, from 1.
    pub attempt: u32,
    /// For a subagent's run, the id of the run that started it.
    pub parent: Option<String>,
    pub setup: Arc<Setup>,
    pub outcome: Outcome,
    /// The run's totals: the log's own, else the sum over its turns.
    pub usage: Usage,
    /// Whether the cost comes from a table of prices, and not from the log.
    pub priced: bool,
    /// How many summaries the harness says that it made, for a log that gives only the count.
    pub summaries: Option<u32>,
}

/// Where to find a run's text again.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The file or folder that holds the run.
    pub path: PathBuf,
    /// For a run that is one row of a data set: the row's position, in that file's own terms.
    pub row: Option<u64>,
    /// Which of the runs at that place it is. Subagents come after their parent.
    pub index: u32,
}

/// The setting under which a run was made. Runs that share one and a job are one configuration.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub agent: Option<String>,
    pub model: Option<String>,
    /// The data set of tasks, as the harness names it.
    pub benchmark: Option<String>,
    /// The agent's arguments, such as `reasoning_effort` and `step_limit`. Addresses and
    /// credentials are left out.
    pub settings: BTreeMap<String, String>,
}
