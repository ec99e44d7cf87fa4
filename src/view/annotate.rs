//! One person's labelling of a sheet. It is blind: no answer names a label, a verdict, a
//! configuration or a path, and no run but the sheet's can be opened.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answers::{Answer, Answers, Key};
use super::transcript::{self, Transcripts};
use super::{App, Query, overview};
use crate::analysis::{Dataset, Record};
use crate::label::{Taxonomy, UnitKind};
use crate::pipeline::Loaded;
use crate::sheet::Sheet;

const KEYS: [&str; 3] = ["run", "turn", "action"];

pub struct Assignment {
    pub sheet: PathBuf,
    pub annotator: String,
    /// Whether the sheet lists disagreements, whose raters' labels are then shown.
    pub adjudicating: bool,
    pub output: PathBuf,
}

pub struct Annotation<'a> {
    assignment: Assignment,
    taxonomy: Arc<Taxonomy>,
    units: Vec<Key>,
    /// For each unit under adjudication, each rater's name and category.
    votes: Vec<Vec<(String, u8)>>,
    runs: FxHashMap<&'a str, &'a Record>,
    transcripts: Transcripts<'a>,
    answers: Mutex<Answers>,
}

#[derive(Deserialize)]
struct Change {
    unit: usize,
    answer: Answer,
}

impl<'a> Annotation<'a> {
    pub fn new(assignment: Assignment, loaded: &'a Loaded) -> Result<Self> {
        let sheet = Sheet::read(&assignment.sheet, &KEYS)?;
        let Units { keys: units, runs, taxonomy } = units(&sheet, &loaded.dataset)?;
        let votes = if assignment.adjudicating { votes(&sheet, &taxonomy) } else { Vec::new() };
        let answers = Mutex::new(Answers::open(&assignment, &units, &taxonomy)?);
        Ok(Self {
            assignment,
            taxonomy,
            units,
            votes,
            runs,
            transcripts: Transcripts::new(&loaded.texts),
            answers,
        })
    }

    fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn of_run(&self, name: &str, query: &Query) -> Result<Value> {
        let record =
            self.runs.get(query.required("id")?).context("this run is not on the sheet")?;
        // The reason would give the log's path.
        let run = self
            .transcripts
            .open(&record.info)
            .ok()
            .context("this run's log can no longer be read")?;
        match name {
            "run" => Ok(self.transcripts.head(&run, self.taxonomy.unit == UnitKind::Run)),
            _ => transcript::part(name, query, &run, None),
        }
    }
}

impl App for Annotation<'_> {
    fn get(&self, name: &str, query: &Query) -> Option<Result<Value>> {
        Some(match name {
            "study" => Ok(json!({
                "mode": if self.assignment.adjudicating { "adjudicate" } else { "annotate" },
                "annotator": self.assignment.annotator,
                "file": self.assignment.output.file_name().map(|name| name.to_string_lossy()),
                "taxonomy": overview::taxonomy(&self.taxonomy),
                "units": self.units,
                "votes": self.votes,
            })),
            "answers" => query.number("since").map(|since| {
                let answers = self.answers();
                let is_news = since != Some(answers.revision as usize);
                json!({"revision": answers.revision, "answers": is_news.then_some(&answers.given)})
            }),
            "run" | "turns" | "text" => self.of_run(name, query),
            _ => return None,
        })
    }

    fn post(&self, name: &str, body: &[u8]) -> Option<Result<Value>> {
        (name == "answers").then(|| {
            let Change { unit, answer } = serde_json::from_slice(body)?;
            self.answers().set(unit, answer, &self.units, &self.taxonomy)?;
            Ok(json!({}))
        })
    }
}

struct Units<'a> {
    keys: Vec<Key>,
    runs: FxHashMap<&'a str, &'a Record>,
    taxonomy: Arc<Taxonomy>,
}

/// The sheet's units, each checked against its run. An action is given its turn.
fn units<'a>(sheet: &Sheet, dataset: &'a Dataset) -> Result<Units<'a>> {
    let by_id: FxHashMap<&str, _> = dataset
        .records()
        .map(|(config, record)| (record.info.id.as_str(), (config, record)))
        .collect();
    let (mut keys, mut runs, mut seen, mut taxonomy) =
        (Vec::new(), FxHashMap::default(), FxHashSet::default(), None);
    for row in sheet.rows() {
        let mut key = Key::of(sheet, row)?;
        let (config, record) = *by_id.get(key.run.as_str()).with_context(|| {
            format!("{}: run {} is not under the PATH given", row.place(), key.run)
        })?;
        let own = match key.action.or(key.turn) {
            None => &dataset.stage_taxonomy,
            Some(number) => {
                let unit = record
                    .units
                    .get((number as usize).wrapping_sub(1))
                    .filter(|unit| unit.action == key.action);
                key.turn = unit
                    .with_context(|| {
                        format!(
                            "{}: its run has no such unit under {}: is --taxonomy the sample's?",
                            row.place(),
                            config.taxonomy.name
                        )
                    })?
                    .turn;
                &config.taxonomy
            }
        };
        ensure!(taxonomy.get_or_insert(own) == &own, "{}: the sheet mixes taxonomies", row.place());
        ensure!(seen.insert(key.clone()), "{}: this unit is on the sheet twice", row.place());
        runs.insert(record.info.id.as_str(), record);
        keys.push(key);
    }
    let taxonomy = taxonomy.with_context(|| format!("{} has no units", sheet.origin()))?.clone();
    Ok(Units { keys, runs, taxonomy })
}

/// A rater's column is any whose cells are all labels or blank.
fn votes(sheet: &Sheet, taxonomy: &Taxonomy) -> Vec<Vec<(String, u8)>> {
    let is_raters = |&column: &usize| {
        sheet
            .rows()
            .all(|row| row.cell(column).is_empty() || taxonomy.find(row.cell(column)).is_some())
    };
    let raters: Vec<usize> = (0..sheet.names().count()).filter(is_raters).collect();
    let of_row = |row: crate::sheet::Row| {
        raters
            .iter()
            .filter_map(|&column| {
                Some((sheet.name(column).to_owned(), taxonomy.find(row.cell(column))?))
            })
            .collect()
    };
    sheet.rows().map(of_row).collect()
}
