//! `sample`, and what follows from it.

use std::collections::HashSet;
use std::io::Read;

use serde_json::Value;
use trajlab::sheet::Sheet;

use super::*;
use crate::support::csv_rows;

const COMMANDS: [&str; 3] =
    ["ls", "export GH=ghp_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8", "cat a.py"];

fn drawn(sandbox: &Sandbox, folder: &str) -> Vec<Value> {
    let record: Value =
        serde_json::from_str(&sandbox.read(&format!("{folder}/key/sample.json"))).unwrap();
    record["runs"].as_array().unwrap().clone()
}

/// Saves a workbook's first sheet again, with a label in every row.
fn fill_in(sandbox: &Sandbox, name: &str, label: impl Fn(&str, &str) -> String) {
    let sheet = Sheet::read(&sandbox.path(name), &["run", "label"]).unwrap();
    let [run, turn, blank] = ["run", "turn", "label"].map(|name| sheet.column(&[name]).unwrap());
    let mut book = rust_xlsxwriter::Workbook::new();
    let tab = book.add_worksheet().write_row(0, 0, sheet.names()).unwrap();
    for (row, at) in sheet.rows().zip(1..) {
        assert_eq!(row.cell(blank), "");
        tab.write_row(at, 0, (0..sheet.names().count()).map(|column| row.cell(column))).unwrap();
        tab.write(at, blank as u16, label(row.cell(run), row.cell(turn))).unwrap();
    }
    book.save(sandbox.path(name)).unwrap();
}

#[test]
fn sheets_are_blind_masked_and_dealt_with_the_overlap_asked_for() {
    let sandbox = study(12, &COMMANDS);
    let options = ["-n", "12", "--annotators", "ann,bob", "--overlap", "4", "--format", "csv"];
    sandbox.run(&[&["sample", "jobs", "-o", "s"], &options[..]].concat()).exits(0);
    let runs = |name: &str| -> HashSet<String> {
        let sheet = sandbox.read(name);
        for hidden in ["small", "large", "ghp_", "builtin", "resolved"] {
            assert!(!sheet.contains(hidden), "{hidden} is in {sheet}");
        }
        assert_eq!(csv_rows(&sheet)[2]["call"], "bash: cat a.py");
        csv_rows(&sheet).iter().map(|row| row["run"].clone()).collect()
    };
    let (ann, bob) = (runs("s/ann.csv"), runs("s/bob.csv"));
    assert_eq!((ann.len(), bob.len(), ann.intersection(&bob).count()), (8, 8, 4));
    assert!(sandbox.read("s/codebook.md").contains("Localize"));
    assert_eq!(csv_rows(&sandbox.read("s/key/labels.csv")).len(), 36);
}

#[test]
fn weights_add_up_to_each_stratum() {
    let sandbox = study(12, &COMMANDS);
    sandbox.run(&["sample", "jobs", "-o", "s", "-n", "8", "--balance"]).exits(0);
    let mut weights: Vec<_> =
        drawn(&sandbox, "s").iter().map(|run| run["weight"].to_string()).collect();
    weights.sort();
    assert_eq!(weights, [["2.0"; 4], ["4.0"; 4]].concat());
    sandbox.run(&["sample", "jobs", "-o", "t", "-n", "3"]).exits(0).says("by outcome alone");
    assert!(drawn(&sandbox, "t").iter().all(|run| run["weight"] == 8.0));
    sandbox.run(&["sample", "jobs", "-o", "u", "--by", "colour"]).exits(2).says("`colour`");
}

