//! The `--tools` file.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::table::Tool;

/// A user's word on what their harness's own tools do.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct ToolMap(HashMap<String, Mapping>);

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { does = \"read\" }")]
pub struct Mapping {
    pub does: Tool,
    /// The argument that holds the file's path.
    pub path: Option<String>,
    /// The argument that holds the command, code, patch or new text.
    pub text: Option<String>,
    /// The argument that holds the text to be replaced.
    pub old: Option<String>,
}

impl ToolMap {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || Ok::<_, anyhow::Error>(toml::from_str(&std::fs::read_to_string(path)?)?);
        read().with_context(|| path.display().to_string())
    }

    pub(super) fn get(&self, tool: &str) -> Option<&Mapping> {
        self.0.get(tool)
    }
}
