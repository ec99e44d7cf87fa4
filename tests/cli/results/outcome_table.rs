use super::*;

fn on(table: &str, line: &str) -> Finished {
    run(Sandbox::new().write("o.csv", table), line)
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "config,task,resolved,f2pf,cost\na,1,1,1,0.5\na,2,0,0.25,\na,3,,,1.5\n";
    let typed = "Our results\n\nConfig;Task ID;Resolved;F2PF;Cost\n\
        a;1;TRUE;100%;$0,50\n;;;;\nA ;2;no;0,25;NA\na;3;NA;;1,5\n";
    let results = on(clean, "table results o.csv").exits(0);
    let keys = "success success_runs f2pf cost cost_runs";
    assert_eq!(values(&results.rows()[0], keys), "0.5 2 0.625 1.0 2");
    assert_eq!(on(typed, "table results o.csv").stdout, results.stdout);
}

#[test]
fn only_columns_that_describe_configurations_are_factors() {
    let mut table = "config,window,repository,seconds,seed,task,resolved\n".to_owned();
    for run in 0..24 {
        let (arm, window) = (["control", "new"][run % 2], ["128k", "32k"][run / 2 % 2]);
        let (seed, task) = (run / 4 % 2, run / 8);
        table += &format!("{arm},{window},repo{},{run},{seed},{task},{}\n", task / 2, run % 2);
    }
    let compared = on(&table, "compare o.csv --baseline control").exits(0);
    let rows: Vec<_> = compared.rows().iter().map(|r| values(r, "config baseline pairs")).collect();
    assert_eq!(rows, ["32k/new 32k/control 3", "128k/new 128k/control 3"]);
    assert_eq!(on(&table, "table results o.csv --factors {seed}/{window}").rows().len(), 8);
}

#[test]
fn a_bad_value_is_named_with_its_line() {
    let with =
        |row| on(&format!("config,task,resolved,f2pf,cost\n{row}\n"), "compare o.csv").exits(2);
    with("a,1,0.5,,").says("o.csv, line 2: resolved is \"0.5\"");
    with("a,1,1,28,").says("line 2: f2pf is \"28\"");
    with("a,1,1,,\"1,234\"").says("line 2: cost is \"1,234\"");
    with("a,,1,,").says("line 2: task is empty");
    on("config,task,score\na,1,1\n", "compare o.csv").exits(2).says("no column `resolved`");
}
