//! The `state` column of `runs.parquet`: all that trajlab needs of a run, exactly, as JSON.

use std::borrow::Cow;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::analysis::Record;
use crate::analysis::measures::Measures;
use crate::label::failure::{NoStage, Stage};
use crate::label::{Label, Taxonomy};
use crate::run::RunInfo;
use crate::text::mask;

#[derive(Serialize, Deserialize)]
pub struct State<'a> {
    pub info: Cow<'a, RunInfo>,
    /// `None` for a verdict with no log.
    pub measures: Option<Cow<'a, Measures>>,
    stage: Option<StoredStage>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredStage {
    Label { symbol: String, confidence: Option<f64>, by: Option<String>, reason: String },
    NoGoldPatch,
    ChangesUnknown,
    Unlabelled,
}

impl<'a> State<'a> {
    pub fn of(info: &'a RunInfo, record: Option<&'a Record>, stages: &Taxonomy) -> Self {
        let stage = record.and_then(|record| record.stage.as_ref()).map(|stage| match stage {
            Ok(label) => StoredStage::Label {
                symbol: stages.category(label.category).symbol.clone(),
                confidence: label.confidence,
                by: label.by.as_deref().map(Into::into),
                reason: mask(&label.reason).into(),
            },
            Err(NoStage::NoGoldPatch) => StoredStage::NoGoldPatch,
            Err(NoStage::ChangesUnknown) => StoredStage::ChangesUnknown,
            Err(NoStage::Unlabelled) => StoredStage::Unlabelled,
        });
        Self {
            info: Cow::Borrowed(info),
            measures: record.map(|record| Cow::Borrowed(&*record.measures)),
            stage,
        }
    }

    pub fn take_stage(&mut self, stages: &Taxonomy) -> Result<Option<Stage>> {
        let Some(stored) = self.stage.take() else { return Ok(None) };
        Ok(Some(match stored {
            StoredStage::Label { symbol, confidence, by, reason } => Ok(Label {
                category: stages
                    .find(&symbol)
                    .with_context(|| format!("{symbol:?} is no failure stage"))?,
                confidence,
                by: by.map(Into::into),
                reason: reason.into(),
            }),
            StoredStage::NoGoldPatch => Err(NoStage::NoGoldPatch),
            StoredStage::ChangesUnknown => Err(NoStage::ChangesUnknown),
            StoredStage::Unlabelled => Err(NoStage::Unlabelled),
        }))
    }
}
