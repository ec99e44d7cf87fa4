use super::*;

#[test]
fn runs_are_paired_by_task_and_corrected_within_the_family() {
    let configs = [("base", "00000000011"), ("plan", "1111111001 "), ("bash", "10000000000")];
    let sandbox = outcomes("config", &configs);
    let compared = run(&sandbox, "compare outcomes.csv --baseline base").exits(0);
    let keys = "baseline pairs only_config only_baseline difference p q test unpaired_baseline";
    assert_eq!(
        values(&row_of(&compared, "plan"), keys),
        "base 10 7 0 0.7 0.015625 0.03125 mcnemar 1"
    );
    assert_eq!(
        values(&row_of(&compared, "bash"), "pairs only_config only_baseline q"),
        "11 1 2 1.0"
    );
    compared.says("1 task with no partner");

    let shown = run(&sandbox, "compare outcomes.csv --baseline base --where config=plan");
    assert_eq!(shown.column("q"), ["0.03125"], "a filter leaves the family whole");
    let flips = run(&sandbox, "compare outcomes.csv --baseline base --where config=bash --flips");
    let flips: Vec<_> = flips.rows().iter().map(|row| values(row, "task change")).collect();
    assert_eq!(flips, ["t0 gained", "t10 lost", "t9 lost"]);
}

#[test]
fn repeated_attempts_are_not_independent_pairs() {
    let mut configs = [("a", "000"), ("b", "111")].repeat(10);
    configs[1] = ("b", "011");
    let sandbox = outcomes("config", &configs);
    let row = row_of(&run(&sandbox, "compare outcomes.csv --baseline a"), "b");
    assert_eq!(values(&row, "pairs only_config test p"), "3 3 sign_flip 0.25");
    assert_near(&row, "difference", 2.9 / 3.0, 1e-12);
}

#[test]
fn a_level_is_matched_on_the_other_factors_and_benchmarks_stay_apart() {
    let configs = [
        ("a,x,small,T0", "000000"),
        ("b,x,small,T1", "111111"),
        ("c,x,large,T0", "111111"),
        ("d,x,large,T1", "111111"),
        ("e,y,small,T0", "000000"),
        ("f,y,small,T1", "111111"),
        ("g,y,large,T1", "111111"),
    ];
    let sandbox = outcomes("config,benchmark,model,tier", &configs);
    let compared = run(&sandbox, "compare outcomes.csv --baseline tier=T0").says("factors: g.");
    let mut rows: Vec<_> = compared.rows().iter().map(|r| values(r, "config baseline q")).collect();
    rows.sort();
    assert_eq!(rows, ["b a 0.0625", "d c 1.0", "f e 0.03125"]);
    assert_eq!(run(&sandbox, "compare outcomes.csv").stdout, compared.stdout, "T0 is the default");
    assert_eq!(run(&sandbox, "compare outcomes.csv --baseline e").column("config").len(), 2);
}

#[test]
fn other_revisions_and_infrastructure_failures_are_counted_and_can_be_set_aside() {
    let table = "config,task,resolved,revision,stop_reason\n\
        a,1,1,v1,\na,2,1,v1,\na,3,1,v1,\nb,1,1,v1,\nb,2,0,v2,\nb,3,0,v1,infrastructure\n";
    let sandbox = Sandbox::new();
    sandbox.write("o.csv", table);
    let counts = |options: &str| {
        let row = row_of(&run(&sandbox, &format!("compare o.csv --baseline a{options}")), "b");
        values(&row, "pairs only_baseline revised unpaired_baseline")
    };
    assert_eq!(counts(""), "2 1 1 0");
    assert_eq!(counts(" --pair-revisions"), "3 2 1 0");
    assert_eq!(counts(" --exclude-infrastructure"), "1 0 1 1");
    let success = row_of(&run(&sandbox, "table success o.csv --exclude-infrastructure"), "b");
    assert_eq!(values(&success, "success verdicts infrastructure"), "0.5 2 1");
}

#[test]
fn a_change_in_length_is_split_by_phase_and_told_in_words() {
    let sandbox = Sandbox::new();
    for task in 0..10 {
        trial(&sandbox, "runs/base", task, task < 5, &[READ, READ, EDIT, TEST, TEST, TEST, TEST]);
        trial(&sandbox, "runs/plan", task, task < 6, &[READ, EDIT, TEST]);
    }
    let split = run(&sandbox, "table length runs --baseline base").exits(0).rows();
    let split: Vec<_> = split.iter().map(|row| values(row, "phase difference")).collect();
    assert_eq!(split, ["localize -1.0", "fix 0.0", "verify -3.0"]);
    let turns = &run(&sandbox, "compare runs --baseline runs/base --differences").rows()[0];
    assert_eq!(values(turns, "measure difference p"), "turns -4.0 0.001953125");

    let text = run(&sandbox, "compare runs --baseline base --format table").stdout;
    assert_has(
        &text,
        "The test shows no difference in success between plan and base (60.0% against",
    );
    assert_has(&text, "plan takes 4.0 fewer turns a run (mostly in Verify, −3.0).");
    assert!(!text.contains("resolves more"));
}

#[test]
fn a_slip_in_a_name_is_answered_with_the_names_that_there_are() {
    let sandbox = outcomes("config,tier", &[("a,T0", "01"), ("b,T1", "11")]);
    run(&sandbox, "compare outcomes.csv --baseline c").exits(2).says("configurations are a, b");
    run(&sandbox, "compare outcomes.csv --where tier=T1,T9").exits(2).says("it has T0, T1");
    run(&sandbox, "table results outcomes.csv --rows teir").exits(2).says("there are config, tier");
    let alone = outcomes("config", &[("a", "01")]);
    run(&alone, "compare outcomes.csv").exits(2).says("at least two configurations");
}
