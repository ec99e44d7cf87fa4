//! An annotator's labels, in a file that is whole on disk after every one.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Assignment;
use crate::files::atomic;
use crate::label::Taxonomy;
use crate::render::table::Format;
use crate::row;
use crate::sheet::{Row, Sheet, cells};
use crate::table::{Column, Layout, Style};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Key {
    pub run: String,
    pub turn: Option<u32>,
    pub action: Option<u32>,
}

impl Key {
    pub fn of(sheet: &Sheet, row: Row) -> Result<Self> {
        let cell = |name| sheet.column(&[name]).map_or("", |column| row.cell(column));
        let number = |name| -> Result<Option<u32>> {
            let parsed = || cells::whole(cell(name)).and_then(|number| u32::try_from(number).ok());
            let fault = || format!("{}: {:?} is not a {name}'s number", row.place(), cell(name));
            (!cell(name).is_empty()).then(|| parsed().with_context(fault)).transpose()
        };
        ensure!(!cell("run").is_empty(), "{}: it names no run", row.place());
        Ok(Self { run: cell("run").into(), turn: number("turn")?, action: number("action")? })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub category: Option<u8>,
    pub note: String,
}

pub struct Answers {
    path: PathBuf,
    annotator: String,
    columns: [&'static str; 6],
    /// In step with the units.
    pub given: Vec<Answer>,
    /// Rises with each change, so that a second tab knows when to catch up.
    pub revision: u64,
    _lock: File,
}

impl Answers {
    /// Takes up the file where it was left. One that holds anything else is refused, as saving
    /// would lose that.
    pub fn open(assignment: &Assignment, units: &[Key], taxonomy: &Taxonomy) -> Result<Self> {
        let (path, annotator) = (&assignment.output, assignment.annotator.as_str());
        // `agree` keeps a ruling out of κ, since its author has seen the others' labels.
        let label = if assignment.adjudicating { "ruling" } else { "label" };
        let columns = ["run", "turn", "action", "annotator", label, "note"];
        let lock = lock(path).with_context(|| format!("cannot write {}", path.display()))?;
        let mut given = vec![Answer::default(); units.len()];
        if path.exists() {
            let sheet = Sheet::read(path, &columns)?;
            ensure!(
                sheet.names().eq(columns),
                "{} is not a file that trajlab view wrote: name another with -o",
                path.display()
            );
            let places: FxHashMap<&Key, usize> = units.iter().zip(0..).collect();
            for row in sheet.rows() {
                let [rater, symbol, note] = [3, 4, 5].map(|column| row.cell(column));
                let place = places.get(&Key::of(&sheet, row)?).filter(|_| rater == annotator);
                let place = place.with_context(|| {
                    format!(
                        "{}: it is not for this sheet and annotator: name another file with -o",
                        row.place()
                    )
                })?;
                let category = taxonomy.find(symbol);
                ensure!(
                    category.is_some() || symbol.is_empty(),
                    "{}: {symbol:?} is no label of {}",
                    row.place(),
                    taxonomy.name
                );
                given[*place] = Answer { category, note: note.into() };
            }
        }
        Ok(Self {
            path: path.into(),
            annotator: annotator.into(),
            columns,
            given,
            revision: 0,
            _lock: lock,
        })
    }

    /// Returns only once the answer is on disk. If it cannot be written, nothing changes.
    pub fn set(
        &mut self,
        index: usize,
        answer: Answer,
        units: &[Key],
        taxonomy: &Taxonomy,
    ) -> Result<()> {
        ensure!(
            answer.category.is_none_or(|c| usize::from(c) < taxonomy.categories.len()),
            "there is no such label"
        );
        let earlier =
            std::mem::replace(self.given.get_mut(index).context("there is no such unit")?, answer);
        let saved = self.save(units, taxonomy);
        match saved {
            Ok(()) => self.revision += 1,
            Err(_) => self.given[index] = earlier,
        }
        saved
    }

    fn save(&self, units: &[Key], taxonomy: &Taxonomy) -> Result<()> {
        let layout = Layout::new("", self.columns.map(|key| Column::new(key, Style::Text)));
        let answered =
            units.iter().zip(&self.given).filter(|(_, answer)| **answer != Answer::default());
        let mut rows = answered.map(|(key, answer)| {
            let symbol =
                answer.category.map(|category| taxonomy.category(category).symbol.as_str());
            row![
                key.run.as_str(),
                key.turn,
                key.action,
                self.annotator.as_str(),
                symbol,
                answer.note.as_str()
            ]
        });
        atomic::write_durably(&self.path, |out| Format::Csv.write_rows(&layout, &mut rows, out))
    }
}

/// Two programs that each rewrote the file would undo each other's labels.
fn lock(path: &Path) -> Result<File> {
    let name = path.file_name().context("it has no name")?.to_string_lossy();
    let lock = File::create(path.with_file_name(format!(".{name}.lock")))?;
    if let Err(std::fs::TryLockError::WouldBlock) = lock.try_lock() {
        bail!("another trajlab view is writing it");
    }
    Ok(lock)
}
