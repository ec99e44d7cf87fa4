//! A sample's record and sheets, as version 1 wrote them.
//!
//! People label for weeks, and may upgrade meanwhile. If a test here fails, raise the record's
//! version and keep reading these files.

use serde_json::Value;
use trajlab::sheet::Sheet;

use super::*;

const RECORD: &str = r#"{
  "version": 1, "seed": 7, "annotators": ["ann", "bob"],
  "strata": [
    {"name": "swe, resolved", "runs": 2, "drawn": 1},
    {"name": "swe, unresolved", "runs": 4, "drawn": 2}
  ],
  "runs": [
    {"run": "r28304baa253c70", "source": "jobs/small/toy__lib-0__x/agent/trajectory.json",
     "config": "small", "task": "toy__lib-0", "stratum": 0, "weight": 2.0, "annotators": ["ann"]},
    {"run": "rc87c5ce73f2119", "source": "jobs/large/toy__lib-1__x/agent/trajectory.json",
     "config": "large", "task": "toy__lib-1", "stratum": 1, "weight": 2.0, "annotators": ["ann", "bob"]},
    {"run": "r76fd3ba65fa481", "source": "jobs/small/toy__lib-1__x/agent/trajectory.json",
     "config": "small", "task": "toy__lib-1", "stratum": 1, "weight": 2.0, "annotators": ["bob"]}
  ]
}"#;

const SHEET: &str = "\
run,task,turn,label,prompt,thought,call,result,note
r28304baa253c70,toy__lib-0,1,,Fix the bug.,Next step.,bash: ls,ok,
rc87c5ce73f2119,toy__lib-1,1,,Fix the bug.,Next step.,bash: ls,ok,
";

const KEY: &str = "\
run,source,config,task,turn,action,label,confidence,labeller,reason
rc87c5ce73f2119,jobs/large/toy__lib-1__x/agent/trajectory.json,large,toy__lib-1,1,,L,0.99,builtin,lists .
r28304baa253c70,jobs/small/toy__lib-0__x/agent/trajectory.json,small,toy__lib-0,1,,L,0.99,builtin,lists .
r76fd3ba65fa481,jobs/small/toy__lib-1__x/agent/trajectory.json,small,toy__lib-1,1,,L,0.99,builtin,lists .
";

fn sample(sandbox: &Sandbox, format: &str) -> Finished {
    let options = ["-n", "3", "--seed", "7", "--annotators", "ann,bob", "--overlap", "1"];
    sandbox.run(&[&["sample", "jobs", "-o", "s", "--format", format], &options[..]].concat())
}

#[test]
fn a_seed_gives_the_same_record_and_sheets_as_ever() {
    let sandbox = study(3, &["ls"]);
    sample(&sandbox, "csv").exits(0);
    let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(json(&sandbox.read("s/key/sample.json")), json(RECORD));
    assert_eq!(sandbox.read("s/ann.csv"), SHEET);
    assert_eq!(sandbox.read("s/key/labels.csv").lines().next(), KEY.lines().next());

    sample(&sandbox, "xlsx").exits(0);
    let book = Sheet::read(&sandbox.path("s/ann.xlsx"), &["run", "label"]).unwrap();
    assert_eq!(book.tab(), Some("Labels"));
    assert_eq!(Vec::from_iter(book.names()).join(","), SHEET.lines().next().unwrap());
}

#[test]
fn they_are_still_read_and_a_later_version_is_not_guessed_at() {
    let sandbox = study(3, &["ls"]);
    sandbox.write("s/key/sample.json", RECORD).write("s/key/labels.csv", KEY);
    sandbox.write("s/ann.csv", SHEET.replacen(",1,,", ",1,F,", 1).replace(",1,,", ",1,L,"));
    assert_eq!(sandbox.run(&["agree", "s"]).exits(0).column("agreement"), ["0.5"]);
    let report = ["report", "jobs", "--figures", "svg", "--human", "s"];
    sandbox.run(&report).exits(0);
    sample(&sandbox, "csv").exits(0).says("s/ann.csv: kept as it is");

    sandbox.write("s/key/sample.json", RECORD.replace(r#""version": 1"#, r#""version": 2"#));
    sandbox.run(&report).exits(1).says("a later release of trajlab wrote it");
}
