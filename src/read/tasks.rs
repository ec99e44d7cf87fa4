//! Issue texts and gold patches.

use rustc_hash::FxHashMap;

#[derive(Debug, Clone, Default)]
pub struct Task {
    pub issue: Option<String>,
    pub gold_patch: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Tasks(FxHashMap<String, Task>);

impl Tasks {
    pub fn get(&self, id: &str) -> Option<&Task> {
        self.0.get(id)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
