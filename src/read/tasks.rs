//! Issue texts and gold patches.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use crate::sheet::Sheet;

pub const TASK: [&str; 4] = ["instance_id", "task", "task_id", "task_name"];
const ISSUE: [&str; 3] = ["problem_statement", "issue", "instruction"];
const GOLD: [&str; 3] = ["gold_patch", "patch", "fix_patch"];

#[derive(Debug, Clone, Default)]
pub struct Task {
    pub issue: Option<String>,
    pub gold_patch: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Tasks(FxHashMap<String, Task>);

impl Tasks {
    /// Where files share a task, as SWE-bench's splits do, the first one's is kept.
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let mut tasks = FxHashMap::default();
        for file in files {
            let sheet = Sheet::read_only(file, &[&TASK[..], &ISSUE, &GOLD].concat())?;
            let name = file.display();
            let id = sheet
                .column(&TASK)
                .with_context(|| format!("{name} has no instance_id or task column"))?;
            let (issue, gold) = (sheet.column(&ISSUE), sheet.column(&GOLD));
            ensure!(
                issue.or(gold).is_some(),
                "{name} has neither a problem_statement nor a patch column"
            );
            for row in sheet.rows() {
                let text = |column: Option<usize>| {
                    row.raw(column?).filter(|text| !text.trim().is_empty()).map(Into::into)
                };
                ensure!(!row.cell(id).is_empty(), "{}: the task has no id", row.place());
                tasks
                    .entry(row.cell(id).to_lowercase())
                    .or_insert_with(|| Task { issue: text(issue), gold_patch: text(gold) });
            }
        }
        Ok(Self(tasks))
    }

    /// Letter case is passed over: Harbor lowers the ids that name its tasks.
    pub fn get(&self, id: &str) -> Option<&Task> {
        self.0.get(&id.to_lowercase())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
