//! Repeatability, by configuration and by task.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Repeatability;
use crate::analysis::results::tables::{Made, Metric, PerConfig, Unsupported};
use crate::analysis::results::{Attempt, Results, Stat, Summary};
use crate::row;
use crate::stats::inference::{mean, median};
use crate::table::{Column, Style, Table, TableSet};
use crate::text::count;

/// A task that has two or more attempts to compare.
struct Task<'a> {
    name: &'a str,
    scores: Repeatability,
    /// The share of its verdicts that are resolved.
    success: Option<f64>,
}

struct Score {
    key: &'static str,
    title: &'static str,
    style: Style,
    of: fn(&Task) -> Option<f64>,
}

const fn score(
    key: &'static str,
    title: &'static str,
    style: Style,
    of: fn(&Task) -> Option<f64>,
) -> Score {
    Score { key, title, style, of }
}

const UNIT: Style = Style::Decimals(3);
/// The style of turn numbers. Tasks are pooled by the median of these, and the mean of the rest.
const TURN: Style = Style::Decimals(1);

#[rustfmt::skip]
const SCORES: [Score; 9] = [
    score("determinism_index", "Index", UNIT, |task| task.scores.index()),
    score("plan_stability", "Plan", UNIT, |task| task.scores.plan),
    score("tool_path_consistency", "Tools", UNIT, |task| task.scores.tool_path),
    score("state_transition_stability", "States", UNIT, |task| task.scores.states),
    score("output_consistency", "Output", UNIT, |task| task.scores.output),
    score("reproducibility_rate", "Reproduced", Style::Percent, |task| Some(task.scores.reproducibility)),
    score("task_success_rate", "Success", Style::Percent, |task| task.success),
    score("tools_diverge_turn", "Tools part at", TURN, |task| task.scores.tools_part_at.map(f64::from)),
    score("calls_diverge_turn", "Calls part at", TURN, |task| task.scores.calls_part_at.map(f64::from)),
];

const NOTE: &str = "The Determinism Index is the mean of those of its four parts that have data: \
    how alike two attempts are in their plan, tools, states (labels) and output. Reproduced is the \
    share of attempts that have the most common trace, and so at least one in their number. \
    Attempts part at the first turn where they differ.";

pub fn by_config(results: &Results) -> Made {
    let tasks: FxHashMap<&str, Vec<Task>> = scored(results)?.into_iter().collect();
    let tasks = &tasks;
    let mut metrics = vec![Metric::count("tasks", "Tasks", |summary| tasks[summary.name()].len())];
    for Score { key, title, style, of } in SCORES {
        metrics.push(Metric::stat(key, title, style, move |summary| {
            let known = tasks[summary.name()].iter().filter_map(|task| Some((task, of(task)?)));
            let (tasks, mut values): (Vec<&Task>, Vec<f64>) = known.unzip();
            let value = if style == TURN { median(&mut values) } else { mean(&values) }?;
            Some(Stat { value, runs: tasks.iter().map(|task| task.scores.attempts).sum() })
        }));
    }
    let pooling = "Means over the tasks with two or more attempts, and for turns the median.";
    let notes = vec![pooling.to_owned(), NOTE.to_owned()];
    let table = PerConfig { title: "Repeatability", metrics, notes, ..PerConfig::default() };
    PerConfig { labelled: true, ..table }.make(results).ok_or_else(no_repeats)
}

pub fn by_task(results: &Results) -> Made {
    let names = [
        ("config", "Configuration", Style::Text),
        ("task", "Task", Style::Text),
        ("attempts", "Attempts", Style::Count),
    ];
    let scores = SCORES.map(|Score { key, title, style, .. }| {
        Column::new(key, if style == TURN { Style::Count } else { style }).titled(title)
    });
    let columns = names
        .map(|(key, title, style)| Column::new(key, style).titled(title))
        .into_iter()
        .chain(scores);
    let mut data = Table::new("Repeatability by task", columns);
    let mut runs = 0;
    for (config, tasks) in scored(results)? {
        for task in tasks {
            let mut row = row![config.to_owned(), task.name.to_owned(), task.scores.attempts];
            row.extend(SCORES.iter().map(|score| match (score.of)(&task) {
                Some(turn) if score.style == TURN => (turn as u32).into(),
                value => value.into(),
            }));
            data.rows.push(row);
            runs += task.scores.attempts;
        }
    }
    data.layout.notes = vec![format!("{}.", count(runs, "run")), NOTE.to_owned()];
    Ok(TableSet { shown: vec![data.clone()], data })
}

/// Each configuration's name and tasks.
fn scored<'r>(results: &'r Results) -> Result<Vec<(&'r str, Vec<Task<'r>>)>, Unsupported> {
    let tasks = |summary: &'r Summary<'r>| {
        let by_task = summary.attempts.chunk_by(|a, b| a.info.task == b.info.task);
        (summary.name(), by_task.filter_map(task).collect::<Vec<_>>())
    };
    let all: Vec<_> = results.shown().into_par_iter().map(tasks).collect();
    if all.iter().all(|(_, tasks)| tasks.is_empty()) { Err(no_repeats()) } else { Ok(all) }
}

/// A run that ended before its first turn has no trace to compare, but its verdict counts.
fn task<'a>(attempts: &[Attempt<'a>]) -> Option<Task<'a>> {
    let logged = attempts.iter().filter_map(|run| run.record).filter(|run| run.measures.turns > 0);
    let traces: Vec<_> = logged.map(|run| (&run.measures.signature, &run.units[..])).collect();
    let verdicts: Vec<f64> = attempts.iter().filter_map(Attempt::resolved).map(f64::from).collect();
    let name = &attempts[0].info.task;
    Some(Task { name, scores: Repeatability::of(&traces)?, success: mean(&verdicts) })
}

fn no_repeats() -> Unsupported {
    let remedy = "Give the logs of several attempts at each task under one configuration.";
    Unsupported::new("no task has two attempts with a log", remedy)
}
