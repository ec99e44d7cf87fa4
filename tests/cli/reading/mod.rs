//! Finding logs and verdicts, and sorting runs into configurations.

mod accounting;
mod configurations;
mod corpus;
mod outputs;
mod supplied;
mod verdicts;

use serde_json::{Value, json};

use crate::support::{Finished, Sandbox, shell_log, trial_result};

fn patch(line: &str) -> String {
    format!(
        "diff --git a/app.py b/app.py\n--- a/app.py\n+++ b/app.py\n@@ -1,2 +1,2 @@\n \n-old\n+{line}\n"
    )
}

/// A mini-swe-agent log of one turn, whose patch writes `line`.
fn swe_log(task: &str, line: &str) -> Value {
    json!({
        "trajectory_format": "mini-swe-agent-1",
        "instance_id": task,
        "info": {"exit_status": "Submitted", "submission": patch(line), "model_stats": {"instance_cost": 0.5}},
        "messages": [
            {"role": "system", "content": "Be useful."},
            {"role": "user", "content": "Fix it."},
            {"role": "assistant", "content": "Look first.\n```bash\ncat app.py\n```"},
            {"role": "user", "content": "<returncode>0</returncode>"},
        ],
    })
}

impl Sandbox {
    fn swe_run(&self, job: &str, task: &str, line: &str) -> &Self {
        self.write(&format!("{job}/{task}/{task}.traj.json"), swe_log(task, line))
    }

    fn trial(&self, folder: &str, task: &str, model: &str, reward: Option<f64>) -> &Self {
        self.write(&format!("{folder}/result.json"), trial_result(task, model, reward));
        self.write(&format!("{folder}/agent/trajectory.json"), shell_log(&["ls"]))
    }
}

impl Finished {
    /// Each row's values in these columns, joined by spaces.
    fn lines(&self, columns: &[&str]) -> Vec<String> {
        let line = |row: &crate::support::CsvRow| {
            columns.iter().map(|name| row[*name].as_str()).collect::<Vec<_>>().join(" ")
        };
        self.rows().iter().map(line).collect()
    }
}
