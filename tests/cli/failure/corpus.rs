//! On real runs, the stages from a run's edits against those from its patch.

use serde_json::Value;

use crate::support::{Finished, Sandbox, corpus, in_corpus, shared};

pub const TASKS: &str = "swe/swebench-tasks/data/SWE-bench_Verified/test.parquet";
pub const JOBS: [&str; 2] = ["swe/cam-study/run_results", "swe/gemini3-verified"];

fn label_args(tasks: &str) -> Vec<&str> {
    [&["label", "--taxonomy", "failure", "--tasks", tasks][..], &JOBS].concat()
}

fn tasks() -> String {
    corpus().join(TASKS).display().to_string()
}

/// How many runs two label files share, and their κ.
fn agree(sandbox: &Sandbox, a: &str, b: &str) -> (usize, f64) {
    let row = sandbox.run(&["agree", a, b]).exits(0).rows().remove(0);
    println!(
        "{a} and {b}: {} runs, agreement {}, κ {}",
        row["units"], row["agreement"], row["kappa"]
    );
    (row["units"].parse().unwrap(), row["kappa"].parse().unwrap())
}

fn recorded(sandbox: &Sandbox) -> Finished {
    let labels = in_corpus(&label_args(&tasks())).exits(0);
    sandbox.write("recorded.csv", &labels.stdout);
    labels
}

#[test]
#[ignore = "needs the corpus"]
fn stages_from_edits_agree_with_those_from_patches() {
    let sandbox = Sandbox::new();
    let unresolved = recorded(&sandbox).column("source");
    let files = JOBS.iter().flat_map(|job| walkdir::WalkDir::new(corpus().join(job)));
    for file in files.map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(corpus()).unwrap().display().to_string();
        let bytes = || std::fs::read(file.path()).unwrap();
        if unresolved.contains(&name) {
            sandbox.write(&name, without_patch(serde_json::from_slice(&bytes()).unwrap()));
        } else if name.contains("report") || name.contains("openai__") {
            sandbox.write_bytes(&name, bytes());
        }
    }
    let rebuilt = sandbox.run(&label_args(&tasks())).exits(0);
    sandbox.write("rebuilt.csv", &rebuilt.stdout);
    let (runs, kappa) = agree(&sandbox, "rebuilt.csv", "recorded.csv");
    println!("of {} unresolved runs", unresolved.len());
    assert!(runs * 100 >= unresolved.len() * 95 && kappa >= 0.82, "{runs} runs, κ {kappa}");
    agree(&sandbox, "rebuilt.csv", &shared("reference/failure.csv"));
}

/// A mini-swe-agent log holds its patch twice: as its submission and as its last message.
fn without_patch(mut log: Value) -> Value {
    log["info"]["submission"].take();
    let last = log["messages"].as_array_mut().unwrap().last_mut().unwrap();
    if last["role"] != "assistant" {
        last["content"] = "".into();
    }
    log
}
