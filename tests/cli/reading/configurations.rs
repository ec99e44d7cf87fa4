//! Configurations, their names, and the ids of runs.

use std::fs;

use serde_json::json;

use crate::support::{Sandbox, trial_result};

#[test]
fn names_are_the_parts_of_the_path_that_differ() {
    let sandbox = Sandbox::new();
    for job in ["all/big/128k/2026-01-02__10-00-00/trajs", "all/big/32k/2026-01-03__10-00-00/trajs"]
    {
        sandbox.swe_run(job, "a__a-1", "x");
    }
    assert_eq!(sandbox.run(&["runs", "all"]).exits(0).column("config"), ["32k", "128k"]);
    sandbox.swe_run("all/small/32k/trajs", "a__a-1", "x");
    assert_eq!(
        sandbox.run(&["runs", "all"]).column("config"),
        ["big/32k", "big/128k", "small/32k"]
    );
    assert_eq!(sandbox.run(&["runs", "all/big/32k"]).column("config"), ["32k"]);
}

#[test]
fn sibling_jobs_with_one_setup_are_attempts() {
    let sandbox = Sandbox::new();
    sandbox.trial("jobs/2026-01-01__10-00-00/a__1", "a", "small", Some(1.0));
    sandbox.trial("jobs/2026-01-02__10-00-00/a__2", "owner/a", "small", Some(0.0));
    sandbox.trial("jobs/2026-01-03__10-00-00/a__3", "a", "large", Some(0.5));
    let found =
        sandbox.run(&["runs", "jobs"]).exits(0).lines(&["config", "task", "attempt", "resolved"]);
    assert_eq!(found, ["large a 1 false", "small a 1 true", "small a 2 false"]);
}

#[test]
fn a_job_that_mixes_models_or_arguments_is_split() {
    let sandbox = Sandbox::new();
    sandbox.trial("job/a__1", "a", "small", None).trial("job/a__2", "a", "large", None);
    assert_eq!(sandbox.run(&["runs", "job"]).exits(0).column("config"), ["large", "small"]);
    for (trial, effort, address) in
        [("a__1", "low", "http://a"), ("b__1", "low", "http://b"), ("a__2", "high", "")]
    {
        let mut result = trial_result(&trial[..1], "small", None);
        result["config"] = json!({"agent": {"kwargs": {"effort": effort, "api_base": address}}});
        sandbox.write(&format!("sweep/{trial}/result.json"), result);
    }
    assert_eq!(
        sandbox.run(&["runs", "sweep"]).column("config"),
        ["effort=high", "effort=low", "effort=low"]
    );
}

#[test]
fn ids_are_unique_and_outlast_a_move() {
    let sandbox = Sandbox::new();
    for (job, line) in [("old/a/trajs", "x"), ("old/b/trajs", "x"), ("old/c/trajs", "y")] {
        sandbox.swe_run(job, "a__a-1", line);
    }
    let ids = sandbox.run(&["runs", "old"]).exits(0).column("run");
    assert!(ids[0] != ids[1] && ids[1] != ids[2] && ids[0] != ids[2]);
    fs::rename(sandbox.path("old"), sandbox.path("new")).unwrap();
    assert_eq!(sandbox.run(&["runs", "new"]).column("run"), ids);
    assert_eq!(
        sandbox.run(&["runs", "new/c/trajs/a__a-1/a__a-1.traj.json"]).column("run"),
        ids[2..]
    );
}

/// Label files are joined on these ids, so a release that changes one cuts users off from theirs.
#[test]
fn an_id_is_the_same_in_every_release() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "job/sort.json",
        r#"[{"role":"user","content":"Sort."},{"role":"assistant","content":"Done."}]"#,
    );
    assert_eq!(
        sandbox.run(&["runs", "job"]).exits(0).lines(&["run", "task"]),
        ["r519d063f09206f sort"]
    );
}
