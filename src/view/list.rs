//! The list of runs: filtering, sorting, and a row for each.

use std::cmp::Ordering;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Query;
use super::words::Words;
use crate::analysis::measures::STUCK_AT;
use crate::analysis::profile::{Bands, stretches};
use crate::analysis::results::{Milestones, Results};
use crate::analysis::{Config, Record};
use crate::label::Taxonomy;
use crate::pipeline::Texts;
use crate::text::natural_order;

const PAGE: usize = 100;

pub struct List<'a> {
    entries: Vec<Entry<'a>>,
    stages: &'a Taxonomy,
}

struct Entry<'a> {
    config: &'a Config,
    record: &'a Record,
    /// Its id, task and source in lower case.
    names: String,
    task_rank: usize,
    is_stuck_localizing: bool,
    /// The words of its log, once that has been read again.
    words: OnceLock<Words>,
}

pub fn is_stalled(record: &Record) -> bool {
    record.measures.longest_streak as usize >= STUCK_AT
}

fn outcome(record: &Record) -> &'static str {
    match record.info.outcome.resolved() {
        Some(true) => "resolved",
        Some(false) => "unresolved",
        None => "unknown",
    }
}

impl<'a> List<'a> {
    pub fn new(results: &'a Results<'a>) -> Self {
        let mut entries = Vec::new();
        for config in results.shown().into_iter().map(|summary| summary.config) {
            let milestones = Milestones::of(&config.taxonomy);
            entries.extend(config.runs.iter().map(|record| {
                Entry {
                    config,
                    record,
                    names: format!(
                        "{} {} {}",
                        record.info.id, record.info.task, record.info.source
                    )
                    .to_lowercase(),
                    task_rank: 0,
                    is_stuck_localizing: milestones.progress(&record.units).stalled == Some(true),
                    words: OnceLock::new(),
                }
            }));
        }
        let mut by_task: Vec<&mut Entry> = entries.iter_mut().collect();
        by_task.par_sort_by(|a, b| natural_order(&a.record.info.task, &b.record.info.task));
        for (rank, entry) in by_task.into_iter().enumerate() {
            entry.task_rank = rank;
        }
        Self { entries, stages: &results.dataset.stage_taxonomy }
    }

    /// Reads every log again, a few at a time so that a request is never long in waiting for a core.
    pub fn index_words(&self, texts: &Texts) {
        for entries in self.entries.chunks(32) {
            let infos: Vec<_> = entries.iter().map(|entry| &entry.record.info).collect();
            for (entry, words) in
                entries.iter().zip(texts.map(&infos, |_, run| Words::of_run(&run)))
            {
                entry.words.get_or_init(|| words.unwrap_or_default());
            }
        }
    }

    pub fn search(&self, query: &Query) -> Result<Value> {
        let mut found: Vec<&Entry> = self.entries.iter().collect();
        self.filter(&mut found, query)?;
        let key = query.text("sort").unwrap_or("config");
        let order = self.order(key.trim_start_matches('-'))?;
        if key.starts_with('-') {
            found.reverse();
        }
        // A run that lacks the value comes last either way.
        found.sort_by(|a, b| match (order(a), order(b)) {
            (Some(a), Some(b)) if key.starts_with('-') => b.total_cmp(&a),
            (Some(a), Some(b)) => a.total_cmp(&b),
            (None, None) => Ordering::Equal,
            (a, _) => {
                if a.is_some() {
                    Ordering::Less
                } else {
                    Ordering::Greater
                }
            }
        });
        let page = found.iter().skip(query.number("offset")?.unwrap_or(0)).take(PAGE);
        let waiting =
            self.entries.len() - self.entries.partition_point(|entry| entry.words.get().is_some());
        Ok(json!({
            "total": found.len(),
            "page": PAGE,
            "unsearched": if query.text("text").is_some() { waiting } else { 0 },
            "runs": page.map(|entry| self.describe(entry.config, entry.record)).collect::<Value>(),
        }))
    }

    fn filter(&self, found: &mut Vec<&Entry>, query: &Query) -> Result<()> {
        let mut keep = |name, fits: &dyn Fn(&Entry, &str) -> bool| {
            query.text(name).inspect(|wanted| found.retain(|entry| fits(entry, wanted)));
        };
        keep("config", &|entry, name| entry.config.name == name);
        keep("task", &|entry, task| entry.record.info.task == task);
        keep("outcome", &|entry, wanted| outcome(entry.record) == wanted);
        keep("stage", &|entry, symbol| {
            self.stage(entry.record)
                .is_some_and(|stage| self.stages.category(stage).symbol == symbol)
        });
        keep("stall", &|entry, kind| match kind {
            "localization" => entry.is_stuck_localizing,
            _ => is_stalled(entry.record) == (kind != "none"),
        });
        if let (Some(step), Some(band)) = (query.number("step")?, query.number("band")?) {
            let in_band = |runs: &[&Entry<'_>]| -> Vec<bool> {
                let bands = Bands::of(&runs[0].config.taxonomy);
                let unit = |entry: &&Entry| {
                    entry.record.units.get(step.wrapping_sub(1)).map(|unit| bands.of_unit(unit))
                };
                runs.iter().map(|entry| unit(entry) == Some(band)).collect()
            };
            let fits: Vec<bool> =
                found.chunk_by(|a, b| std::ptr::eq(a.config, b.config)).flat_map(in_band).collect();
            let mut fits = fits.into_iter();
            found.retain(|_| fits.next() == Some(true));
        }
        for term in query.text("text").unwrap_or_default().to_lowercase().split_whitespace() {
            let words = Words::of_text(term);
            found.retain(|entry| {
                entry.names.contains(term)
                    || entry.words.get().is_some_and(|own| own.has_all(&words))
            });
        }
        Ok(())
    }

    fn stage(&self, record: &Record) -> Option<u8> {
        record.stage.as_ref()?.as_ref().ok().map(|label| label.category)
    }

    fn order(&self, key: &str) -> Result<Box<dyn Fn(&Entry) -> Option<f64> + '_>> {
        Ok(match key {
            "config" => Box::new(|_| None),
            "task" => Box::new(|entry| Some(entry.task_rank as f64)),
            "outcome" => Box::new(|entry| entry.record.info.outcome.resolved().map(f64::from)),
            "stage" => Box::new(|entry| self.stage(entry.record).map(f64::from)),
            "stall" => Box::new(|entry| Some(f64::from(is_stalled(entry.record)))),
            "length" => Box::new(|entry| Some(entry.record.units.len() as f64)),
            "cost" => Box::new(|entry| entry.record.info.usage.cost),
            _ => bail!("runs cannot be sorted by {key}"),
        })
    }

    pub fn describe(&self, config: &Config, record: &Record) -> Value {
        let (info, bands) = (&record.info, Bands::of(&config.taxonomy));
        let ribbon =
            stretches(record, &bands).map(|stretch| json!([stretch.band, stretch.units.len()]));
        json!({
            "id": info.id,
            "config": config.name,
            "task": info.task,
            "attempt": info.attempt,
            "outcome": outcome(record),
            "stop": info.outcome.stop.key().replace('_', " "),
            "stage": self.stage(record),
            "stalled": is_stalled(record),
            "length": record.units.len(),
            "cost": info.usage.cost,
            "ribbon": ribbon.collect::<Value>(),
        })
    }
}
