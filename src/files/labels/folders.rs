//! The label files in a folder, such as one that `trajlab sample` wrote.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::LabelFile;
use crate::files::sample::{KEY_LABELS, Sample};
use crate::text::natural_order;

const EXTENSIONS: [&str; 8] = ["csv", "tsv", "xlsx", "xls", "ods", "json", "jsonl", "parquet"];

/// The tables that lie directly in a folder, after the labeller's own if those are wanted.
pub fn tables_in(folder: &Path, with_key: bool) -> Result<Vec<PathBuf>> {
    let entries =
        std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut names: Vec<_> =
        entries.flatten().map(|e| e.file_name().to_string_lossy().into_owned()).collect();
    // Excel marks a file that it has open with another whose name starts with `~$`.
    names.retain(|name| {
        let extension = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        EXTENSIONS.contains(&extension.as_str()) && !name.starts_with(['.', '~'])
    });
    ensure!(!names.is_empty(), "{} holds no {} file", folder.display(), EXTENSIONS.join(", "));
    names.sort_by(|a, b| natural_order(a, b));
    let key = Some(folder.join(KEY_LABELS)).filter(|key| with_key && key.exists());
    Ok(key.into_iter().chain(names.iter().map(|name| folder.join(name))).collect())
}

/// The records of the samples in whose folders these files lie.
pub fn samples_beside(files: &[LabelFile]) -> Result<Vec<Sample>> {
    let mut folders: Vec<_> = files.iter().filter_map(|file| file.path.parent()).collect();
    folders.dedup();
    folders.into_iter().filter_map(|folder| Sample::read(folder).transpose()).collect()
}
