//! Using the labels of a file in place of labelling.

use std::path::PathBuf;

use anyhow::Result;

use crate::analysis::Dataset;

pub fn apply(_files: &[PathBuf], _dataset: &mut Dataset) -> Result<()> {
    Ok(())
}
