//! The earliest stage at which an unresolved run went wrong.
//!
//! The repository is not at hand. Each file that both patches change is pieced together from
//! their hunks and from what the run's tools showed, and the changes are placed in that.

mod calls;
mod changes;
mod comparison;
mod draft;
mod fuzzy;
mod hunk;
mod likeness;
mod listing;
mod place;
mod rebuild;
mod rules;
mod slip;
mod syntax;
mod views;

use calls::Call;
use changes::FileChange;

use super::{Label, Taxonomy};
use crate::effect::Trace;
use crate::effect::patch::Kind;
use crate::read::Task;
use crate::run::Run;
use crate::text::clip_middle;

/// An unresolved run's stage, or why it has none.
pub type Stage = Result<Label, NoStage>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoStage {
    NoGoldPatch,
    /// No patch was recorded, and the run's edits do not show what it changed.
    ChangesUnknown,
    /// A judge or a label file gave it none, or the taxonomy has no category that takes its stage.
    Unlabelled,
}

pub fn stage(run: &Run, trace: &Trace, task: &Task, taxonomy: &Taxonomy) -> Stage {
    let Case { calls, gold, agent } = Case::new(run, trace, task)?;
    let mut found = rules::find(&gold, &agent, &calls, run.info.outcome.tests())?;
    if run.patch.is_none() || agent.iter().any(|file| file.is_rebuilt) {
        let is_exact = agent.iter().all(|file| file.unclear.is_empty());
        found.confidence *= if is_exact { 0.9 } else { 0.75 };
        found.reason += " (told from its edits)";
    }
    Ok(Label {
        category: taxonomy.taking(found.symbol).ok_or(NoStage::Unlabelled)?,
        confidence: Some((found.confidence * 100.0).round() / 100.0),
        by: None,
        reason: found.reason.into(),
    })
}

/// What the stage rests on, as text for a judge or a person.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub issue: String,
    /// The source files and hunks of the gold patch.
    pub gold_patch: String,
    /// The agent's patch without its tests and scratch files. Empty if it changes no source.
    pub agent_patch: String,
}

pub fn evidence(run: &Run, trace: &Trace, task: &Task) -> Result<Evidence, NoStage> {
    let Case { gold, mut agent, .. } = Case::new(run, trace, task)?;
    // A long text is clipped, so what decides the stage comes first.
    agent.sort_by_key(|file| !gold.iter().any(|gold| file.is_of(gold)));
    let text = |files: &[FileChange]| files.iter().map(describe).collect();
    Ok(Evidence {
        issue: task.issue.clone().unwrap_or_else(|| run.prompt.clone()),
        gold_patch: text(&gold),
        agent_patch: text(&agent),
    })
}

struct Case<'a> {
    calls: Vec<Call<'a>>,
    gold: Vec<FileChange<'a>>,
    agent: Vec<FileChange<'a>>,
}

impl<'a> Case<'a> {
    fn new(run: &'a Run, trace: &'a Trace, task: &'a Task) -> Result<Self, NoStage> {
        let gold = changes::of_gold(task.gold_patch.as_deref().unwrap_or(""));
        if gold.is_empty() {
            return Err(NoStage::NoGoldPatch);
        }
        let calls = Call::all(run, trace);
        let agent = changes::of_agent(run.patch.as_deref(), &calls, &gold);
        Ok(Self { calls, gold, agent: agent.ok_or(NoStage::ChangesUnknown)? })
    }
}

fn describe(file: &FileChange) -> String {
    let side = |prefix, path, absent| match file.kind == absent {
        true => "/dev/null".to_owned(),
        false => format!("{prefix}/{path}"),
    };
    let (old, new) = (side("a", file.old_path, Kind::Add), side("b", file.path, Kind::Delete));
    let mut text = format!("--- {old}\n+++ {new}\n");
    if file.is_rebuilt {
        text += "# No patch was recorded. These hunks are worked out from the run's edits.\n";
    }
    text.extend(file.body.lines().flat_map(|line| [line, "\n"]));
    for script in &file.unclear {
        text += &format!(
            "# They may not show the exact effect of this edit:\n{}\n",
            clip_middle(script, 4000)
        );
    }
    text
}
