use super::*;

/// Two tasks under each of these folders, resolved where the folder's name has `T4`.
fn runs_in(jobs: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (job, task) in jobs.iter().flat_map(|job| [(job, 1), (job, 2)]) {
        let (task, reward) = (format!("toy__app-{task}"), Some(job.contains("T4").into()));
        sandbox.write(&format!("{job}/{task}__x/result.json"), trial_result(&task, "m", reward));
        sandbox.write(&format!("{job}/{task}__x/agent/trajectory.json"), shell_log(&[READ]));
    }
    sandbox
}

#[test]
fn factors_come_from_paths_and_budgets_sort_as_numbers() {
    let sandbox = runs_in(&["r/128k/T0", "r/128k/T4", "r/32k/T0", "r/32k/T4", "r/1M/T4"]);
    let table = |options: &str| {
        run(&sandbox, &format!("table results r --factors {{budget}}/{{tier}}{options}"))
    };
    assert_eq!(table("").column("config"), ["32k/T0", "32k/T4", "128k/T0", "128k/T4", "1M/T4"]);
    assert_eq!(table(" --where tier!=T0,budget=32768,1M").column("budget"), ["32k", "1M"]);
    let grid = table(" --rows tier --columns budget --format markdown").stdout;
    assert_has(&grid, "| Tier | 32k: Success (%) | 128k: Success (%) | 1M: Success (%) |");
    assert_has(&grid, "| T0 | 0.0 | 0.0 |  |");
}

#[test]
fn a_study_file_names_joins_orders_and_compares() {
    let sandbox = runs_in(&["r/old", "r/T4-monday", "r/T4-tuesday"]);
    let study = r#"
        defaults = { planning = false }
        names.planning = { true = "with a plan" }
        config = [
            { name = "Zed, planned", paths = ["../r/T4-monday", "../r/T4-tuesday"], factors.planning = true },
            { name = "As it was", paths = "../r/old" },
        ]
        family = [
            { name = "Planning", baseline.planning = false },
            { name = "Tiers", baseline.tier = "T0" },
        ]
    "#;
    sandbox.write("paper/study.toml", study);
    let success = run(&sandbox, "table success r --study paper/study.toml").exits(0).rows();
    let success: Vec<_> = success.iter().map(|r| values(r, "config planning verdicts")).collect();
    assert_eq!(success, ["Zed, planned with a plan 4", "As it was false 2"]);
    let compared = run(&sandbox, "compare r --study paper/study.toml --where planning=true");
    assert_eq!(values(&compared.rows()[0], "baseline family pairs"), "As it was Planning 2");
    compared.says("The family \"Tiers\" is left out");
}

#[test]
fn a_faulty_study_file_is_refused_with_the_place_of_the_fault() {
    let sandbox = runs_in(&["r/a"]);
    let with =
        |study| run(sandbox.write("s.toml", study), "table results r --study s.toml").exits(2);
    with("title = 'x'\nfamilly = []").says("s.toml").says("line 2");
    with("[[config]]\npaths = ['r/b']").says("[[config]] number 1: r/b");
    with("config = [{ paths = 'r/a' }, { paths = './r/a/' }]").says("is in two configurations");
    with("factors = '{model'").says("has a { with no }");
}
