//! The table of failure stages.

use std::collections::BTreeSet;

use super::{Made, Metric, PerConfig, Unsupported};
use crate::analysis::results::{Results, Summary};
use crate::label::failure::NoStage;

pub fn failure_stages(results: &Results) -> Made {
    let taxonomy = &results.dataset.stage_taxonomy;
    let unresolved = |s: &Summary| s.measured().filter(|run| run.resolved() == Some(false)).count();
    let staged = |s: &Summary| s.measured().filter_map(|run| run.stage()).count();
    let mut metrics = vec![
        Metric::count("unresolved", "Unresolved", unresolved),
        Metric::count("no_stage", "No stage", move |s| unresolved(s) - staged(s)).unless_zero(),
    ];
    for (category, index) in taxonomy.categories.iter().zip(0_u8..=u8::MAX) {
        let share = move |s: &Summary| s.share(|run| Some(run.stage()?.category == index));
        metrics.push(Metric::rate(&category.symbol, &category.name, share));
    }
    let shown = results.shown();
    let runs = || shown.iter().flat_map(|summary| summary.measured());
    let by: BTreeSet<&str> = runs().filter_map(|run| Some(run.stage()?.labeller())).collect();
    let notes = vec![
        format!("Labels: {}, by {}.", taxonomy.name, Vec::from_iter(by).join(", ")),
        "Shares are of the unresolved, logged runs that have a stage, and sum to 100.".into(),
    ];
    let table = PerConfig { title: "Failure stages", metrics, notes, ..PerConfig::default() };
    table.make(results).ok_or_else(|| {
        let lacks = |why| {
            runs()
                .any(|run| matches!(run.record.map(|r| &r.stage), Some(Some(Err(e))) if *e == why))
        };
        if runs().all(|run| run.record.is_none()) {
            Unsupported::no_logs()
        } else if runs().all(|run| run.resolved().is_none()) {
            Unsupported::no_verdicts()
        } else if runs().all(|run| run.resolved() != Some(false)) {
            Unsupported::new("no logged run is unresolved", "Only unresolved runs have a stage.")
        } else if lacks(NoStage::ChangesUnknown) {
            let remedy = "Give the agents' patches with --patches FILE.";
            Unsupported::new("the logs do not show what the unresolved runs changed", remedy)
        } else if lacks(NoStage::Unlabelled) {
            let remedy = "Leave out --labels and --judge to use the built-in labeller.";
            Unsupported::new("no unresolved run was given a stage", remedy)
        } else {
            let remedy = "Give the tasks and their gold patches with --tasks FILE.";
            Unsupported::new("no unresolved run has a gold patch", remedy)
        }
    })
}
