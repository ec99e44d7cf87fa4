//! Built-in labels that are only to be written out. They wait in a temporary file, since they are
//! most of what is kept of a study.

use std::borrow::Cow;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::xxh3_128;

use crate::analysis::{Config, Record};
use crate::label::{Label, Taxonomy, Unit};
use crate::run::RunInfo;

/// So much stays in memory, and a small study needs no file.
const IN_MEMORY: usize = 1 << 20;

/// A unit's turn and action, and its label's category, confidence and reason.
type Stored<'a> = (Option<u32>, Option<u32>, Option<(u8, Option<f64>, Cow<'a, str>)>);

#[derive(Debug)]
pub struct Shelf(Mutex<Contents>);

#[derive(Debug)]
struct Contents {
    file: SpooledTempFile,
    /// Each run's offset and length.
    places: FxHashMap<u128, (u64, usize)>,
}

impl Default for Shelf {
    fn default() -> Self {
        let file = SpooledTempFile::new(IN_MEMORY);
        Self(Mutex::new(Contents { file, places: FxHashMap::default() }))
    }
}

impl Shelf {
    pub(super) fn put(&self, info: &RunInfo, taxonomy: &Taxonomy, units: &[Unit]) -> Result<()> {
        let stored = units.iter().map(|Unit { turn, action, label }| {
            let label = label.as_ref();
            (*turn, *action, label.map(|l| (l.category, l.confidence, Cow::from(&*l.reason))))
        });
        let bytes = serde_json::to_vec(&stored.collect::<Vec<Stored>>())?;
        let (key, Contents { file, places }) = (key(info, taxonomy), &mut *self.lock());
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(&bytes)?;
        places.insert(key, (offset, bytes.len()));
        Ok(())
    }

    /// The run's units: those that are here in its configuration's taxonomy, else its record's.
    pub fn units(&self, config: &Config, record: &Record) -> Result<Vec<Unit>> {
        let Contents { file, places } = &mut *self.lock();
        let Some(&(offset, length)) = places.get(&key(&record.info, &config.taxonomy)) else {
            return Ok(record.units.clone());
        };
        let mut bytes = vec![0; length];
        let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes));
        read.context("cannot read labels back from a temporary file")?;
        let unit = |(turn, action, label): Stored| {
            let label = label.map(|(category, confidence, reason)| Label {
                category,
                confidence,
                by: None,
                reason: reason.into_owned().into(),
            });
            Unit { turn, action, label }
        };
        Ok(serde_json::from_slice::<Vec<Stored>>(&bytes)?.into_iter().map(unit).collect())
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().expect("no holder panics")
    }
}

/// A run's id is not final when it is read, but its origin is.
fn key(info: &RunInfo, taxonomy: &Taxonomy) -> u128 {
    xxh3_128(format!("{:?}{}", info.origin, taxonomy.name).as_bytes())
}
