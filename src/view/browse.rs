//! Browsing a study.

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::list::List;
use super::transcript::{self, Transcripts};
use super::{App, Query, overview};
use crate::analysis::results::Results;
use crate::analysis::{Config, Record};
use crate::pipeline::Texts;

pub struct Browser<'a> {
    results: &'a Results<'a>,
    texts: &'a Texts,
    transcripts: Transcripts<'a>,
    list: List<'a>,
    by_id: FxHashMap<&'a str, (&'a Config, &'a Record)>,
}

impl<'a> Browser<'a> {
    pub fn new(results: &'a Results<'a>, texts: &'a Texts) -> Self {
        let by_id = results
            .dataset
            .records()
            .map(|(config, record)| (record.info.id.as_str(), (config, record)));
        Self {
            results,
            texts,
            transcripts: Transcripts::new(texts),
            list: List::new(results),
            by_id: by_id.collect(),
        }
    }

    fn of_run(&self, name: &str, query: &Query) -> Result<Value> {
        let (config, record) =
            *self.by_id.get(query.required("id")?).context("there is no run with this id")?;
        let run = self.transcripts.open(&record.info)?;
        if name != "run" {
            return transcript::part(name, query, &run, Some(record));
        }
        let children = config
            .subagents
            .iter()
            .filter(|other| other.info.parent.as_ref() == Some(&record.info.id));
        let mut head = self.transcripts.head(&run, false);
        head["facts"] = self.list.describe(config, record);
        head["source"] = json!(record.info.source);
        head["parent"] = json!(record.info.parent);
        head["subagents"] = children.map(|child| child.info.id.as_str()).collect();
        head["stage"] =
            transcript::label(record.stage.as_ref().and_then(|stage| stage.as_ref().ok()));
        let action =
            query.number("action")?.and_then(|number| run.actions().nth(number.wrapping_sub(1)));
        head["turnOfAction"] = json!(action.map(|(turn, _)| turn + 1));
        Ok(head)
    }
}

impl App for Browser<'_> {
    fn get(&self, name: &str, query: &Query) -> Option<Result<Value>> {
        Some(match name {
            "study" => Ok(overview::study(self.results)),
            "comparisons" => Ok(overview::comparisons(self.results)),
            "flips" => overview::flips(self.results, &self.list, query),
            "runs" => self.list.search(query),
            "run" | "turns" | "text" => self.of_run(name, query),
            _ => return None,
        })
    }

    fn prepare(&self) {
        self.list.index_words(self.texts);
    }
}
