//! The list of runs: filtering, sorting, and a row for each.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Query;
use super::words::Words;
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
    bands: Arc<Bands>,
    /// Its id, task and source in lower case.
    names: String,
    task_rank: usize,
    is_stuck_localizing: bool,
    /// The words of its log, once that has been read again.
    words: OnceLock<Words>,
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
            let bands = Arc::new(Bands::of(&config.taxonomy));
            let milestones = Milestones::of(&config.taxonomy);
            entries.extend(config.runs.iter().map(|record| {
                Entry {
                    config,
                    record,
                    bands: bands.clone(),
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

    /// Reads every log again, on threads that leave a core for the requests and the browser.
    pub fn index_words(&self, texts: &Texts) {
        let index = || {
            for entries in self.entries.chunks(256) {
                let infos: Vec<_> = entries.iter().map(|entry| &*entry.record.info).collect();
                let words = texts.map(&infos, |_, run| Words::of_run(&run));
                for (entry, words) in entries.iter().zip(words) {
                    entry.words.get_or_init(|| words.unwrap_or_default());
                }
            }
        };
        let threads = (rayon::current_num_threads() - 1).max(1);
        match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => pool.install(index),
            Err(_) => index(),
        }
    }

    pub fn search(&self, query: &Query) -> Result<Value> {
        let mut found: Vec<&Entry> = self.entries.iter().collect();
        self.filter(&mut found, query)?;
        self.sort(&mut found, query.text("sort").unwrap_or("config"))?;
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

    fn filter(&self, found: &mut Vec<&Entry<'a>>, query: &Query) -> Result<()> {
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
            _ => entry.record.measures.stalls.any() == (kind != "none"),
        });
        if let (Some(step), Some(band)) = (query.number("step")?, query.number("band")?) {
            let unit = |entry: &Entry<'a>| entry.record.units.get(step.wrapping_sub(1));
            found.retain(|entry| unit(entry).is_some_and(|unit| entry.bands.of_unit(unit) == band));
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

    /// A key that starts with a minus sorts downwards. Runs that lack the value come last.
    fn sort(&self, found: &mut [&Entry], key: &str) -> Result<()> {
        let (name, sign) = key.strip_prefix('-').map_or((key, 1.0), |name| (name, -1.0));
        let value: &dyn Fn(&Entry) -> Option<f64> = match name {
            "config" => &|_| None,
            "task" => &|entry| Some(entry.task_rank as f64),
            "outcome" => &|entry| entry.record.info.outcome.resolved().map(f64::from),
            "stage" => &|entry| self.stage(entry.record).map(f64::from),
            "stall" => &|entry| Some(f64::from(entry.record.measures.stalls.any())),
            "length" => &|entry| Some(entry.record.units.len() as f64),
            "cost" => &|entry| entry.record.info.usage.cost,
            _ => bail!("runs cannot be sorted by {name}"),
        };
        if sign < 0.0 {
            found.reverse();
        }
        let place = |entry: &Entry| value(entry).map_or(f64::INFINITY, |value| sign * value);
        found.sort_by(|a, b| place(a).total_cmp(&place(b)));
        Ok(())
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
            "stalled": record.measures.stalls.any(),
            "length": record.units.len(),
            "cost": info.usage.cost,
            "ribbon": ribbon.collect::<Value>(),
        })
    }
}
