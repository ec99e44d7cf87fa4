//! Running the program in a folder of its own, and reading what it prints.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

/// A temporary folder in which the program runs.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes text or a JSON value.
    pub fn write(&self, name: &str, content: impl ToString) -> &Self {
        self.write_bytes(name, content.to_string())
    }

    pub fn write_bytes(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program, with none of the user's keys, stores or proxies in reach.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trajlab"));
        command.args(args).current_dir(self.0.path()).env_clear().env("HOME", self.path(".home"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Finished {
        Finished::of(&mut self.command(args))
    }
}

pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub type CsvRow = HashMap<String, String>;

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Self { status: output.status.code().expect("it was not killed"), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, message: &str) -> Self {
        assert!(self.stderr.contains(message), "{message:?} is not in:\n{}", self.stderr);
        self
    }

    pub fn rows(&self) -> Vec<CsvRow> {
        csv_rows(&self.stdout)
    }

    pub fn column(&self, name: &str) -> Vec<String> {
        self.rows().iter().map(|row| row[name].clone()).collect()
    }
}

pub fn csv_rows(text: &str) -> Vec<CsvRow> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// A file or folder of the repository, as an argument.
pub fn repository(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name).display().to_string()
}

/// A file of the shared material beside the repository.
pub fn shared(name: &str) -> String {
    repository(&format!("../shared/{name}"))
}

/// The root of the corpus of real runs.
pub fn corpus() -> &'static Path {
    static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
        Finished::of(&mut Command::new(shared("corpus/unpack"))).exits(0).stdout.trim().into()
    });
    &ROOT
}

/// Runs the program at the corpus's root, from where the reference labels name their sources.
pub fn in_corpus(args: &[&str]) -> Finished {
    let sandbox = Sandbox::new();
    Finished::of(sandbox.command(args).current_dir(corpus()))
}

/// An ATIF log with one turn per call, each a tool's name and its arguments.
pub fn atif(calls: &[(&str, Value)]) -> Value {
    let task = json!({"source": "user", "message": "Fix the bug."});
    let turns = calls.iter().map(|(tool, arguments)| {
        json!({
            "source": "agent",
            "message": "Next step.",
            "tool_calls": [{"tool_call_id": "c", "function_name": tool, "arguments": arguments}],
            "observation": {"results": [{"source_call_id": "c", "content": "ok"}]},
        })
    });
    let steps: Vec<Value> = std::iter::once(task).chain(turns).collect();
    json!({"schema_version": "ATIF-v1.6", "agent": {"name": "toy", "model_name": "toy-1"}, "steps": steps})
}

/// An ATIF log with one shell command per turn.
pub fn shell_log(commands: &[&str]) -> Value {
    atif(&commands.iter().map(|command| ("bash", json!({"command": command}))).collect::<Vec<_>>())
}

/// The `result.json` of a Harbor trial.
pub fn trial_result(task: &str, model: &str, reward: Option<f64>) -> Value {
    json!({
        "task_name": task,
        "trial_name": format!("{task}__x"),
        "agent_info": {"name": "toy", "model_info": {"name": model}},
        "verifier_result": reward.map(|reward| json!({"rewards": {"reward": reward}})),
        "finished_at": "2026-01-01T00:00:00Z",
    })
}
