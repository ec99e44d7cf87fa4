//! The label files in a folder, such as one that `trajlab sample` wrote.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::sample::{KEY_LABELS, RECORD, Sample};
use crate::read::Ledger;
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
        let is_table = EXTENSIONS.contains(&extension.as_str());
        is_table && !name.starts_with(['.', '~']) && !folder.join(name).ends_with(RECORD)
    });
    ensure!(!names.is_empty(), "{} holds no {} file", folder.display(), EXTENSIONS.join(", "));
    names.sort_by(|a, b| natural_order(a, b));
    let key = Some(folder.join(KEY_LABELS)).filter(|key| with_key && key.exists());
    Ok(key.into_iter().chain(names.iter().map(|name| folder.join(name))).collect())
}

/// The records of the samples whose folders these paths are, or lie in, or in a subfolder of.
pub fn samples_around(paths: &[PathBuf], ledger: &mut Ledger) -> Vec<Sample> {
    let folders: BTreeSet<_> = paths.iter().flat_map(|path| path.ancestors().take(3)).collect();
    // The nearest folder is the likeliest, and comes first.
    let read = folders.into_iter().rev().filter_map(|folder| {
        let fail = |error: &_| ledger.fail("the weights", format!("{error:#}"));
        Sample::read(folder).inspect_err(fail).ok()?
    });
    read.collect()
}
