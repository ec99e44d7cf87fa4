//! The program's figures against those of scikit-learn, statsmodels and krippendorff, and real
//! people's labels.

use serde_json::Value;

use super::*;
use crate::support::{in_corpus, shared};

fn cases(section: &str) -> Vec<(Value, Value)> {
    let all: Value =
        serde_json::from_slice(&std::fs::read(shared("oracle/stats.json")).unwrap()).unwrap();
    let cases =
        list(&all[section]).iter().map(|case| (case["input"].clone(), case["expected"].clone()));
    Some(cases.collect::<Vec<_>>()).filter(|cases| !cases.is_empty()).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// One of `agree`'s tables for a long file of these raters' labels.
fn agree(raters: &[&[Value]], table: &str) -> Vec<CsvRow> {
    let mut file = "item,rater,label\n".to_owned();
    for (rater, labels) in raters.iter().enumerate() {
        for (item, label) in labels.iter().enumerate() {
            file += &format!("{item},{rater},{}\n", label.as_str().unwrap_or_default());
        }
    }
    Sandbox::new().write("all.csv", file).run(&["agree", "all.csv", "--table", table]).rows()
}

#[track_caller]
fn assert_matches(row: &CsvRow, column: &str, expected: &Value) {
    match expected.as_f64() {
        Some(expected) => assert_near(row, column, expected),
        None => assert_eq!(row[column], "", "{column}"),
    }
}

#[test]
#[ignore = "needs the shared oracle"]
fn cohens_kappa_and_the_confusion_matrix() {
    for (input, expected) in cases("cohen_kappa") {
        let raters = [list(&input["a"]), list(&input["b"])];
        let row = agree(&raters, "pairs").remove(0);
        let renamed =
            [("agreement", "observed"), ("kappa_low", "ci_low"), ("kappa_high", "ci_high")];
        for (column, key) in
            ["chance", "kappa", "se", "se_null"].map(|k| (k, k)).into_iter().chain(renamed)
        {
            assert_matches(&row, column, &expected[key]);
        }
        let labels = list(&expected["labels"]);
        let cells = agree(&raters, "confusion");
        assert_eq!(cells.len(), labels.len().pow(2));
        for cell in cells {
            let at = |column: &str| labels.iter().position(|label| *label == cell[column]).unwrap();
            assert_matches(&cell, "units", &expected["confusion"][at("label_a")][at("label_b")]);
        }
    }
}

#[test]
#[ignore = "needs the shared oracle"]
fn precision_recall_and_f1() {
    for (input, expected) in cases("precision_recall_f1") {
        let raters = [list(&input["truth"]), list(&input["predicted"])];
        let rows = agree(&raters, "labels");
        let row = |label: &str| rows.iter().find(|row| row["label"] == label).unwrap();
        for (index, label) in list(&expected["labels"]).iter().enumerate() {
            for column in ["precision", "recall", "f1", "support"] {
                assert_matches(row(label.as_str().unwrap()), column, &expected[column][index]);
            }
        }
        assert_matches(row("macro mean"), "f1", &expected["macro_f1"]);
        assert_matches(row("weighted mean"), "f1", &expected["weighted_f1"]);
        assert_matches(&agree(&raters, "pairs")[0], "agreement", &expected["accuracy"]);
    }
}

#[test]
#[ignore = "needs the shared oracle"]
fn fleiss_kappa() {
    for (input, expected) in cases("fleiss_kappa") {
        let items = list(&input["items"]);
        let rater = |rater| items.iter().map(|item| item[rater].clone()).collect::<Vec<_>>();
        let raters: Vec<_> = (0..list(&items[0]).len()).map(rater).collect();
        let rows = agree(&raters.iter().map(Vec::as_slice).collect::<Vec<_>>(), "raters");
        assert_matches(&rows[0], "fleiss_kappa", &expected["kappa"]);
    }
}

#[test]
#[ignore = "needs the shared oracle"]
fn krippendorffs_alpha() {
    for (input, expected) in cases("krippendorff_alpha") {
        match agree(&list(&input["raters"]).iter().map(list).collect::<Vec<_>>(), "raters").first()
        {
            Some(row) => assert_matches(row, "krippendorff_alpha", &expected["alpha"]),
            None => {
                assert!(expected["alpha"].is_null(), "no unit has two labels, so α is undefined")
            }
        }
    }
}

#[test]
#[ignore = "needs the shared corpus"]
fn published_labels_are_read_unedited_once_their_column_is_named() {
    let (sandbox, theirs) = (Sandbox::new(), "human/bouzenia-openhands/labels.csv");
    let ours = sandbox.path("ours.csv").display().to_string();
    in_corpus(&["label", "human/bouzenia-openhands/atif", "-o", &ours]).exits(0);
    in_corpus(&["agree", &ours, theirs]).exits(2).says("labels.csv:phase");
    let row = in_corpus(&["agree", &ours, theirs, "--label", "phase"]).exits(0).rows().remove(0);
    assert_eq!([&row["runs"], &row["units"], &row["only_b"]], ["21", "560", "0"]);
}
