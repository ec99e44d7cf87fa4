//! Tables of success, cost and how runs ended.

use super::numbers::Scale;
use super::pivot::{capitalized, stub, titled};
use super::{Made, Metric, PerConfig, Unsupported};
use crate::analysis::results::{Attempt, Comparison, Results, Stat, Summary, design};
use crate::row;
use crate::run::StopReason;
use crate::stats::inference::{self, mean};
use crate::study::{Factors, MODEL};
use crate::table::{Cell, Column, Style, Table, TableSet};

pub(super) fn success_rate() -> Metric<'static> {
    Metric::rate("success", "Success", |summary| summary.success())
}

fn marked(mut metric: Metric) -> Metric {
    metric.marked = true;
    metric
}

pub fn results(results: &Results) -> Made {
    let metrics = vec![
        marked(success_rate()),
        Metric::stat("f2pf", "F2PF", Style::Decimals(3), |s| s.mean(|run| run.f2pf())),
        Metric::stat("cost", "Cost", Style::Dollars, |summary| summary.mean_cost()),
    ];
    let notes = vec!["Success is the mean over tasks, and cost the mean over runs.".into()];
    let table = PerConfig {
        title: "Success rate and cost",
        metrics,
        across: vec![MODEL],
        notes,
        ..PerConfig::default()
    };
    table.make(results).ok_or_else(Unsupported::no_verdicts)
}

pub fn success(results: &Results) -> Made {
    let is_partly_logged = |s: &Summary| (1..s.attempts.len()).contains(&s.runs().count());
    let partly_logged = results.shown().into_iter().any(is_partly_logged);
    let mut metrics = vec![
        Metric::count("tasks", "Tasks", |s| s.success().map_or(0, |rate| rate.tasks)),
        Metric::count("verdicts", "Verdicts", |s| s.success().map_or(0, |rate| rate.runs)),
        Metric::count("resolved", "Resolved", |s| s.success().map_or(0, |rate| rate.count)),
        marked(success_rate().with_interval()),
        Metric::count("logs", "Logs", |s| s.runs().count()),
        Metric::rate("success_logged", "Success of logged runs", |s| s.success_logged())
            .with_interval(),
        Metric::count("no_verdict", "No verdict", |s| {
            s.attempts.iter().filter(|run| run.resolved().is_none()).count()
        })
        .unless_zero(),
        Metric::count("infrastructure", "Infrastructure", |s| s.infrastructure).unless_zero(),
    ];
    metrics[4..6].iter_mut().for_each(|logged| logged.hidden = !partly_logged);
    let notes = vec!["Brackets hold 95% intervals, with the task as the unit.".into()];
    let table = PerConfig { title: "Success rates", metrics, notes, ..PerConfig::default() };
    table.make(results).ok_or_else(Unsupported::no_verdicts)
}

/// Each task's attempts that have a verdict, and its successes.
fn tallies(summary: &Summary) -> Vec<(usize, usize)> {
    let tasks = summary.attempts.chunk_by(|a, b| a.info.task == b.info.task);
    let tallies = tasks.map(|runs| {
        let verdicts = runs.iter().filter_map(|run| run.resolved());
        (verdicts.clone().count(), verdicts.filter(|&resolved| resolved).count())
    });
    tallies.filter(|&(attempts, _)| attempts > 0).collect()
}

pub fn pass_at_k(results: &Results) -> Made {
    let most = results.shown().into_iter().flat_map(tallies).map(|(attempts, _)| attempts).max();
    let most = most.ok_or_else(Unsupported::no_verdicts)?;
    if most == 1 {
        let remedy = "Give repeated attempts, as several folders of one configuration.";
        return Err(Unsupported::new("no task was attempted twice", remedy));
    }
    let mut metrics = vec![Metric::count("tasks", "Tasks", |summary| tallies(summary).len())];
    for k in (1..=most).filter(|&k| k <= 5 || k == 10 || k == most || k.is_power_of_two()) {
        let chances = move |summary: &Summary| {
            let tallies = tallies(summary).into_iter();
            tallies
                .filter_map(|(n, c)| Some((inference::pass_at_k(n, c, k)?, n)))
                .unzip::<_, _, Vec<_>, Vec<_>>()
        };
        let rate = move |summary: &Summary| {
            let (chances, attempts) = chances(summary);
            Some(Stat { value: mean(&chances)?, runs: attempts.iter().sum() })
        };
        let key = format!("pass_at_{k}");
        metrics.push(Metric::stat(&key, &format!("pass@{k}"), Style::Percent, rate));
        let mut tasks =
            Metric::count(&format!("{key}_tasks"), "Of tasks", move |s| chances(s).0.len());
        let shown = results.shown();
        tasks.hidden = shown.iter().all(|s| [0, tallies(s).len()].contains(&chances(s).0.len()));
        metrics.push(tasks);
    }
    let notes =
        vec!["pass@k is over the tasks that have at least k attempts with a verdict.".into()];
    let table = PerConfig {
        title: "Tasks solved within k attempts",
        metrics,
        notes,
        ..PerConfig::default()
    };
    table.make(results).ok_or_else(Unsupported::no_verdicts)
}

