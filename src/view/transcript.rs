//! One run's text, a part at a time so that a huge one opens as fast as a small one.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::Query;
use crate::analysis::Record;
use crate::effect;
use crate::label::{Label, failure};
use crate::pipeline::Texts;
use crate::run::{Action, Run, RunInfo};
use crate::text::{clip, mask};

/// How many runs stay in memory: two side by side, and the next for an annotator.
const KEPT: usize = 4;
const TURNS_AT_ONCE: usize = 25;
/// Longer text is sent only when it is unfolded, and longer still only in part.
const FOLDED: usize = 1_200;
const UNFOLDED: usize = 2_000_000;

pub struct Transcripts<'a> {
    texts: &'a Texts,
    recent: Mutex<VecDeque<Arc<Run>>>,
}

impl<'a> Transcripts<'a> {
    pub fn new(texts: &'a Texts) -> Self {
        Self { texts, recent: Mutex::default() }
    }

    pub fn open(&self, info: &RunInfo) -> Result<Arc<Run>> {
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = recent().iter().find(|run| run.info.id == info.id).cloned();
        let run = kept.map_or_else(|| self.texts.run(info).map(Arc::new), Ok)?;
        let mut recent = recent();
        recent.retain(|other| other.info.id != info.id);
        recent.push_front(run.clone());
        recent.truncate(KEPT);
        Ok(run)
    }

    /// With `as_evidence`, the patches are those that a failure stage is told from.
    pub fn head(&self, run: &Run, as_evidence: bool) -> Value {
        let task = self.texts.tasks.get(&run.info.task);
        let evidence = task.filter(|_| as_evidence || run.patch.is_none());
        let evidence = evidence.and_then(|task| {
            failure::evidence(run, &effect::trace(run, &self.texts.tools), task).ok()
        });
        let patch = evidence
            .as_ref()
            .map(|evidence| evidence.agent_patch.as_str())
            .or(run.patch.as_deref());
        let whole = |text: &str| clip(&mask(text), 200_000).into_owned();
        let issue = task.and_then(|task| task.issue.as_deref());
        json!({
            "id": run.info.id,
            "task": run.info.task,
            "turns": run.turns.len(),
            "page": TURNS_AT_ONCE,
            "prompt": whole(issue.unwrap_or(&run.prompt)),
            "patch": patch.map(whole),
            "rebuilt": run.patch.is_none() && patch.is_some(),
            "gold": task.and_then(|task| task.gold_patch.as_deref()).map(whole),
        })
    }
}

/// A page of turns, or one text in full. Without the record, there are no labels.
pub fn part(name: &str, query: &Query, run: &Run, record: Option<&Record>) -> Result<Value> {
    let first = query
        .number("turn")?
        .and_then(|number| number.checked_sub(1))
        .context("the address has no turn")?;
    if name == "turns" {
        return Ok(turns(run, first, record));
    }
    let turn = run.turns.get(first).context("there is no such turn")?;
    let action = || {
        query
            .number("index")?
            .and_then(|index| turn.actions.get(index))
            .context("there is no such action")
    };
    let text: Cow<str> = match query.required("field")? {
        "thought" => turn.thought.as_str().into(),
        "reasoning" => turn.reasoning.as_str().into(),
        "feedback" => turn.feedback.as_str().into(),
        "call" => action()?.arguments.to_string().into(),
        "result" => action()?.result.as_deref().unwrap_or_default().into(),
        other => bail!("a turn has no {other}"),
    };
    Ok(shown(&text, UNFOLDED))
}

fn turns(run: &Run, first: usize, record: Option<&Record>) -> Value {
    let mut number: usize = run.turns.iter().take(first).map(|turn| turn.actions.len()).sum();
    let label_of = |index: usize, of_action: bool| {
        let unit = record
            .and_then(|record| record.units.get(index))
            .filter(|unit| unit.action.is_some() == of_action);
        label(unit.and_then(|unit| unit.label.as_ref()))
    };
    let mut action = |action: &Action| {
        number += 1;
        json!({
            "number": number,
            "tool": clip(&mask(&action.tool), 80),
            "call": shown(&action.arguments.to_string(), FOLDED),
            "result": action.result.as_deref().map(|result| shown(result, FOLDED)),
            "failed": action.failed == Some(true),
            "label": label_of(number - 1, true),
        })
    };
    let page = run.turns.iter().enumerate().skip(first).take(TURNS_AT_ONCE);
    let turn = page.map(|(index, turn)| {
        json!({
            "number": index + 1,
            "thought": shown(&turn.thought, FOLDED),
            "reasoning": shown(&turn.reasoning, FOLDED),
            "feedback": shown(&turn.feedback, FOLDED),
            "actions": turn.actions.iter().map(&mut action).collect::<Value>(),
            "label": label_of(index, false),
        })
    });
    turn.collect()
}

/// Masking looks well past the cut, so that a credential that straddles it is still seen.
fn shown(text: &str, limit: usize) -> Value {
    let masked = mask(&text[..text.floor_char_boundary(4 * limit + 8_192)]);
    let start = clip(&masked, limit);
    json!({"text": start, "cut": start.len() != masked.len()})
}

pub fn label(label: Option<&Label>) -> Value {
    label.map_or(Value::Null, |label| {
        json!({"category": label.category, "confidence": label.confidence, "by": label.labeller(), "reason": mask(&label.reason)})
    })
}
