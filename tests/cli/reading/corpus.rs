//! The two paired studies of the corpus, against the figures that their authors published.

use std::collections::BTreeMap;

use crate::support::{CsvRow, in_corpus};

fn by_config(rows: &[CsvRow]) -> BTreeMap<&str, Vec<&CsvRow>> {
    let mut configs: BTreeMap<&str, Vec<&CsvRow>> = BTreeMap::new();
    rows.iter().for_each(|row| configs.entry(&row["config"]).or_default().push(row));
    configs
}

#[test]
#[ignore = "needs the corpus"]
fn the_swe_study_has_its_published_counts() {
    let done = in_corpus(&["runs", "swe/cam-study/run_results"]).exits(0);
    let rows = done
        .says("599 logs of 12 configurations: 8,510 turns")
        .says("Verdicts with no log: 1.")
        .rows();
    let resolved =
        |runs: &Vec<&CsvRow>| runs.iter().filter(|run| run["resolved"] == "true").count();
    let counts: Vec<usize> = by_config(&rows).values().map(resolved).collect();
    assert_eq!(counts, [30, 22, 27, 28, 31, 26, 33, 24, 28, 17, 14, 17]);
}

#[test]
#[ignore = "needs the corpus"]
fn the_terminal_study_has_its_published_pass_rates() {
    let rows = in_corpus(&["runs", "terminal/tmax"])
        .exits(0)
        .says("733 logs of 4 configurations")
        .says("25,032 actions")
        .rows();
    let rate = |(name, runs): (&str, Vec<&CsvRow>)| {
        let share = |task: &[&CsvRow]| {
            task.iter().filter(|run| run["resolved"] == "true").count() as f64 / task.len() as f64
        };
        let shares: Vec<f64> = runs.chunk_by(|a, b| a["task"] == b["task"]).map(share).collect();
        format!("{name} {:.3}", shares.iter().sum::<f64>() / shares.len() as f64)
    };
    let rates: Vec<String> = by_config(&rows).into_iter().map(rate).collect();
    assert_eq!(rates, ["Qwen3.5-9B 0.200", "Qwen3.6-27B 0.368", "tmax-27b 0.406", "tmax-9b 0.253"]);
}

#[test]
#[ignore = "needs the corpus"]
fn a_job_read_alone_has_the_verdicts_that_it_has_among_others() {
    let verdicts = |path: &str| in_corpus(&["runs", path]).exits(0).lines(&["run", "resolved"]);
    let all = verdicts("swe/mini-v2-deepseek");
    let jobs = ["deepseek_bench1", "deepseek_bench_dev", "deepseek_lite_dev"];
    assert_eq!(
        jobs.map(|job| verdicts(&format!("swe/mini-v2-deepseek/output/{job}"))).concat(),
        all
    );
    assert!(all.iter().all(|line| line.ends_with("true") || line.ends_with("false")));
}
