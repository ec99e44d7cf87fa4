//! Files that are wrong or ambiguous: each gets a message with its place.

use super::*;

#[test]
fn an_unknown_label_is_named_and_counts_as_a_disagreement() {
    let typo = plain(PERSON).replace("t0,3,F", "t0,3,Fxi");
    let finished = against_judge("ann.csv", typo, &[]).exits(1);
    let row = finished.says("ann.csv, line 4: unknown label `Fxi`").rows().remove(0);
    assert_eq!([&row["units"], &row["agreement"]], ["10", "0.7"]);
}

#[test]
fn a_label_that_people_share_and_the_judge_lacks_is_unknown() {
    let sandbox = Sandbox::new();
    let theirs = plain(PERSON).replace("t0,3,F", "t0,3,Edit");
    sandbox.write("judge.csv", plain(JUDGE)).write("ann.csv", &theirs).write("bob.csv", &theirs);
    sandbox.run(&["agree", "ann.csv", "bob.csv"]).exits(0);
    let finished = sandbox.run(&["agree", "judge.csv", "ann.csv", "bob.csv"]).exits(1);
    finished.says("bob.csv, line 4: unknown label `Edit`");
}

#[test]
fn a_repeat_counts_once_and_a_contradiction_not_at_all() {
    assert_clean(against_judge("ann.csv", plain(PERSON) + "t0,3,fix\n", &[]).says("counted once"));
    let finished = against_judge("ann.csv", plain(PERSON) + "t0,3,V\n", &[]).exits(1);
    let finished = finished.says("ann.csv, line 12: ann gave this unit two different labels");
    assert_eq!(finished.says("F at ann.csv, line 4").column("units"), ["9"]);
}

#[test]
fn a_task_that_several_runs_share_is_no_key() {
    let sandbox = Sandbox::new();
    let runs = |config: &str| table("", JUDGE, |t, n, l| format!("{config}{t},{t},{n},{l}"));
    sandbox.write("judge.csv", format!("run,task,turn,label{}{}", runs("a"), runs("b")));
    sandbox.write("ann.csv", plain(PERSON));
    let finished = sandbox.run(&["agree", "ann.csv", "judge.csv"]).exits(2);
    finished.says("ann.csv, line 2: the key is ambiguous: task `t0` fits several runs");
    let two_runs = plain(PERSON) + &plain("OOOVV OOFVV");
    against_judge("ann.csv", two_runs, &[]).exits(2).says("5 units have two labels");
}

#[test]
fn runs_whose_ids_differ_are_not_joined_by_task() {
    let sandbox = Sandbox::new();
    for name in ["a", "b"] {
        let runs = table("run,task,turn,label", JUDGE, |t, n, l| format!("{name}{t},{t},{n},{l}"));
        sandbox.write(&format!("{name}.csv"), runs);
    }
    sandbox.run(&["agree", "a.csv", "b.csv"]).exits(2).says("no two raters labelled the same unit");
}

#[test]
fn turns_that_count_from_zero_are_refused_unless_all_do() {
    let from_zero =
        |labels| table("task,turn,label", labels, |t, n, l| format!("{t},{},{l}", n - 1));
    let finished = against_judge("ann.csv", from_zero(PERSON), &[]).exits(2);
    finished.says("ann.csv, line 2: its turns or actions seem to count from 0");
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", from_zero(JUDGE)).write("b.csv", from_zero(PERSON));
    assert_clean(sandbox.run(&["agree", "a.csv", "b.csv"]));
}

#[test]
fn a_turn_stands_for_its_action_only_if_it_has_one() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.csv", "task,turn,action,label\nt,1,1,S\nt,1,2,I\nt,2,3,C\nt,3,4,X\n");
    sandbox.write("ann.csv", "task,turn,label\nt,1,S\nt,2,C\nt,3,T\n");
    let finished = sandbox.run(&["agree", "ann.csv", "judge.csv"]).exits(1);
    let finished = finished.says("ann.csv, line 2: the key is ambiguous: this turn has several");
    assert_eq!(finished.column("agreement"), ["0.5", "1.0"]);
}

#[test]
fn a_bad_row_or_file_costs_no_other_result() {
    let rows = plain(PERSON) + "t0,two,F\n,6,F\nt0,,F\n";
    let finished = against_judge("ann.csv", rows, &["lost.csv"]).exits(1);
    let finished =
        finished.says("line 12: its turn `two`").says("line 13: it has a label but no task");
    assert_eq!(finished.says("line 14").says("lost.csv").column("units"), ["10"]);
}
