//! Agreement with the reference labels and with people. Each floor lies just under today's κ.

use std::collections::{BTreeSet, HashMap};

use crate::failure::corpus::{JOBS, TASKS};
use crate::support::{CsvRow, Finished, Sandbox, corpus, csv_rows, in_corpus, shared};

/// Our labels beside another rater's.
struct Comparison {
    /// The columns that name a unit.
    key: &'static [&'static str],
    /// Our row, and their label.
    pairs: Vec<(CsvRow, String)>,
}

fn unit(key: &[&str], row: &CsvRow) -> String {
    key.iter().map(|&name| &*row[name]).collect::<Vec<_>>().join(",")
}

impl Comparison {
    fn new(args: &[&str], theirs: &[CsvRow], key: &'static [&'static str], column: &str) -> Self {
        let ours = in_corpus(&[&["label", "--taxonomy"], args].concat()).exits(0).rows();
        let ours: HashMap<_, _> = ours.into_iter().map(|row| (unit(key, &row), row)).collect();
        let labelled = theirs.iter().filter(|row| !row[column].is_empty());
        let pairs = labelled.map(|row| (ours[&unit(key, row)].clone(), row[column].clone()));
        Self { key, pairs: pairs.collect() }
    }

    /// With the reference labels of the tasks that the rules were tuned on, and with the others.
    fn with_reference(taxonomy: &str, key: &'static [&'static str], options: &[&str]) -> [Self; 2] {
        let file = shared(&format!("reference/{taxonomy}.csv"));
        let theirs = csv_rows(&std::fs::read_to_string(file).unwrap());
        let logs: BTreeSet<_> = theirs.iter().map(|row| &*row["source"]).collect();
        let args = [&[taxonomy], options, &Vec::from_iter(logs)].concat();
        let all = Self::new(&args, &theirs, key, "label");
        println!("{}", all.agree(&[], &["--table", "confusion", "--format", "markdown"]).stdout);
        let (aside, tuning) = all.pairs.into_iter().partition(|(row, _)| {
            let mut crc = flate2::Crc::new();
            crc.update(row["task"].as_bytes());
            crc.sum().is_multiple_of(3)
        });
        [tuning, aside].map(|pairs| Self { key, pairs })
    }

    /// Runs `trajlab agree`, with each group's symbols taken as one.
    fn agree(&self, groups: &[&str], options: &[&str]) -> Finished {
        let merged = |label: &str| {
            groups.iter().find(|group| group.contains(label)).map_or(label, |g| &g[..1]).to_owned()
        };
        let file = |label: &dyn Fn(&(CsvRow, String)) -> &String| {
            let line = |pair: &(CsvRow, String)| {
                format!("{},{}\n", unit(self.key, &pair.0), merged(label(pair)))
            };
            let lines: String = self.pairs.iter().map(line).collect();
            format!("{},label\n{lines}", self.key.join(","))
        };
        let sandbox = Sandbox::new();
        sandbox
            .write("ours.csv", file(&|pair| &pair.0["label"]))
            .write("theirs.csv", file(&|pair| &pair.1));
        sandbox.run(&[&["agree", "theirs.csv", "ours.csv"], options].concat()).exits(0)
    }

    #[track_caller]
    fn reaches(&self, floor: f64, groups: &[&str]) {
        let row = self.agree(groups, &[]).rows().remove(0);
        let figures = ["runs", "units", "kappa", "runs_low", "runs_high"]
            .map(|name| format!("{name} {:.6}", row[name]));
        println!("{groups:?} {}", figures.join(", "));
        assert_eq!(row["units"], self.pairs.len().to_string());
        assert!(row["kappa"].parse::<f64>().unwrap() >= floor, "κ is {}", row["kappa"]);
    }

    /// The share of the disagreements that lie in the least confident fifth.
    fn errors_among_unsure(&self) -> f64 {
        let mut pairs: Vec<_> = self.pairs.iter().collect();
        pairs.sort_by_key(|(row, _)| (row["confidence"].parse::<f64>().unwrap() * 100.0) as u32);
        let errors = |pairs: &[&(CsvRow, String)]| {
            pairs.iter().filter(|(row, label)| row["label"] != *label).count()
        };
        let (unsure, all) = (errors(&pairs[..pairs.len() / 5]), errors(&pairs));
        println!("{unsure} of {all} errors in the least confident fifth");
        if all == 0 { 1.0 } else { unsure as f64 / all as f64 }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn swe_agrees_with_the_reference() {
    let [tuning, aside] = Comparison::with_reference("swe", &["source", "turn"], &[]);
    tuning.reaches(0.99, &[]);
    aside.reaches(0.96, &[]);
    assert!(aside.errors_among_unsure() >= 0.85);
}

#[test]
#[ignore = "needs the corpus"]
fn terminal_agrees_with_the_reference() {
    let phases = ["IS", "CME", "XTV", "NG"];
    let [tuning, aside] = Comparison::with_reference("terminal", &["source", "action"], &[]);
    tuning.reaches(0.915, &[]);
    tuning.reaches(0.925, &phases);
    aside.reaches(0.855, &[]);
    aside.reaches(0.86, &phases);
    assert!(aside.errors_among_unsure() >= 0.55);
}

#[test]
#[ignore = "needs the corpus"]
fn failure_agrees_with_the_reference() {
    // The whole jobs are read, as their reports lie beside the runs.
    let options = [&["--tasks", TASKS][..], &JOBS].concat();
    let [tuning, aside] = Comparison::with_reference("failure", &["source"], &options);
    tuning.reaches(0.9, &[]);
    aside.reaches(0.92, &[]);
    assert!(aside.errors_among_unsure() >= 0.7);
}

#[test]
#[ignore = "needs the corpus"]
fn swe_agrees_with_people() {
    let file = corpus().join("human/bouzenia-openhands/labels.csv");
    let theirs = csv_rows(&std::fs::read_to_string(file).unwrap());
    let against = |taxonomy| {
        let args = [taxonomy, "human/bouzenia-openhands/atif"];
        Comparison::new(&args, &theirs, &["task", "turn"], "phase")
    };
    against("swe-literal").reaches(0.74, &[]);
    let people = against("swe");
    println!("{}", people.agree(&[], &["--table", "confusion", "--format", "markdown"]).stdout);
    people.reaches(0.895, &[]);
    people.reaches(0.98, &["RV"]);
}
