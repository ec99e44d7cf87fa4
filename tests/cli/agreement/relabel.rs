//! `--labels`

use super::*;

const COMMANDS: [&str; 3] = ["ls", "cat a.py", "pytest"];

#[test]
fn what_label_wrote_reads_back_in_every_format() {
    let sandbox = study(2, &COMMANDS);
    let original = sandbox.run(&["label", "jobs"]).exits(0).stdout;
    for file in ["l.csv", "l.json", "l.jsonl", "l.parquet"] {
        sandbox.run(&["label", "jobs", "-o", file]).exits(0);
        assert_eq!(sandbox.run(&["label", "jobs", "--labels", file]).exits(0).stdout, original);
    }
}

#[test]
fn a_unit_that_the_file_leaves_out_has_no_label() {
    let sandbox = study(2, &COMMANDS);
    sandbox.write("ann.csv", "task,turn,label\ntoy__lib-1,2,fix\ntoy__lib-9,1,L\n");
    let finished = sandbox.run(&["label", "jobs/small", "--labels", "ann.csv"]).exits(0);
    let finished =
        finished.says("leaves 5 of 6 units unlabelled").says("line 3: no run that was read");
    assert_eq!(finished.column("label"), ["", "", "", "", "F", ""]);
    assert_eq!(finished.column("labeller")[4], "ann");
}

#[test]
fn labels_that_do_not_fit_are_named() {
    let sandbox = study(1, &COMMANDS);
    sandbox.write("ann.csv", "task,turn,label\ntoy__lib-0,1,L\ntoy__lib-0,2,Q\ntoy__lib-0,4,L\n");
    let finished = sandbox.run(&["label", "jobs/small", "--labels", "ann.csv"]).exits(1);
    let finished = finished.says("line 3: unknown label `Q`").says("line 4: its run has no turn 4");
    assert_eq!(finished.column("label"), ["L", "", ""]);
    sandbox.run(&["label", "jobs", "--labels", "ann.csv"]).exits(2).says("fits several runs");
}

#[test]
fn several_raters_decide_by_majority() {
    let sandbox = study(1, &COMMANDS);
    sandbox.write(
        "all.csv",
        "task,turn,a,b,c\ntoy__lib-0,1,F,F,L\ntoy__lib-0,2,F,L,\ntoy__lib-0,3,,V,\n",
    );
    let finished = sandbox.run(&["label", "jobs/small", "--labels", "all.csv"]).exits(1);
    assert_eq!(finished.says("line 3: the raters disagree").column("label"), ["F", "", "V"]);
    let one = sandbox.run(&["label", "jobs/small", "--labels", "all.csv:b"]).exits(0);
    assert_eq!(one.column("label"), ["F", "L", "V"]);
}

#[test]
fn a_files_stages_need_no_gold_patch() {
    let sandbox = study(3, &COMMANDS);
    sandbox.write("stages.csv", "task,label\ntoy__lib-1,line\n");
    let finished =
        sandbox.run(&["label", "jobs/small", "--taxonomy", "failure", "--labels", "stages.csv"]);
    assert_eq!(finished.exits(0).column("label"), ["line", ""]);
}
