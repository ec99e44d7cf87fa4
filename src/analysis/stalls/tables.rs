//! Stalls, by configuration and by run.

use super::{Kind, PATTERN_AT, Portion, STOP_AT, STUCK_AT, Stalls};
use crate::analysis::Record;
use crate::analysis::results::tables::{Made, Metric, PerConfig, Unsupported};
use crate::analysis::results::{Results, Stat, Summary};
use crate::row;
use crate::study::prices::Prices;
use crate::table::{Column, Style, Table, TableSet};
use crate::text::count;

type Part = fn(&Stalls) -> &Portion;

const INSIDE: Part = |stalls| &stalls.inside;
const AFTER_STOP: Part = |stalls| &stalls.after_stop;

/// Of [`Kind::ALL`].
const TITLES: [&str; 3] = ["Stuck", "Same error", "Reread"];

const SHARED_OUT: &str = "Where a log has only a run's totals, they are shared among its turns by \
    the length of their text.";

fn definitions() -> String {
    format!(
        "A stuck streak is {STUCK_AT} identical calls in a row; the same error, {PATTERN_AT} calls \
         in a row that fail alike; a reread, the same text of a file read {PATTERN_AT} times with \
         no edit between."
    )
}

pub fn by_config(results: &Results) -> Made {
    let prices = &results.study.prices;
    let make = |title, metrics, note: String| {
        let notes = vec![note, format!("Turns, tokens and cost are totals. {SHARED_OUT}")];
        let table = PerConfig { title, metrics, notes, ..PerConfig::default() };
        table
            .make(results)
            .filter(|_| runs(results).next().is_some())
            .ok_or_else(Unsupported::no_logs)
    };
    let stop_note = format!(
        "Had each run been stopped at {STOP_AT} identical calls in a row that all failed. This \
         assumes that the agent would have acted the same until then."
    );
    let shown = [
        make("Stalls", stall_metrics(prices), definitions())?.shown,
        make("What stopping stuck runs would save", stop_metrics(prices), stop_note)?.shown,
    ];
    let all = stall_metrics(prices).into_iter().chain(stop_metrics(prices)).collect();
    Ok(TableSet { data: make("Stalls", all, definitions())?.data, shown: shown.concat() })
}

fn stall_metrics(prices: &Prices) -> Vec<Metric<'_>> {
    let mut metrics = vec![share("stalled", "Any stall", Stalls::any)];
    for (kind, title) in Kind::ALL.into_iter().zip(TITLES) {
        metrics.push(share(kind.key(), title, move |stalls| !stalls.actions(kind).is_empty()));
    }
    metrics.extend(spending("stall", "inside", INSIDE, prices));
    metrics
}

fn stop_metrics(prices: &Prices) -> Vec<Metric<'_>> {
    let runs = |key, title, is: fn(&Record) -> bool| {
        Metric::count(key, title, move |summary| summary.runs().filter(|run| is(run)).count())
    };
    let mut metrics = vec![
        runs("stopped", "Runs stopped", |run| run.measures.stalls.stop.is_some()),
        runs("resolved_cut_short", "Resolved runs cut short", |run| {
            is_cut_short(run) && run.info.outcome.resolved() == Some(true)
        }),
    ];
    metrics.extend(spending("saved", "saved", AFTER_STOP, prices));
    metrics
}

/// A stop at the run's very last call takes nothing from it.
fn is_cut_short(run: &Record) -> bool {
    let stalls = &run.measures.stalls;
    stalls.after_stop.turns > 0 || stalls.stop.is_some_and(|stop| stop < run.measures.tool_calls)
}

fn share<'m>(key: &str, title: &str, is: impl Fn(&Stalls) -> bool + Sync + 'm) -> Metric<'m> {
    Metric::rate(key, title, move |summary| summary.share(|run| Some(is(&run.measures()?.stalls))))
}

