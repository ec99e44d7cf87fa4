//! How full the window gets, how often it is managed and what runs cost, against the window.

use super::{basis, frame, named, style};
use crate::analysis::replay::{Policy, Replay, Totals, Window};
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Grid, Key, Look, Plot};
use crate::render::figure::kinds::data_table;
use crate::row;
use crate::stats::inference::mean;
use crate::text::count;

struct Measure {
    key: &'static str,
    heading: &'static str,
    axis: fn(Vec<f64>) -> Axis,
    /// Whether its axis has no place for a zero.
    is_log: bool,
    of: fn(&Totals) -> Option<f64>,
}

const fn events(
    key: &'static str,
    heading: &'static str,
    of: fn(&Totals) -> Option<f64>,
) -> Measure {
    Measure {
        key,
        heading,
        axis: |values| Axis::log("Per run (log scale)", values),
        is_log: true,
        of,
    }
}

const fn cost(key: &'static str, heading: &'static str, of: fn(&Totals) -> Option<f64>) -> Measure {
    Measure {
        key,
        heading,
        axis: |values| Axis::linear("Mean cost ($)", values),
        is_log: false,
        of,
    }
}

const MEASURES: [Measure; 6] = [
    Measure {
        key: "peak_share",
        heading: "Peak context",
        axis: |values| Axis::percent("Share of the window (%)", values),
        is_log: false,
        of: |totals| Some(totals.peak? / totals.window.tokens()? as f64),
    },
    events("elisions", "Elisions", |totals| Some(totals.elisions)),
    events("summaries", "Summaries", |totals| Some(totals.summaries)),
    Measure {
        key: "overflow",
        heading: "Overflow",
        axis: |values| Axis::percent("Runs (%)", values),
        is_log: false,
        of: |totals| Some(totals.overflow),
    },
    cost("cost", "Cost with caching", |totals| totals.cost),
    cost("cost_uncached", "Cost without", |totals| totals.cost_uncached),
];

pub fn figure(replay: &Replay, totals: &[Totals], look: Look) -> Figure {
    let line = |measure: &Measure, policy: Policy| -> Vec<Option<f64>> {
        let point = |&window: &Window| {
            let own = totals.iter().filter(|each| (each.policy, each.window) == (policy, window));
            mean(&Vec::from_iter(own.filter_map(measure.of)))
        };
        replay.windows.iter().map(point).collect()
    };
    let policies = named(&replay.policies);
    let x = Axis::names("Window (tokens)", &replay.windows);
    let plots = MEASURES.iter().zip('a'..).map(|(measure, letter)| {
        let values = policies.iter().flat_map(|&(policy, _)| line(measure, policy)).flatten();
        Plot::new(format!("({letter}) {}", measure.heading), &x, &(measure.axis)(values.collect()))
    });

    let key = |&(policy, name)| Key::line(name, style(policy).0, Some(style(policy).1));
    let priced = replay.configs.iter().filter(|c| c.runs.iter().any(|run| run.price.is_some()));
    let costs = match priced.count() {
        priced if priced == 0 || priced == replay.configs.len() => String::new(),
        priced => format!(" (cost: over {priced})"),
    };
    let note = format!(
        "Equal-weight means over {}{costs}. A run that overflows costs only its turns until then.",
        count(replay.configs.len(), "configuration")
    );
    let frame = frame(look, policies.iter().map(key).collect(), &basis(replay), &note);
    let grid = Grid { narrowest: 100.0, ..Grid::tall(plots.collect()) };
    let pages = grid.pages(&frame, |panel, at| {
        let (measure, mut is_empty) = (&MEASURES[at], true);
        for &(policy, _) in &policies {
            let mut values = line(measure, policy);
            values.iter_mut().for_each(|y| *y = y.filter(|&y| y > 0.0 || !measure.is_log));
            is_empty &= values.iter().all(Option::is_none);
            panel.series(&values, style(policy).0, Some(style(policy).1));
        }
        if is_empty {
            panel.say(if measure.is_log { "none" } else { "not known" });
        }
    });

    let mut data = data_table(&["measure", "policy"], &["window", "mean"]);
    for measure in &MEASURES {
        for &policy in &replay.policies {
            let points = replay.windows.iter().zip(line(measure, policy));
            data.rows
                .extend(points.map(|(at, y)| row![measure.key, policy.name(), at.tokens(), y]));
        }
    }
    let caption = "For each policy and window: a run’s largest prompt, how often old results are \
                   shortened or summarized, how many runs overflow, and the cost.";
    Figure { caption: caption.to_owned(), pages, data }
}
