//! The study as a whole: the survival grid, the table of configurations and the comparisons.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Query;
use super::list::List;
use crate::analysis::Record;
use crate::analysis::profile::{Bands, Horizon, Survival};
use crate::analysis::results::{Comparison, Group, Results, Summary};
use crate::label::Taxonomy;

pub fn taxonomy(taxonomy: &Taxonomy) -> Value {
    let categories = taxonomy.categories.iter().map(|category| {
        let (symbol, name, definition) = (&category.symbol, &category.name, &category.definition);
        json!({"symbol": symbol, "name": name, "colour": category.colour.to_string(), "definition": definition})
    });
    let bands = Bands::of(taxonomy);
    let bands = bands
        .all()
        .iter()
        .map(|band| json!({"name": band.name, "colour": band.colour.to_string()}));
    json!({
        "name": taxonomy.name,
        "unit": taxonomy.unit.noun(),
        "question": taxonomy.question,
        "rules": taxonomy.rules,
        "categories": categories.collect::<Value>(),
        "bands": bands.collect::<Value>(),
    })
}

pub fn study(results: &Results) -> Value {
    let ledger = &results.dataset.ledger;
    json!({
        "mode": "browse",
        "title": results.study.title,
        "groups": results.groups().iter().map(|found| group(results, found)).collect::<Value>(),
        "stages": taxonomy(&results.dataset.stage_taxonomy),
        "failures": ledger.failures.len(),
    })
}

fn group(results: &Results, group: &Group) -> Value {
    let horizon = Horizon::of(group.configs.iter().map(|summary| summary.config.runs.as_slice()));
    let grid = results.grid(&group.configs);
    let names = |row: &Vec<Option<&Summary>>| {
        row.iter().map(|cell| cell.map(Summary::name)).collect::<Value>()
    };
    let stages = results.dataset.stage_taxonomy.categories.len();
    json!({
        "title": results.benchmark_title(group.benchmark),
        "taxonomy": group.configs.first().map(|summary| taxonomy(summary.taxonomy())),
        "steps": horizon.steps,
        "beyond": horizon.beyond,
        "grid": grid.cells.iter().map(names).collect::<Value>(),
        "configs": group.configs.iter().map(|summary| config(summary, horizon.steps, stages)).collect::<Value>(),
    })
}

fn config(summary: &Summary, steps: usize, stages: usize) -> Value {
    let runs = &summary.config.runs;
    let survival = Survival::of(runs, &Bands::of(summary.taxonomy()));
    let count = |is: &dyn Fn(&Record) -> bool| runs.iter().filter(|run| is(run)).count();
    let at_stage = |stage| {
        count(&|run| matches!(&run.stage, Some(Ok(label)) if usize::from(label.category) == stage))
    };
    json!({
        "name": summary.name(),
        "runs": runs.len(),
        "resolved": count(&|run| run.info.outcome.resolved() == Some(true)),
        "unresolved": count(&|run| run.info.outcome.resolved() == Some(false)),
        "stalled": count(&|run| run.measures.stalls.any()),
        "stages": (0..stages).map(at_stage).collect::<Value>(),
        "success": summary.success().map(|rate| rate.value),
        "cost": summary.mean_cost().map(|mean| mean.value),
        "median": survival.median_length,
        "counts": survival.counts[..steps.min(survival.counts.len())],
        "labellers": summary.labellers(),
    })
}

pub fn comparisons(results: &Results) -> Value {
    let row = |comparison: &Comparison| {
        let tested = comparison.success()?;
        Some(json!({
            "config": comparison.config.name(),
            "baseline": comparison.baseline.name(),
            "pairs": tested.paired.pairs,
            "wins": tested.paired.ahead,
            "losses": tested.paired.behind,
            "q": tested.q,
            "significant": tested.is_significant(),
        }))
    };
    results.comparisons().iter().filter_map(row).collect()
}

/// The tasks on which two configurations differ, each with a run from either side that shows it.
pub fn flips(results: &Results, list: &List, query: &Query) -> Result<Value> {
    let names = (query.required("config")?, query.required("baseline")?);
    let comparisons = results.comparisons();
    let comparison =
        comparisons.iter().find(|found| (found.config.name(), found.baseline.name()) == names);
    let comparison =
        comparison.context("these two are not compared: start trajlab view with --baseline")?;
    let example = |side: &Summary, task: &str, resolved| {
        let fits =
            |run: &&Record| run.info.task == task && run.info.outcome.resolved() == Some(resolved);
        side.runs().find(fits).map(|run| list.describe(side.config, run))
    };
    let verdicts = comparison.verdicts();
    let flipped =
        verdicts.tasks.iter().zip(&verdicts.values).filter(|(_, (own, other))| own != other);
    let row = |(task, &(own, other)): (&&str, &(f64, f64))| {
        let runs = [
            example(comparison.config, task, own > other),
            example(comparison.baseline, task, own < other),
        ];
        json!({"task": task, "won": own > other, "shares": [own, other], "runs": runs})
    };
    Ok(flipped.map(row).collect())
}
