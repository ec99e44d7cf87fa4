//! Figures that others have worked out.

use serde_json::Value;
use trajlab::stats::inference::{benjamini_hochberg, mean, pass_at_k, sign_test, wilson};

use super::*;
use crate::support::{corpus, in_corpus, shared};

#[test]
#[ignore = "needs the shared oracle"]
fn statistics_match_the_oracle() {
    let oracle: Value =
        serde_json::from_slice(&std::fs::read(shared("oracle/stats.json")).unwrap()).unwrap();
    let cases = |section: &str| {
        oracle[section].as_array().unwrap().iter().map(|c| (&c["input"], &c["expected"]))
    };
    let whole = |value: &Value| value.as_u64().unwrap() as usize;
    let check =
        |actual: Option<f64>, expected: &Value, slack: f64| match (actual, expected.as_f64()) {
            (Some(a), Some(e)) => {
                assert!((a - e).abs() <= 1e-9 * e.abs() + slack, "{a} is not {e}")
            }
            (actual, expected) => assert_eq!(actual, expected),
        };
    for (input, expected) in cases("mcnemar_exact") {
        check(Some(sign_test(whole(&input["b"]), whole(&input["c"]))), &expected["p"], 0.0);
    }
    for (input, expected) in cases("benjamini_hochberg") {
        let p: Vec<f64> = serde_json::from_value(input["p"].clone()).unwrap();
        for (index, q) in benjamini_hochberg(&p).into_iter().enumerate() {
            check(Some(q), &expected["q"][index], 0.0);
        }
    }
    // Every interval that the program gives is at 95%.
    for (input, expected) in
        cases("wilson_interval").filter(|(input, _)| input["confidence"] == 0.95)
    {
        let n = whole(&input["n"]) as f64;
        let interval = (n > 0.0).then(|| wilson(whole(&input["successes"]) as f64 / n, n));
        check(interval.map(|interval| interval.low), &expected["low"], 1e-12);
        check(interval.map(|interval| interval.high), &expected["high"], 1e-12);
    }
    for (input, expected) in cases("pass_at_k") {
        let chance = |task: &Value| pass_at_k(whole(&task[0]), whole(&task[1]), whole(&input["k"]));
        let chances: Option<Vec<f64>> =
            input["tasks"].as_array().unwrap().iter().map(chance).collect();
        check(chances.and_then(|chances| mean(&chances)), &expected["mean"], 1e-12);
    }
}

#[test]
#[ignore = "needs the shared corpus"]
fn the_effort_ladder_and_the_repeated_trials() {
    let baseline = "mini-reasoning-minimal-res-api";
    let compared = in_corpus(&["compare", "swe/cam-study/run_results", "--baseline", baseline]);
    let against = |config| values(&row_of(&compared, config), "pairs only_config only_baseline p");
    assert_eq!(against("mini-reasoning-low-res-api"), "50 7 0 0.015625");
    assert_eq!(against("mini-reasoning-medium-res-api"), "50 11 0 0.0009765625");

    let compared = in_corpus(&["compare", "terminal/tmax", "--baseline", "Qwen3.5-9B"]);
    let trained = row_of(&compared, "tmax-9b");
    assert_eq!(values(&trained, "pairs only_config only_baseline test"), "53 14 4 sign_flip");
    assert_near(&trained, "config_success", 0.253, 5e-4);
    assert_near(&trained, "baseline_success", 0.200, 5e-4);
}

#[test]
#[ignore = "needs the shared corpus"]
fn a_published_table_comes_out_of_its_outcomes() {
    let wide = corpus().join("swe/yuj-outcomes/paper/results/task_outcomes.tsv");
    let mut table =
        "config,model,benchmark,context_tokens,repository,task,resolved,f2pf\n".to_owned();
    for row in csv::ReaderBuilder::new().delimiter(b'\t').from_path(wide).unwrap().deserialize() {
        let row: CsvRow = row.unwrap();
        for arm in ["control", "treatment"] {
            let keys = format!(
                "model benchmark context_tokens repository task_id {arm}_resolved {arm}_f2p_fraction"
            );
            let cells: Vec<&str> = keys.split(' ').map(|key| row[key].as_str()).collect();
            table += &format!("{arm},{}\n", cells.join(","));
        }
    }
    let sandbox = Sandbox::new();
    let compared = run(sandbox.write("yuj.csv", table), "compare yuj.csv --baseline control");
    assert_eq!(compared.rows().len(), 10);
    let verified = row_of(&compared, "Qwen3.6-35B-A3B/SWE-bench Verified/20480/treatment");
    assert_near(&verified, "baseline_success", 43.0 / 169.0, 1e-12);
    assert_near(&verified, "config_success", 72.0 / 169.0, 1e-12);
    assert_near(&verified, "baseline_f2pf", 0.280, 5e-4);
    assert_near(&verified, "config_f2pf", 0.491, 5e-4);
    let features = row_of(&compared, "Qwen3.6-35B-A3B/FeatureBench/262144/treatment");
    assert_near(&features, "f2pf_p", 0.00022, 5e-6);
}
