//! `extract.json`: what holds for the whole extract. It is written last, and so marks it complete.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{MANIFEST, Shard};
use crate::label::Taxonomy;
use crate::read::Ledger;

pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub trajlab_extract: u32,
    pub shard: Option<Shard>,
    /// For a shard, what must be equal in all the others, each under the name that an error gives.
    pub must_match: Vec<(String, String)>,
    pub design: Design,
    pub runs: usize,
    pub configs: Vec<StoredConfig>,
    pub taxonomies: Vec<Arc<Taxonomy>>,
    pub stage_taxonomy: Arc<Taxonomy>,
    pub provenance: Vec<(String, String)>,
    pub ledger: Ledger,
}

/// How the runs were chosen and described.
#[derive(Default, Serialize, Deserialize)]
pub struct Design {
    /// The PATHs that were read, below which a pattern of factors is laid.
    pub paths: Vec<PathBuf>,
    /// The factors that the user named. The default grid and comparisons follow from them.
    pub declared: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredConfig {
    pub name: String,
    pub factors: Vec<(String, String)>,
    /// An index into `taxonomies`.
    pub taxonomy: usize,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let read = || -> Result<Self> {
            let value: serde_json::Value = serde_json::from_slice(&std::fs::read(&path)?)?;
            let version = value["trajlab_extract"].as_u64().context("it has no version")?;
            ensure!(
                version <= u64::from(VERSION),
                "a newer trajlab wrote it (format {version}): upgrade to read it"
            );
            Ok(serde_json::from_value(value)?)
        };
        read().with_context(|| path.display().to_string())
    }
}
