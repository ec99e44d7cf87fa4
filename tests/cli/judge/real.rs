//! Real runs, and a real server.

use serde_json::Value;

use super::budget::figure;
use crate::support::{Finished, Sandbox, corpus, in_corpus};

const SWE_RUN: &str = "swe/cam-study/run_results/cam-mini-reasoning-low/django__django-9296";
const TERMINAL_RUN: &str = "terminal/tmax/Qwen3.6-27B/terminal-bench-2-0/qemu-startup__NopCzpT";
const TASKS: &str = "swe/swebench-tasks/data/SWE-bench_Verified/test.parquet";

/// What a command that sends nothing prints.
fn plan(path: &str, options: &[&str]) -> String {
    let args = ["label", path, "--judge", "openai/gpt-5.5"];
    in_corpus(&[&args[..], options].concat()).exits(0).stdout
}

#[test]
#[ignore = "needs the corpus"]
fn a_judge_is_sent_at_most_a_third_of_the_transcripts() {
    let path = "swe/gemini3-verified";
    let files = walkdir::WalkDir::new(corpus().join(path)).into_iter().flatten();
    let mut whole = 0;
    for file in files.filter(|file| file.file_name().to_string_lossy().ends_with(".traj.json")) {
        let log: Value = serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
        let messages =
            log["messages"].as_array().unwrap().iter().map(|message| &message["content"]);
        whole += messages
            .filter_map(|text| text.as_str().or(text[0]["text"].as_str()))
            .map(str::len)
            .sum::<usize>();
    }
    let sent = plan(path, &["--show-prompt"]).len();
    assert!(sent > 0 && sent * 3 <= whole, "{sent} of {whole}");
}

#[test]
#[ignore = "needs the corpus"]
fn only_unsure_sends_at_most_a_third_of_that() {
    for path in ["swe/cam-study/run_results", "terminal/tmax"] {
        let [unsure, all] = [&["--dry-run", "--only-unsure"][..], &["--dry-run"]]
            .map(|options| figure(&plan(path, options), "input tokens"));
        assert!(unsure > 0.0 && unsure * 3.0 <= all, "{path}: {unsure} of {all}");
    }
}

/// The model is tiny, so this tests the protocol and not the labels.
#[test]
#[ignore = "needs the corpus, and the server that .ci/llama starts"]
fn llama_cpp_labels_real_runs_in_all_three_schemes() {
    let [url, key] =
        ["TRAJLAB_LLAMA_URL", "TRAJLAB_LLAMA_KEY"].map(|name| std::env::var(name).expect(name));
    let sandbox = Sandbox::new();
    let label = |key: &str, options: &[&str]| {
        let mut command =
            sandbox.command(&["label", "--judge", "compatible/judge", "--base-url", &url]);
        command.args(["--temperature", "0"]).args(options).current_dir(corpus());
        Finished::of(command.env("TRAJLAB_API_KEY", key))
    };
    label("not-the-key", &[SWE_RUN]).exits(2).says("the key was not accepted");

    let failure = [SWE_RUN, "--taxonomy", "failure", "--tasks", TASKS];
    for (options, units) in [(&[SWE_RUN][..], 3), (&[TERMINAL_RUN], 3), (&failure, 1)] {
        let first = label(&key, options).exits(0).says("input tokens");
        assert_eq!(first.column("labeller"), vec!["compatible/judge"; units]);
        assert_eq!(label("", options).exits(0).says("with no request").stdout, first.stdout);
    }
}
