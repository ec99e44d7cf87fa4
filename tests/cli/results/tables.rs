use super::*;

#[test]
fn success_is_the_mean_over_tasks_and_pass_at_k_needs_k_attempts() {
    let sandbox = outcomes("config", &[("a", "11"), ("a", "0 "), ("a", "0 "), ("a", "0 ")]);
    let success = &run(&sandbox, "table success outcomes.csv").rows()[0];
    assert_eq!(values(success, "tasks verdicts resolved success"), "2 5 2 0.625");
    let passes = &run(&sandbox, "table pass-at-k outcomes.csv").rows()[0];
    assert_eq!(values(passes, "pass_at_1 pass_at_2 pass_at_2_tasks pass_at_4"), "0.625 0.5 1 1.0");
}

#[test]
fn a_verdict_with_no_log_counts_in_success_and_in_nothing_else() {
    let sandbox = Sandbox::new();
    trial(&sandbox, "job", 1, true, &[READ, EDIT, EDIT, EDIT]);
    trial(&sandbox, "job", 2, false, &[READ, EDIT]);
    trial(&sandbox, "job", 3, false, &[READ]);
    trial(&sandbox, "job", 4, false, &[TEST]);
    sandbox.write("job/toy__app-5__x/result.json", trial_result("toy__app-5", "job", Some(0.0)));
    let table =
        |kind: &str, keys| values(&run(&sandbox, &format!("table {kind} job")).rows()[0], keys);
    assert_eq!(table("success", "success verdicts success_logged logs"), "0.2 5 0.25 4");
    let endings = "no_edit stalled_at_localization edited_unresolved no_edit_runs";
    assert_eq!(table("endings", endings), "0.5 0.25 0.25 4");
    assert_eq!(table("actions", "median_turns mean_tool_calls re_patches"), "1.5 2.0 0.5");
    assert_eq!(table("phases", "localize fix verify"), "0.75 1.0 0.25");
    assert_eq!(table("results", "cost cost_runs"), " 0", "a cost that is not known is not 0");
    run(&sandbox, "table failure-stages job").exits(2).says("--tasks FILE");
}

#[test]
fn the_value_of_context_management_weighs_the_tiers_equally() {
    let sandbox = outcomes("config,tier", &[("a,T0", "1000"), ("b,T1", "1111"), ("c,T4", "1100")]);
    let value = &run(&sandbox, "table context-value outcomes.csv").rows()[0];
    assert_eq!(values(value, "tiers unmanaged managed value"), "T1 T4 0.25 0.75 0.5");
}

#[test]
fn failure_stages_share_out_the_unresolved_runs() {
    let rows = on_example("table failure-stages").exits(0).rows();
    assert_eq!(rows.len(), 22);
    for row in rows.iter().filter(|row| row["file_runs"] != "0") {
        let numbers =
            |keys| values(row, keys).split(' ').map(|x| x.parse::<f64>().unwrap()).sum::<f64>();
        assert!((numbers("file line patch verify") - 1.0).abs() < 1e-12);
        assert_eq!(numbers("file_runs no_stage"), numbers("unresolved"));
    }
}

#[test]
fn the_example_gives_the_tables_of_a_factorial_study() {
    let text = |kind: &str| on_example(&format!("table {kind} --format markdown")).exits(0).stdout;
    let results = text("results");
    assert_has(&results, "| Budget | Tier | Planning | Tools | Toy Small: Success (%) |");
    assert_has(&results, "220 runs of 22 configurations");
    assert_has(
        &text("endings-paired"),
        "| Model | No edit (%): planning on | No edit (%): planning off |",
    );
    assert_has(&text("changes"), "Percentage changes: Planning off against on");
    assert_has(&Sandbox::new().run(&["table"]).exits(0).stdout, "failure-stages");
}
