//! What is missing or unlike must not turn into a result.

use super::*;

#[test]
fn unlabelled_turns_are_not_turns_spent_in_no_phase() {
    let sandbox = Sandbox::new();
    trial(&sandbox, "job", 1, false, &[READ; 10]);
    trial(&sandbox, "job", 2, true, &[[READ; 5], [EDIT; 5]].concat());
    trial(&sandbox, "job", 3, true, &[READ, EDIT]);
    let mut labels = "task,turn,label\ntoy__app-3,2,F\n".to_owned();
    for turn in 1..=9 {
        labels += &format!("toy__app-1,{turn},L\ntoy__app-2,{turn},F\n");
    }
    sandbox.write("labels.csv", labels);
    let table = |kind: &str| run(&sandbox, &format!("table {kind} job --labels labels.csv"));
    assert_eq!(values(&table("phases").rows()[0], "localize fix fix_runs"), "5.0 5.0 2");
    assert_eq!(values(&table("endings").rows()[0], "no_edit no_edit_runs"), "0.5 2");
    assert_has(&table("endings --format table").stdout, "3 turns unlabelled");
}

#[test]
fn overflow_is_missing_where_the_endings_are_unknown() {
    let overflow = |endings: [&str; 2]| {
        let rows = format!("a,1,0,{}\na,2,0,{}\nb,1,1,submitted\n", endings[0], endings[1]);
        let table = format!("config,task,resolved,stop_reason\n{rows}");
        let done = run(Sandbox::new().write("o.csv", table), "table context o.csv");
        row_of(&done, "a")["overflow"].clone()
    };
    assert_eq!(overflow(["submitted", "timeout"]), "0.0");
    assert_eq!(overflow(["submitted", "unknown"]), "");
    assert_eq!(overflow(["context_overflow", "unknown"]), "0.5");
}

#[test]
fn the_value_of_context_management_is_against_t0_on_the_same_tasks() {
    let configs = [("a,T0", "10  "), ("b,T1", "1011"), ("c,T1-no-plan", "00")];
    let sandbox = outcomes("config,tier", &configs);
    let value = &run(&sandbox, "table context-value outcomes.csv").rows()[0];
    assert_eq!(values(value, "tiers value"), "T1 0.0");
    run(&sandbox, "table context-value outcomes.csv --baseline tier=T1").exits(2);
}

#[test]
fn few_tasks_give_no_narrow_interval_however_many_their_attempts() {
    let attempts = [[("a", "11"), ("a", "00")]; 10].concat();
    let more = [[("a", "1 ")].as_slice(), &attempts].concat();
    let success = &run(&outcomes("config", &more), "table success outcomes.csv").rows()[0];
    assert_near(success, "success_low", 0.1, 0.02);

    let both = [attempts.as_slice(), &[("b", "11")]].concat();
    let compared = &run(&outcomes("config", &both), "compare outcomes.csv --baseline a").rows()[0];
    assert_eq!(values(compared, "difference difference_low difference_high"), "0.5  ");
}

#[test]
fn a_column_that_numbers_attempts_is_no_factor() {
    let configs = [("a,1", "10"), ("a,2", "11"), ("b,1", "00"), ("b,2", "01")];
    for name in ["attempt_id", "Random Seed", "trial-no"] {
        let sandbox = outcomes(&format!("config,{name}"), &configs);
        assert_eq!(run(&sandbox, "compare outcomes.csv --baseline a").rows().len(), 1, "{name}");
    }
}

#[test]
fn findings_say_when_infrastructure_may_be_the_difference() {
    let rows = (0..8).map(|task| format!("a,{task},1,submitted\nb,{task},0,infrastructure\n"));
    let table = format!("config,task,resolved,stop_reason\n{}", rows.collect::<String>());
    let done = run(Sandbox::new().write("o.csv", table), "compare o.csv --format table");
    assert_has(&done.stdout, "Infrastructure failures ended 8 of b's 8 runs.");
}
