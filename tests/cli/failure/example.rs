//! The example study gives what its README promises.

use std::collections::BTreeSet;

use crate::support::{Finished, Sandbox, repository};

fn in_repository(args: &[&str]) -> Finished {
    Finished::of(Sandbox::new().command(args).current_dir(repository(""))).exits(0)
}

fn labels(args: &[&str]) -> BTreeSet<String> {
    in_repository(&[&["label"], args].concat()).column("label").into_iter().collect()
}

#[test]
fn every_run_has_a_verdict_and_a_known_ending() {
    let runs = in_repository(&["runs", "data/example"]).rows();
    assert_eq!(runs.len(), 2 * 10 + 2 * 6 * 3 + 22 * 10);
    for run in runs {
        assert!(!run["resolved"].is_empty() && run["stop_reason"] != "unknown", "{run:?}");
        assert!(
            run["stop_reason"] != "context_overflow" || run["config"].contains("T0"),
            "{run:?}"
        );
    }
}

#[test]
fn it_shows_every_label_and_every_stage() {
    let all = |symbols: &str| symbols.split(' ').map(str::to_owned).collect::<BTreeSet<_>>();
    assert_eq!(labels(&["data/example/swe"]), all("L R F V O"));
    assert_eq!(labels(&["data/example/terminal"]), all("I S C M E X T V N G"));
    let stages = ["--taxonomy", "failure", "--tasks", "data/example/tasks.jsonl"];
    let issues = ["data/example/swe", "data/example/factorial"];
    assert_eq!(labels(&[&issues[..], &stages].concat()), all("file line patch verify"));
}

#[test]
fn its_runs_keep_their_stages_without_their_patches() {
    let (sandbox, tasks) = (Sandbox::new(), repository("data/example/tasks.jsonl"));
    let logs = walkdir::WalkDir::new(repository("data/example/factorial")).sort_by_file_name();
    let logs = logs.into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let rows: String = logs.map(|log| std::fs::read_to_string(log.path()).unwrap()).collect();
    let stages = |rows: &str| {
        sandbox.write("runs.jsonl", rows);
        let args = ["label", "runs.jsonl", "--taxonomy", "failure", "--tasks", &tasks];
        sandbox.run(&args).exits(0).column("label")
    };
    let recorded = stages(&rows);
    assert!(recorded.len() > 50);
    assert_eq!(stages(&rows.replace("\"patch\":", "\"hidden\":")), recorded);
}
