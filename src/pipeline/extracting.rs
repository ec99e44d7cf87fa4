//! Writing a loaded study as an extract.

use std::path::PathBuf;

use anyhow::Result;

use super::Loaded;
use crate::files::extract::{Design, Writing};

/// Runs are reread and written about this many turns at a time.
const BATCH_TURNS: u32 = 8_192;

/// `must_match` adds to what the other shards of the study have to share with this one.
pub fn write(
    loaded: &Loaded,
    paths: &[PathBuf],
    writing: Writing,
    mut must_match: Vec<(String, String)>,
) -> Result<()> {
    let records: Vec<_> = loaded.dataset.records().collect();
    let mut turns = 0;
    let batches = records.chunk_by(|(_, record), _| {
        turns = if turns >= BATCH_TURNS { 0 } else { turns + record.measures.turns + 1 };
        turns > 0
    });
    writing.units(batches.map(|batch| {
        let infos: Vec<_> = batch.iter().map(|(_, record)| &*record.info).collect();
        let rows = loaded
            .texts
            .map(&infos, |index, run| writing.rows(&run, batch[index].1, &batch[index].0.taxonomy));
        rows.into_iter().collect()
    }))?;
    must_match.extend(
        loaded.whole.clone().map(|whole| ("runs, verdicts or configurations".into(), whole)),
    );
    let design = Design { paths: paths.to_vec(), declared: loaded.study.declared.clone() };
    writing.finish(&loaded.dataset, design, must_match)
}
