//! Replays of real runs, against what those runs recorded.

use std::collections::HashMap;

use crate::support::{CsvRow, in_corpus};

const STUDIES: [(&str, usize); 2] = [("swe/cam-study", 599), ("swe/mini-v2-deepseek", 40)];

/// For each run, how far a column of T0 with no window is from the recorded one. Sorted.
fn errors(path: &str, options: &[&str], column: &str) -> Vec<f64> {
    let value = |row: &CsvRow| row[column].parse::<f64>().unwrap();
    let recorded = in_corpus(&["runs", path]).exits(0).rows();
    let recorded: HashMap<_, _> = recorded.iter().map(|row| (&row["run"], row)).collect();
    let args = ["replay", path, "--policy", "T0", "--window", "unlimited", "--per-run"];
    let replayed = in_corpus(&[&args, options].concat()).exits(0).rows();
    let error = |row: &CsvRow| (value(row) / value(recorded[&row["run"]]) - 1.0).abs();
    let mut errors: Vec<f64> = replayed.iter().map(error).collect();
    errors.sort_unstable_by(f64::total_cmp);
    errors
}

#[test]
#[ignore = "needs the corpus"]
fn keeping_everything_gives_the_recorded_tokens() {
    for (path, runs) in STUDIES {
        for column in ["peak_tokens", "input_tokens"] {
            assert!(errors(path, &[], column)[runs - 1] < 0.02, "{path}: {column}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_estimate_is_within_a_tenth_for_the_median_run() {
    for (path, runs) in STUDIES {
        let median = errors(path, &["--estimate"], "input_tokens")[runs / 2];
        assert!(median < 0.1, "{path}: {median}");
    }
}
