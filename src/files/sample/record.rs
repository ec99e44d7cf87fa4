//! The record of how a sample was drawn.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files::atomic;

/// Its place within the sample's folder.
pub const RECORD: &str = "key/sample.json";

/// The labeller's own labels for the sample, within its folder.
pub const KEY_LABELS: &str = "key/labels.csv";

/// Raise it when a field changes its meaning, and go on reading the earlier ones.
pub(super) const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub version: u32,
    pub seed: u64,
    pub annotators: Vec<String>,
    pub strata: Vec<Stratum>,
    /// In the order of the sheets, which says nothing of the strata.
    pub runs: Vec<Drawn>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stratum {
    pub name: String,
    /// How many runs it has, and how many of them were drawn.
    pub runs: usize,
    pub drawn: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Drawn {
    pub run: String,
    pub source: String,
    pub config: String,
    pub task: String,
    /// An index into the strata.
    pub stratum: usize,
    /// How many runs it stands for.
    pub weight: f64,
    pub annotators: Vec<String>,
}

impl Sample {
    /// The record in a sample's folder, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(RECORD);
        let read = || Self::parse(&std::fs::read(&path)?);
        path.exists().then(|| read().with_context(|| path.display().to_string())).transpose()
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let record: serde_json::Value = serde_json::from_slice(bytes)?;
        let version = record["version"].as_u64().context("it is not a sample's record")?;
        ensure!(
            version <= VERSION.into(),
            "a later release of trajlab wrote it (version {version})"
        );
        let sample: Self = serde_json::from_value(record)?;
        for run in &sample.runs {
            let is_sound = run.weight > 0.0 && run.stratum < sample.strata.len();
            ensure!(is_sound, "run {} has no stratum, or no weight above 0", run.run);
        }
        Ok(sample)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        atomic::write_bytes(&folder.join(RECORD), serde_json::to_string_pretty(self)? + "\n")
    }

    /// Whether both give the same runs to the same annotators, wherever the logs lay.
    pub fn deals_as(&self, other: &Self) -> bool {
        let deal = |sample: &'_ Self| -> Vec<_> {
            sample.runs.iter().map(|run| (run.run.clone(), run.annotators.clone())).collect()
        };
        deal(self) == deal(other)
    }
}
