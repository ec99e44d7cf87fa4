//! What `agree` reports.

use super::*;
use crate::support::csv_rows;

/// A judge, and two annotators with no overlap. Ann has `PERSON`'s labels.
fn validation() -> Sandbox {
    let sandbox = Sandbox::new();
    let judge =
        "\nu,1,1,S,gpt\nu,2,2,I,gpt\nu,3,3,C,gpt\nu,4,4,X,gpt\nu,,,file,gpt\nv,,,line,gpt\n";
    let turns =
        table("task,turn,action,label,labeller", JUDGE, |t, n, l| format!("{t},{n},,{l},gpt"));
    sandbox.write("j.csv", turns + judge).write("ann.csv", plain(PERSON));
    sandbox.write("bob.csv", "task,action,label\nu,1,I\nu,2,I\nu,3,C\nu,4,X\n");
    sandbox.write("bob.failure.csv", "task,label\nu,file\nv,Line localization\n");
    sandbox
}

const FILES: [&str; 5] = ["agree", "j.csv", "ann.csv", "bob.csv", "bob.failure.csv"];

#[test]
fn the_studys_table_has_each_annotator_and_scheme_and_then_pools_them() {
    let sandbox = validation();
    let pairs = sandbox.run(&FILES).exits(0);
    assert_eq!(pairs.column("scheme"), ["swe", "terminal", "terminal phases", "failure"]);
    assert_eq!(pairs.column("b"), ["ann", "bob", "bob", "bob"]);
    assert_eq!(pairs.column("agreement"), ["0.8", "0.75", "1.0", "1.0"]);
    let all = sandbox.run(&[&FILES[..], &["--table", "pooled"]].concat()).rows().pop().unwrap();
    assert_eq!([&all["judge"], &all["scheme"], &all["units"]], ["gpt", "all", "16"]);
    assert_near(&all, "agreement", 13.0 / 16.0);
    assert_near(&all, "mean_kappa", (10.0 * KAPPA + 4.0 * 2.0 / 3.0 + 2.0) / 16.0);
}

#[test]
fn precision_takes_the_person_as_right_in_whichever_order_files_come() {
    let rows = against_judge("ann.csv", plain(PERSON), &["--table", "labels"]).rows();
    assert_eq!([&rows[0]["reference"], &rows[0]["label"]], ["ann", "L"]);
    assert_eq!(
        [&rows[0]["precision"], &rows[0]["recall"], &rows[1]["recall"]],
        ["1.0", "0.75", ""]
    );
    let shown = against_judge("ann.csv", plain(PERSON), &["--format", "table"]).stdout;
    assert!(
        shown.contains("ann in rows, judge in columns") && shown.contains("L  3  1  0  0  0"),
        "{shown}"
    );
}

#[test]
fn an_undefined_kappa_has_its_reason_and_fails_a_threshold() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", plain("LLL")).write("b.csv", plain("LLL"));
    let finished = sandbox.run(&["agree", "a.csv", "b.csv"]).exits(0);
    let row = finished.says("undefined: both gave every unit the label L").rows().remove(0);
    assert_eq!([&row["agreement"], &row["kappa"], &row["kappa_low"]], ["1.0", "", ""]);
    sandbox.run(&["agree", "a.csv", "b.csv", "--min-kappa", "0"]).exits(1);
    assert_clean(against_judge("ann.csv", plain(PERSON), &["--min-kappa", "0.72"]));
    against_judge("ann.csv", plain(PERSON), &["--min-kappa", "0.73"]).exits(1).says("0.7222");
}

#[test]
fn disagreements_take_their_text_from_the_logs_and_rulings_replace_labels() {
    let sandbox = study(1, &["ls", "=cmd|' /c calc'!A0", "cat a.py"]);
    sandbox.run(&["label", "jobs/small", "-o", "judge.csv"]).exits(0);
    let judged = csv_rows(&sandbox.read("judge.csv"));
    let labels = format!("task,turn,label\ntoy__lib-0,1,{}\ntoy__lib-0,3,R\n", judged[0]["label"]);
    sandbox.write("ann.csv", labels);
    let agree = ["agree", "judge.csv", "ann.csv", "--disagreements", "ruled.csv"];
    sandbox.run(&agree).exits(0).says("Wrote 1 disagreement");
    let sheet = sandbox.read("ruled.csv");
    let row = csv_rows(&sheet).remove(0);
    assert_eq!(
        [&row["turn"], &row["by ann"], &row["ruling"], &row["call"]],
        ["3", "R", "", "bash: cat a.py"]
    );

    sandbox.write("ruled.csv", sheet.replace(",R,,", ",R,F,"));
    sandbox.run(&agree).exits(2).says("has labels or notes in it");
    let with_ruling = sandbox.run(&["agree", "judge.csv", "ann.csv", "ruled.csv"]).exits(0);
    assert_eq!(with_ruling.column("b"), ["ann"]);
    let relabelled =
        sandbox.run(&["label", "jobs/small", "--labels", "ann.csv", "--labels", "ruled.csv"]);
    assert_eq!(relabelled.exits(0).column("label")[2], "F");
}
