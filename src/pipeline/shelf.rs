//! Labels that are only to be written out. They wait in a temporary file, since they are most of
//! what is kept of a study.

use std::borrow::Cow;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::xxh3_128;

use crate::label::{Label, Taxonomy, Unit};
use crate::run::RunInfo;

/// So much stays in memory, and a small study needs no file.
const IN_MEMORY: usize = 1 << 20;

/// A unit's turn and action, and its label's category, confidence, labeller and reason.
type Stored<'a> = (Option<u32>, Option<u32>, Option<StoredLabel<'a>>);
type StoredLabel<'a> = (u8, Option<f64>, Option<Cow<'a, str>>, Cow<'a, str>);

pub struct Shelf(Mutex<Contents>);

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
    /// Gives what the run's record must keep: nothing, unless there is no room for the file.
    pub(super) fn put(&self, info: &RunInfo, taxonomy: &Taxonomy, units: Vec<Unit>) -> Vec<Unit> {
        let (key, bytes) = (key(info, taxonomy), encode(&units));
        let Contents { file, places } = &mut *self.lock();
        let written = file.seek(SeekFrom::End(0)).and_then(|at| file.write_all(&bytes).and(Ok(at)));
        let Ok(offset) = written else {
            places.remove(&key);
            return units;
        };
        places.insert(key, (offset, bytes.len()));
        Vec::new()
    }

    /// The run's units: those that are here in this taxonomy, else those that its record `kept`.
    pub fn units(&self, info: &RunInfo, taxonomy: &Taxonomy, kept: &[Unit]) -> Result<Vec<Unit>> {
        Ok(self.get(info, taxonomy)?.unwrap_or_else(|| kept.to_vec()))
    }

    pub(super) fn get(&self, info: &RunInfo, taxonomy: &Taxonomy) -> Result<Option<Vec<Unit>>> {
        let Contents { file, places } = &mut *self.lock();
        let Some(&(offset, length)) = places.get(&key(info, taxonomy)) else { return Ok(None) };
        let mut bytes = vec![0; length];
        let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes));
        read.context("cannot read labels back from a temporary file")?;
        decode(&bytes).map(Some)
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().expect("no holder panics")
    }
}

/// A run's id is not final when it is read, but its origin is.
fn key(info: &RunInfo, taxonomy: &Taxonomy) -> u128 {
    xxh3_128(format!("{:?}{}", info.origin, taxonomy.name).as_bytes())
}

fn encode(units: &[Unit]) -> Vec<u8> {
    fn stored(Label { category, confidence, by, reason }: &Label) -> StoredLabel<'_> {
        (*category, *confidence, by.as_deref().map(Cow::from), Cow::from(&**reason))
    }
    let units = units.iter().map(|unit| (unit.turn, unit.action, unit.label.as_ref().map(stored)));
    serde_json::to_vec(&units.collect::<Vec<Stored>>()).expect("numbers and text are JSON")
}

fn decode(bytes: &[u8]) -> Result<Vec<Unit>> {
    let label = |(category, confidence, by, reason): StoredLabel| Label {
        category,
        confidence,
        by: by.map(Into::into),
        reason: reason.into_owned().into(),
    };
    let unit = |(turn, action, stored): Stored| Unit { turn, action, label: stored.map(label) };
    Ok(serde_json::from_slice::<Vec<Stored>>(bytes)?.into_iter().map(unit).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::label::Scheme;

    #[test]
    fn units_come_back_as_they_were_last_changed() {
        let (shelf, swe) = (Shelf::default(), Scheme::Swe.taxonomy());
        let label = Label {
            category: 2,
            confidence: Some(0.1 + 0.2),
            by: Some("judge".into()),
            reason: "a \"long\" reason\n".repeat(IN_MEMORY / 16).into(),
        };
        let unit = |label| Unit { turn: Some(1), action: None, label };
        let info = RunInfo::default();
        shelf.put(&info, &swe, vec![unit(None)]);
        let kept = shelf.put(&info, &swe, vec![unit(Some(label.clone()))]);
        assert_eq!(kept, []);
        assert_eq!(shelf.units(&info, &swe, &kept).unwrap(), [unit(Some(label))]);

        let terminal = Scheme::Terminal.taxonomy();
        assert_eq!(shelf.units(&info, &terminal, &[unit(None)]).unwrap(), [unit(None)]);
    }
}
