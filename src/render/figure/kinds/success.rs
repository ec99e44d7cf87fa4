//! Each configuration's success rate with its interval, and its cost.

use super::Made;
use super::subject::{Subject, data_table};
use crate::analysis::results::tables::Scale;
use crate::analysis::results::{Rate, Summary};
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Marker, Rows, Track, palette};
use crate::row;
use crate::table::{Style, Table};

pub(super) const SUCCESS: &str = "Success rate (%)";
pub(super) const COST: &str = "Mean cost per run ($)";

pub(super) fn figure(subject: &Subject) -> Made {
    let subject = subject.with_verdicts()?;
    let rates: Vec<Rate> = subject.configs.iter().filter_map(|each| each.success()).collect();
    let costs: Vec<Option<f64>> = subject.configs.iter().map(|each| cost(each)).collect();
    let mut tracks = vec![Track {
        x: Axis::percent(SUCCESS, rates.iter().map(|rate| rate.high)),
        notes: rates.iter().map(|rate| Scale::PERCENT.size(rate.value)).collect(),
    }];
    if costs.iter().any(Option::is_some) {
        let dollars = Scale::of(Style::Dollars, costs.iter().flatten().copied());
        let notes = costs.iter().map(|cost| cost.map_or("–".into(), |cost| dollars.size(cost)));
        let x = Axis::linear(COST, costs.iter().flatten().copied());
        tracks.push(Track { x, notes: notes.collect() });
    }
    let runs = subject.verdicts();
    let frame = subject.frame(Vec::new(), runs, &[&subject.bases(runs), INTERVALS]);
    let rows = Rows { names: subject.names(), tracks, height: 11.5 };
    let pages = rows.pages(&frame, |panel, track, row| match (track, rates[row], costs[row]) {
        (0, Rate { value, low, high, .. }, _) => {
            panel.interval((low, high), 0.5, palette::BLUE);
            panel.marker((value, 0.5), Marker::Dot, palette::BLUE);
        }
        (_, _, Some(cost)) => panel.rect((0.0, 0.22), (cost, 0.78), palette::GREY),
        _ => {}
    });
    let caption = "The mean of the tasks’ success fractions, with a 95% interval that has the task \
                   as its unit. Two configurations can differ in a paired test though their \
                   intervals overlap.";
    Ok(Figure { caption: caption.to_owned(), pages, data: data(&subject.configs) })
}

pub(super) const INTERVALS: &str = "Lines are 95% intervals.";

pub(super) fn success(summary: &Summary) -> Option<f64> {
    summary.success().map(|rate| rate.value)
}

pub(super) fn cost(summary: &Summary) -> Option<f64> {
    summary.mean_cost().map(|cost| cost.value)
}

pub(super) fn data(configs: &[&Summary]) -> Table {
    let keys = ["success", "success_low", "success_high", "success_runs", "cost", "cost_runs"];
    let mut table = data_table(&["config"], &keys);
    for summary in configs {
        let (rate, cost) = (summary.success(), summary.mean_cost());
        table.rows.push(row![
            summary.name().to_owned(),
            rate.map(|rate| rate.value),
            rate.map(|rate| rate.low),
            rate.map(|rate| rate.high),
            rate.map_or(0, |rate| rate.runs),
            cost.map(|cost| cost.value),
            cost.map_or(0, |cost| cost.runs),
        ]);
    }
    table
}
