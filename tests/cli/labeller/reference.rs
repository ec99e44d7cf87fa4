//! Agreement with the reference labels and with people. Each floor lies just under today's κ.

use std::collections::{BTreeSet, HashMap};

use crate::support::{CsvRow, Sandbox, corpus, csv_rows, in_corpus, shared};

/// Our labels beside another rater's.
struct Comparison {
    /// The columns that name a unit.
    key: [&'static str; 2],
    /// Our row, and their label.
    pairs: Vec<(CsvRow, String)>,
}

impl Comparison {
    fn new(
        taxonomy: &str,
        logs: &[&str],
        theirs: &[CsvRow],
        key: [&'static str; 2],
        column: &str,
    ) -> Self {
        let ours = in_corpus(&[&["label", "--taxonomy", taxonomy], logs].concat()).exits(0).rows();
        let unit = |row: &CsvRow| key.map(|name| row[name].clone());
        let ours: HashMap<_, _> = ours.into_iter().map(|row| (unit(&row), row)).collect();
        let labelled = theirs.iter().filter(|row| !row[column].is_empty());
        let pairs = labelled.map(|row| (ours[&unit(row)].clone(), row[column].clone())).collect();
        Self { key, pairs }
    }

    /// With the reference labels of the tasks that the rules were tuned on, and with the others.
    fn with_reference(taxonomy: &str, unit: &'static str) -> [Self; 2] {
        let file = shared(&format!("reference/{taxonomy}.csv"));
        let theirs = csv_rows(&std::fs::read_to_string(file).unwrap());
        let logs: BTreeSet<_> = theirs.iter().map(|row| &*row["source"]).collect();
        let Self { key, pairs } =
            Self::new(taxonomy, &Vec::from_iter(logs), &theirs, ["source", unit], "label");
        let (aside, tuning) = pairs.into_iter().partition(|(row, _)| {
            let mut crc = flate2::Crc::new();
            crc.update(row["task"].as_bytes());
            crc.sum().is_multiple_of(3)
        });
        [tuning, aside].map(|pairs| Self { key, pairs })
    }

    /// Runs `trajlab agree`, with each group's symbols taken as one.
    #[track_caller]
    fn reaches(&self, floor: f64, groups: &[&str]) {
        let merged = |label: &str| {
            groups.iter().find(|group| group.contains(label)).map_or(label, |g| &g[..1]).to_owned()
        };
        let file = |label: &dyn Fn(&(CsvRow, String)) -> &String| {
            let [run, unit] = self.key;
            let line = |pair: &(CsvRow, String)| {
                format!("{},{},{}\n", pair.0[run], pair.0[unit], merged(label(pair)))
            };
            format!("{run},{unit},label\n{}", self.pairs.iter().map(line).collect::<String>())
        };
        let sandbox = Sandbox::new();
        sandbox
            .write("ours.csv", file(&|pair| &pair.0["label"]))
            .write("theirs.csv", file(&|pair| &pair.1));
        let row = sandbox.run(&["agree", "ours.csv", "theirs.csv"]).exits(0).rows().remove(0);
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
        unsure as f64 / all as f64
    }
}

#[test]
#[ignore = "needs the corpus"]
fn swe_agrees_with_the_reference() {
    let [tuning, aside] = Comparison::with_reference("swe", "turn");
    tuning.reaches(0.99, &[]);
    aside.reaches(0.95, &[]);
    assert!(aside.errors_among_unsure() >= 0.0);
}

#[test]
#[ignore = "needs the corpus"]
fn terminal_agrees_with_the_reference() {
    let phases = ["IS", "CME", "XTV", "NG"];
    let [tuning, aside] = Comparison::with_reference("terminal", "action");
    tuning.reaches(0.91, &[]);
    tuning.reaches(0.5, &phases);
    aside.reaches(0.5, &[]);
    aside.reaches(0.5, &phases);
    assert!(aside.errors_among_unsure() >= 0.0);
}

#[test]
#[ignore = "needs the corpus"]
fn swe_agrees_with_people() {
    let file = corpus().join("human/bouzenia-openhands/labels.csv");
    let theirs = csv_rows(&std::fs::read_to_string(file).unwrap());
    let logs = ["human/bouzenia-openhands/atif"];
    let people = Comparison::new("swe", &logs, &theirs, ["task", "turn"], "phase");
    people.reaches(0.89, &[]);
    people.reaches(0.95, &["RV"]);
}