#[test]
fn a_seed_gives_the_same_bytes_and_no_sheet_is_overwritten() {
    let sandbox = study(12, &COMMANDS);
    let sample =
        |folder, seed| sandbox.run(&["sample", "jobs", "-n", "6", "-o", folder, "--seed", seed]);
    let bytes = |folder| std::fs::read(sandbox.path(folder).join("annotator-1.xlsx")).unwrap();
    for (folder, seed) in [("a", "1"), ("b", "1"), ("c", "2")] {
        sample(folder, seed).exits(0);
    }
    assert!(bytes("a") == bytes("b") && bytes("a") != bytes("c"));
    sandbox.write("a/annotator-1.xlsx", "a day's work");
    sample("a", "1").exits(0).says("kept as it is");
    sample("a", "2").exits(2).says("holds another sample");
    assert_eq!(sandbox.read("a/annotator-1.xlsx"), "a day's work");
}

#[test]
fn log_text_stays_text_beside_a_drop_down_and_the_codebook() {
    let sandbox = study(1, &COMMANDS);
    let log = "jobs/small/toy__lib-0__x/agent/trajectory.json";
    sandbox.write(log, sandbox.read(log).replace("Next step.", "=HYPERLINK(1)"));
    for format in ["xlsx", "csv"] {
        sandbox
            .run(&["sample", "jobs/small", "-o", "s", "--annotators", "1", "--format", format])
            .exits(0);
    }
    assert_eq!(csv_rows(&sandbox.read("s/annotator-1.csv"))[0]["thought"], "'=HYPERLINK(1)");
    let mut book =
        zip::ZipArchive::new(std::fs::File::open(sandbox.path("s/annotator-1.xlsx")).unwrap())
            .unwrap();
    let mut part = |name: &str| {
        let mut text = String::new();
        book.by_name(&format!("xl/{name}.xml")).unwrap().read_to_string(&mut text).unwrap();
        text
    };
    let units = part("worksheets/sheet1");
    assert!(units.contains("\"L,R,F,V,O\"") && !units.contains("<f>"));
    assert!(part("sharedStrings").contains("=HYPERLINK(1)") && part("styles").contains("wrapText"));
    assert!(part("workbook").contains("Codebook"));
}

#[test]
fn filled_in_workbooks_give_agreement_and_corrected_shares() {
    let sandbox = study(30, &["ls", "cat a.py"]);
    let options = ["-n", "32", "--annotators", "2", "--balance"];
    sandbox.run(&[&["sample", "jobs", "-o", "s"], &options[..]].concat()).exits(0);
    // The labeller says L throughout. People find that each resolved run's second turn is a fix:
    // a sixth of all turns, but a quarter of those in this balanced sample.
    let resolved = drawn(&sandbox, "s").into_iter().filter(|run| run["weight"] == 1.25);
    let resolved: Vec<_> = resolved.map(|run| run["run"].clone()).collect();
    for sheet in ["s/annotator-1.xlsx", "s/annotator-2.xlsx"] {
        fill_in(&sandbox, sheet, |run, turn| {
            if turn == "2" && resolved.contains(&run.into()) { "Fix" } else { "l" }.to_owned()
        });
    }
    let pairs = sandbox.run(&["agree", "s", "--figure", "matrix.svg"]).exits(0);
    assert_eq!(pairs.column("b"), ["annotator-1", "annotator-2"]);
    assert_eq!(pairs.column("agreement"), ["0.75", "0.75"]);
    assert!(!pairs.stderr.contains("did not match"), "{}", pairs.stderr);
    assert!(sandbox.read("matrix.svg").contains("Localize (L)"));

    // As the shell expands `s/*`, the labeller's own labels are among the people's.
    for human in [&["s"][..], &["s/annotator-1.xlsx", "s/annotator-2.xlsx", "s/key"]] {
        sandbox.run(&[&["report", "jobs", "--figures", "svg", "--human"], human].concat()).exits(0);
        let rows = csv_rows(&sandbox.read("report/tables/corrected-shares-swe.csv"));
        let fix = rows.iter().find(|row| row["phase"] == "Fix").unwrap();
        assert_eq!([&fix["group"], &fix["checked"], &fix["labelled"]], ["all runs", "32", "0.0"]);
        assert_near(fix, "corrected", 1.0 / 6.0);
        assert!(sandbox.read("report/index.html").contains("75.0% of people’s 64 labels"));
    }
}