fn spending<'m>(key: &str, title: &str, part: Part, prices: &'m Prices) -> [Metric<'m>; 3] {
    [
        Metric::count(&format!("{key}_turns"), &format!("Turns {title}"), move |summary| {
            summary.runs().map(|run| part(&run.measures.stalls).turns as usize).sum()
        }),
        Metric::stat(
            &format!("{key}_tokens"),
            &format!("Tokens {title}"),
            Style::Count,
            move |s| total(s, |run| Some(part(&run.measures.stalls).tokens(&run.info)? as f64)),
        ),
        Metric::stat(&format!("{key}_cost"), &format!("Cost {title}"), Style::Dollars, move |s| {
            total(s, |run| part(&run.measures.stalls).cost(&run.info, prices))
        }),
    ]
}

fn total(summary: &Summary, value: impl Fn(&Record) -> Option<f64>) -> Option<Stat> {
    let values: Vec<f64> = summary.runs().filter_map(value).collect();
    (!values.is_empty()).then(|| Stat { value: values.iter().sum(), runs: values.len() })
}

/// The runs that have a stall.
pub fn by_run(results: &Results) -> Made {
    runs(results).next().ok_or_else(Unsupported::no_logs)?;
    let mut data = Table::new("Runs with a stall", run_columns());
    for (config, run) in runs(results).filter(|(_, run)| run.measures.stalls.any()) {
        let (info, turns, stalls) = (&run.info, run.measures.turns, &run.measures.stalls);
        let spent = |part: &Portion| {
            row![part.turns, part.tokens(info), part.cost(info, &results.study.prices)]
        };
        let names = [&info.id, &info.source, config, &info.task].map(|name| name.clone().into());
        let cells = [
            names.to_vec(),
            row![info.outcome.resolved(), turns],
            Kind::ALL.map(|kind| stalls.actions(kind).len().into()).to_vec(),
            spent(&stalls.inside),
            row![stalls.stop.map(|_| turns - stalls.after_stop.turns)],
            spent(&stalls.after_stop),
        ];
        data.rows.push(cells.concat());
    }
    let of_all = format!("{} of {}.", data.rows.len(), count(runs(results).count(), "run"));
    data.layout.notes = vec![of_all, definitions(), SHARED_OUT.to_owned()];
    // The path would make the table wider than a page, and `show --run` takes the id.
    let mut shown = data.clone();
    shown.layout.columns.remove(1);
    shown.rows.iter_mut().for_each(|row| drop(row.remove(1)));
    Ok(TableSet { shown: vec![shown], data })
}

fn run_columns() -> Vec<Column> {
    let column = |key: &str, title, style| Column::new(key, style).titled(title);
    let spent = |key, heading| {
        let parts = [
            ("turns", "Turns", Style::Count),
            ("tokens", "Tokens", Style::Count),
            ("cost", "Cost", Style::Dollars),
        ];
        parts.map(|(of, title, style)| column(&format!("{key}_{of}"), title, style).under(heading))
    };
    let names =
        [("run", "Run"), ("source", "Source"), ("config", "Configuration"), ("task", "Task")];
    let mut columns = names.map(|(key, title)| column(key, title, Style::Text)).to_vec();
    columns.push(column("resolved", "Resolved", Style::Bool));
    columns.push(column("turns", "Turns", Style::Count));
    for (kind, title) in Kind::ALL.into_iter().zip(TITLES) {
        columns.push(column(&format!("{}_calls", kind.key()), title, Style::Count).under("Calls"));
    }
    columns.extend(spent("stall", "Inside"));
    columns.push(column("stop_turn", "Stop at", Style::Count));
    columns.extend(spent("saved", "Saved"));
    columns
}

/// Each logged run, with its configuration's name.
fn runs<'r>(results: &'r Results) -> impl Iterator<Item = (&'r String, &'r Record)> {
    let shown = results.shown().into_iter();
    shown.flat_map(|summary| summary.runs().map(|run| (&summary.config.name, run)))
}
