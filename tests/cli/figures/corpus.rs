//! Reports on real runs.

use super::layout::assert_legible;
use crate::support::{Sandbox, csv_rows, in_corpus};

/// Reports on part of the corpus, checks its figures, and returns the page.
fn report(args: &[&str]) -> String {
    let sandbox = Sandbox::new();
    let out = sandbox.path("out").display().to_string();
    in_corpus(&[&["report", "-o", &out, "--figures", "svg"], args].concat()).exits(0);
    assert_legible(&sandbox, "out/figures");

    let runs = csv_rows(&sandbox.read("out/figures/ribbon.csv"));
    let steps = csv_rows(&sandbox.read("out/figures/survival.csv"));
    assert!(steps.len() > 200);
    for row in steps {
        let number = |text: &String| text.parse::<f64>().unwrap();
        let step = number(row.get("turn").or(row.get("action")).unwrap());
        let own = || runs.iter().filter(|run| run["config"] == row["config"]);
        let going = own().filter(|run| number(&run["length"]) >= step).count() as f64;
        let bands = row.iter().filter(|(key, _)| key.starts_with("share_"));
        let stacked: f64 = bands.map(|(_, share)| number(share)).sum();
        assert!((stacked - going / own().count() as f64).abs() < 1e-9, "{row:?}");
    }
    sandbox.read("out/index.html")
}

#[test]
#[ignore = "needs the corpus"]
fn swe_bench_runs_with_their_tasks() {
    let tasks = "swe/swebench-tasks/data/SWE-bench_Verified/test.parquet";
    let page = report(&["swe/cam-study/run_results", "--tasks", tasks]);
    assert!(page.contains("12 configurations · 50 tasks · 599 logs · 8,510 turns"));
    assert!(page.contains("tables/failure-stages.csv") && page.contains("Line localization"));
}

#[test]
#[ignore = "needs the corpus"]
fn terminal_bench_runs() {
    let page = report(&["terminal/tmax"]);
    assert!(page.contains("4 configurations · 53 tasks · 733 logs") && page.contains("25,032"));
}