pub fn stop_reasons(results: &Results) -> Made {
    let ended = |reason: StopReason| {
        let count = move |summary: &Summary| match reason {
            // These are shown even where they are left out of all else.
            StopReason::Infrastructure => summary.infrastructure,
            _ => summary.measured().filter(|run| run.info.outcome.stop == reason).count(),
        };
        let metric = Metric::count(reason.key(), &capitalized(reason.key()), count);
        if reason == StopReason::Infrastructure { metric } else { metric.unless_zero() }
    };
    let no_log = |summary: &Summary| {
        let is_other = |run: &&Attempt| run.info.outcome.stop != StopReason::Infrastructure;
        summary.attempts.iter().filter(is_other).count()
            - summary.measured().filter(is_other).count()
    };
    let all = |summary: &Summary| summary.config.runs.len() + summary.config.unlogged.len();
    let mut metrics = vec![Metric::count("runs", "Runs", all)];
    metrics.extend(StopReason::ALL.map(ended));
    metrics.push(Metric::count("no_log", "No log", no_log).unless_zero());
    let notes = vec!["How a run ended is independent of its verdict.".into()];
    let table = PerConfig { title: "How runs ended", metrics, notes, ..PerConfig::default() };
    table.make(results).ok_or_else(Unsupported::no_logs)
}

/// The mean success rate of the managed tiers, less that of the tier that they are compared with.
pub fn context_value(results: &Results) -> Made {
    const TITLE: &str = "The value of context management";
    let figures =
        [("unmanaged", "Unmanaged (%)"), ("managed", "Managed (%)"), ("value", "Value (points)")];
    let keys = ["benchmark", "baseline", "tiers"].map(|key| Column::new(key, Style::Text));
    let mut data = Table::new(
        TITLE,
        keys.into_iter().chain(figures.map(|(key, _)| Column::new(key, Style::Percent))),
    );
    let mut shown = Vec::new();
    for mut family in results.families().into_iter().filter(|family| family[0].factor == "tier") {
        family.sort_by(|a, b| {
            design::order(results.study, a.baseline, b.baseline)
                .then(a.baseline.name().cmp(b.baseline.name()))
        });
        let (mut baselines, mut rows) = (Vec::new(), Vec::new());
        for tiers in family.chunk_by(|a, b| a.baseline.name() == b.baseline.name()) {
            let rate = |each: &Comparison| Some(each.config.success()?.value);
            let rates: Vec<f64> = tiers.iter().filter_map(rate).collect();
            let Some((own, managed)) = tiers[0].baseline.success().zip(mean(&rates)) else {
                continue;
            };
            let names = tiers
                .iter()
                .filter(|each| rate(each).is_some())
                .filter_map(|each| each.config.level("tier"));
            let names = names.collect::<Vec<_>>().join(" ");
            let (baseline, value, percent) =
                (tiers[0].baseline, managed - own.value, Scale::PERCENT);
            let place = (baseline.benchmark.clone(), baseline.name().to_owned());
            data.rows.push(row![place.0, place.1, names.clone(), own.value, managed, value]);
            rows.push([
                names,
                percent.size(own.value),
                percent.size(managed),
                percent.signed(value),
            ]);
            baselines.push(baseline);
        }
        let (factors, levels) = super::comparisons::row_names(results, &baselines);
        let mut table = stub(&factors, &levels);
        table.layout.title = titled(TITLE, &results.benchmark_title(&family[0].config.benchmark));
        table.layout.columns.push(Column::new("Managed tiers", Style::Text));
        table.layout.columns.extend(figures.map(|(_, title)| Column::new(title, Style::Percent)));
        table.rows.iter_mut().zip(rows).for_each(|(row, cells)| row.extend(cells.map(Cell::from)));
        let runs =
            family.iter().map(|each| each.config).chain(baselines).filter_map(|s| s.success());
        let runs = crate::text::count(runs.map(|rate| rate.runs).sum(), "run");
        table
            .layout
            .notes
            .push(format!("{runs}. The managed tiers' success rates have equal weight."));
        shown.push(table);
    }
    if data.rows.is_empty() {
        let remedy = "Name a factor `tier`, with T0 as its baseline, in --factors or a study file.";
        return Err(Unsupported::new("no tiers of context management are compared", remedy));
    }
    Ok(TableSet { data, shown })
}
