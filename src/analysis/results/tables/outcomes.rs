//! Tables of success, cost and how runs ended.

use super::pivot::capitalized;
use super::{Made, Metric, PerConfig, Unsupported};
use crate::analysis::results::{Attempt, Results, Stat, Summary};
use crate::run::StopReason;
use crate::stats::inference::{self, mean};
use crate::study::MODEL;
use crate::table::Style;
use crate::text::count;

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
    let mut notes = vec!["Success is the mean over tasks, and cost the mean over runs.".into()];
    let shown = results.shown();
    let priced = shown.iter().flat_map(|s| s.measured()).filter(|run| run.info.priced).count();
    notes.extend((priced > 0).then(|| {
        format!(
            "The cost of {} is not logged, and comes from tokens and a table of prices.",
            count(priced, "run")
        )
    }));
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
        let is_other = |run: &&Attempt| !run.is_infrastructure_failure();
        summary.attempts.iter().filter(is_other).count()
            - summary.measured().filter(is_other).count()
    };
    let all = |summary: &Summary| summary.config.runs.len() + summary.config.unlogged.len();
    let mut metrics = vec![Metric::count("runs", "Runs", all)];
    metrics.extend(StopReason::ALL.map(ended));
    metrics.push(Metric::count("no_log", "No log", no_log).unless_zero());
    let notes = vec![
        "How a run ended is independent of its verdict, and unknown where its log does not say."
            .into(),
    ];
    let table = PerConfig { title: "How runs ended", metrics, notes, ..PerConfig::default() };
    table.make(results).ok_or_else(Unsupported::no_logs)
}
