//! `report --human`

use super::*;
use crate::support::csv_rows;

/// A study in which the labeller says L throughout, and Ann's file for some of its tasks.
fn checked(configs: &[&str], tasks: usize) -> Sandbox {
    let sandbox = study(24, &["ls", "cat a.py"]);
    let mut labels = "config,task,turn,label\n".to_owned();
    for (config, task) in configs.iter().flat_map(|c| (0..tasks).map(move |task| (c, task))) {
        labels += &format!("{config},toy__lib-{task},1,L\n{config},toy__lib-{task},2,F\n");
    }
    sandbox.write("ann.csv", labels);
    sandbox
}

fn report(sandbox: &Sandbox, human: &[&str]) -> Finished {
    sandbox.run(&[&["report", "jobs", "--figures", "svg", "--human"], human].concat())
}

#[test]
fn a_sample_that_is_too_small_gives_agreement_and_no_corrected_share() {
    let sandbox = checked(&["small", "large"], 9);
    report(&sandbox, &["ann.csv"]).exits(0);
    assert_eq!(csv_rows(&sandbox.read("report/tables/agreement.csv"))[0]["units"], "36");
    assert!(sandbox.path("report/figures/confusion-swe.svg").exists());
    assert!(!sandbox.path("report/tables/corrected-shares-swe.csv").exists());
    assert!(sandbox.read("report/index.html").contains("The sample is too small"));
}

#[test]
fn one_configurations_runs_do_not_speak_for_another() {
    let sandbox = checked(&["small"], 24);
    report(&sandbox, &["ann.csv"]).exits(0);
    let rows = csv_rows(&sandbox.read("report/tables/corrected-shares-swe.csv"));
    assert!(rows.iter().all(|row| row["group"].ends_with("small")), "{rows:?}");
}

#[test]
fn rulings_change_the_correction_and_not_the_agreement() {
    let sandbox = checked(&["small", "large"], 24);
    sandbox.write("ruled.csv", "config,task,turn,ruling\nsmall,toy__lib-0,2,V\n");
    report(&sandbox, &["ann.csv", "ruled.csv"]).exits(0);
    let rows = csv_rows(&sandbox.read("report/tables/corrected-shares-swe.csv"));
    assert_near(&rows[2], "corrected", 47.0 / 96.0);
    assert_near(&rows[3], "corrected", 1.0 / 96.0);
    let pairs = csv_rows(&sandbox.read("report/tables/agreement.csv"));
    assert_eq!((pairs.len(), &*pairs[0]["agreement"]), (1, "0.5"));
}

#[test]
fn labels_that_fit_nothing_cost_only_their_section() {
    let sandbox = checked(&["other"], 2);
    report(&sandbox, &["ann.csv"]).exits(1).says("no label in the files fits");
    assert!(!sandbox.read("report/index.html").contains("Agreement with people"));
}
