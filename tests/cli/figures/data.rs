//! The numbers behind each figure, worked out by hand.

use serde_json::json;

use super::{FIX, LOOK, job, run, two_jobs};
use crate::support::{Sandbox, csv_rows};

/// Some columns of a figure's data, in the rows that have `value` in the first column of the CSV.
fn plotted(sandbox: &Sandbox, args: &[&str], value: &str, columns: &[&str]) -> Vec<String> {
    sandbox.run(&[&["plot"], args, &["runs", "-o", &format!("{}.svg", args[0])]].concat()).exits(0);
    let text = sandbox.read(&format!("{}.csv", args[0]));
    let first = text.split(',').next().unwrap();
    let rows = csv_rows(&text).into_iter().filter(|row| row[first] == value);
    rows.map(|row| columns.iter().map(|key| &*row[*key]).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn survival_bands_are_shares_of_all_runs() {
    let columns = ["going", "share_localize", "share_fix", "share_verify", "median_length"];
    assert_eq!(
        plotted(&two_jobs(), &["survival"], "careful", &columns),
        ["1.0 0.75 0.25 0.0 2.5", "0.75 0.25 0.25 0.25 2.5", "0.5 0.0 0.25 0.25 2.5"]
    );
}

#[test]
fn units_with_no_label_get_a_band_of_their_own() {
    let sandbox = two_jobs();
    let labels = sandbox.run(&["label", "runs"]).exits(0).stdout;
    sandbox.write("labels.csv", labels.lines().take(2).collect::<Vec<_>>().join("\n"));
    let status =
        sandbox.run(&["plot", "survival", "runs", "--labels", "labels.csv", "-o", "f.svg"]).status;
    assert!(status < 2 && sandbox.read("f.svg").contains(">Unlabelled<"));
    let first = &csv_rows(&sandbox.read("f.csv"))[0];
    assert_eq!([&first["share_unlabelled"], &first["share_other"]], ["0.75", "0.0"]);
}

#[test]
fn one_very_long_run_is_cut_in_the_picture_and_whole_in_the_data() {
    let sandbox = two_jobs();
    job(&sandbox, "stuck", &[run(0, &[LOOK; 400], false, 9.0), run(1, &[FIX], true, 1.0)]);
    assert_eq!(plotted(&sandbox, &["survival"], "stuck", &["turn"]).len(), 400);
    let svg = sandbox.read("survival.svg");
    assert!(svg.contains("past the axis") && !svg.contains(">400<"));
}

#[test]
fn first_edits_are_shares_of_all_runs() {
    assert_eq!(
        plotted(&two_jobs(), &["first-edit"], "careful", &["share"]),
        ["0.25", "0.5", "0.75"]
    );
}

#[test]
fn transitions_count_the_end_of_a_run() {
    let mut cells = plotted(&two_jobs(), &["transitions"], "careful", &["from", "to", "share"]);
    cells.retain(|cell| cell.starts_with("Localize") && !cell.ends_with("0.0"));
    assert_eq!(cells, ["Localize Localize 0.25", "Localize Fix 0.5", "Localize End 0.25"]);
}

#[test]
fn ribbons_go_from_resolved_to_unresolved_and_from_short_to_long() {
    assert_eq!(
        plotted(&two_jobs(), &["ribbon"], "careful", &["labels"]),
        ["F V", "L F V", "L L F", "L"]
    );
}

#[test]
fn the_change_in_length_is_split_by_phase() {
    assert_eq!(
        plotted(
            &two_jobs(),
            &["length", "--baseline", "hasty"],
            "careful",
            &["phase", "difference"]
        ),
        ["Localize 1.0", "Fix -0.25", "Verify 0.5"]
    );
}

/// For each model, three tiers at two budgets. The number of tasks resolved, out of four, is the
/// tier's number plus one at the larger budget. T0's other runs overflow.
fn sweep(models: &[(&str, f64)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (model, cost) in models {
        for (budget, bonus) in [("128k", 1), ("32k", 0)] {
            for tier in 0..3 {
                let attempt = |task| {
                    let resolved = task < tier + bonus;
                    let mut log = run(task, &[LOOK], resolved, cost * (1 + bonus) as f64);
                    let full = tier == 0 && !resolved;
                    log["exit_status"] =
                        json!(if full { "ContextLengthExceededError" } else { "Submitted" });
                    log["steps"][1]["metrics"] = json!({"prompt_tokens": 16384});
                    log
                };
                job(&sandbox, &format!("{model}/{budget}/T{tier}"), &[0, 1, 2, 3].map(attempt));
            }
        }
    }
    sandbox
}

const FACTORS: &str = "--factors={model}/{budget}/{tier}";

#[test]
fn budgets_go_by_size_and_managed_tiers_are_averaged() {
    let sandbox = sweep(&[("a", 1.0), ("b", 3.0)]);
    let rows =
        plotted(&sandbox, &["budget", FACTORS], "a", &["tier", "budget", "success", "overflow"]);
    assert_eq!(rows[..2], ["T0 32k 0.0 1.0", "T0 128k 0.25 0.75"]);
    assert_eq!(rows[6..], ["managed mean 32k 0.375 ", "managed mean 128k 0.625 "]);
}

#[test]
fn a_capsule_spans_a_tiers_budgets() {
    let columns = ["tier", "success_lowest", "success_mean", "success_highest", "cost"];
    let rows = plotted(&sweep(&[("a", 1.0), ("b", 3.0)]), &["tiers", FACTORS], "b", &columns);
    assert_eq!(rows[2], "T2 0.5 0.625 0.75 4.5");
}

#[test]
fn context_means_leave_out_a_model_that_lacks_a_point() {
    let sandbox = sweep(&[("a", 1.0), ("b", 3.0), ("c", 50.0)]);
    std::fs::remove_dir_all(sandbox.path("runs/c/32k/T2")).unwrap();
    let means = |measure| {
        plotted(&sandbox, &["context", FACTORS], measure, &["budget", "mean", "settings"])
    };
    assert_eq!(means("cost")[..2], ["32k 2.0 2", "128k 4.0 2"]);
    assert_eq!(means("peak_share")[..2], ["32k 0.5 2", "128k 0.125 2"]);
}
