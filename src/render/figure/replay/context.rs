//! How full the window gets, how often it is managed and what runs cost, against the window.

use super::{basis, frame, legend, named, style};
use crate::analysis::replay::{Policy, Replay, Totals, Window};
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Grid, Look, Plot};
use crate::render::figure::kinds::data_table;
use crate::row;
use crate::stats::inference::mean;
use crate::text::count;

/// How much of a window's slot the policies are spread over, so that equal ones all show.
const SPREAD: f64 = 0.4;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    OfWindow,
    OfRuns,
    Events,
    Dollars,
    Tokens,
}

/// A panel's key, its heading, its unit and its value.
type Measure = (&'static str, &'static str, Unit, fn(&Totals) -> Option<f64>);

#[rustfmt::skip]
const MEASURES: [Measure; 8] = [
    ("peak_share", "Peak context", Unit::OfWindow, |t| Some(t.peak? / t.window.tokens()? as f64)),
    ("elisions", "Elisions", Unit::Events, |t| Some(t.elisions)),
    ("summaries", "Summaries", Unit::Events, |t| Some(t.summaries)),
    ("overflow", "Overflow", Unit::OfRuns, |t| Some(t.overflow)),
    ("cost", "Cost with caching", Unit::Dollars, |t| t.cost),
    ("cost_uncached", "Cost without caching", Unit::Dollars, |t| t.cost_uncached),
    ("fresh_tokens", "Input not in the cache", Unit::Tokens, |t| Some(t.fresh_input)),
    ("input_tokens", "All input", Unit::Tokens, |t| Some(t.input)),
];

impl Unit {
    fn axis(self, values: impl Iterator<Item = f64>) -> Axis {
        // A marker at the very top would touch the heading.
        let raised = |value| value * 1.03;
        match self {
            Self::OfWindow => Axis::percent("Share of the window (%)", values),
            Self::OfRuns => Axis::percent("Runs (%)", values),
            Self::Events => Axis::log("Per run (log scale)", values),
            Self::Dollars => Axis::linear("Per run ($)", values.map(raised)),
            Self::Tokens => Axis::linear("Tokens per run", values.map(raised)),
        }
    }
}

pub fn figure(replay: &Replay, totals: &[Totals], look: Look) -> Figure {
    let means = |&(.., of): &Measure, policy: Policy| -> Vec<Option<f64>> {
        let point = |&window: &Window| {
            let own = totals.iter().filter(|each| (each.policy, each.window) == (policy, window));
            mean(&Vec::from_iter(own.filter_map(of)))
        };
        replay.windows.iter().map(point).collect()
    };
    let line = |measure: &Measure, policy: Policy| -> Vec<Option<f64>> {
        let has_place = |y: &f64| *y > 0.0 || measure.2 != Unit::Events;
        means(measure, policy).into_iter().map(|y| y.filter(has_place)).collect()
    };
    let policies = named(&replay.policies);
    let values = |measure| policies.iter().flat_map(move |&(p, _)| line(measure, p)).flatten();

    // Tokens stand in for cost where no price is known, and a panel with no point is left out.
    let priced = replay.configs.iter().filter(|c| c.runs.iter().any(|run| run.price.is_some()));
    let priced = priced.count();
    let wanted = MEASURES.iter().filter(|measure| measure.2 != Unit::Tokens || priced == 0);
    let (shown, empty): (Vec<&Measure>, Vec<_>) = wanted.partition(|m| values(m).next().is_some());

    let name = |window: &Window| window.tokens().map_or("∞".to_owned(), |_| window.to_string());
    let x = Axis::names("Window (tokens)", &Vec::from_iter(replay.windows.iter().map(name)));
    let plots = shown.iter().zip('a'..).map(|(&measure, letter)| {
        Plot::new(format!("({letter}) {}", measure.1), &x, &measure.2.axis(values(measure)))
    });
    let note = note(replay.configs.len(), priced, &empty);
    let frame = frame(look, legend(&policies), &basis(replay), &note);
    let grid = Grid { narrowest: 100.0, ..Grid::tall(plots.collect()) };
    let pages = grid.pages(&frame, |panel, at| {
        for (index, &(policy, _)) in policies.iter().enumerate() {
            let start = SPREAD * ((index as f64 + 0.5) / policies.len() as f64 - 0.5);
            let (stroke, marker) = style(policy);
            panel.series_from(start, &line(shown[at], policy), stroke, Some(marker));
        }
    });

    let mut data = data_table(&["measure", "policy"], &["window", "mean"]);
    for measure in &MEASURES {
        for &policy in &replay.policies {
            let points = replay.windows.iter().zip(means(measure, policy));
            data.rows.extend(points.map(|(at, y)| row![measure.0, policy.name(), at.tokens(), y]));
        }
    }
    let caption = "For each policy and window: a run’s largest prompt, how often old results are \
                   shortened or summarized, how many runs overflow, and the cost.";
    Figure { caption: caption.to_owned(), pages, data }
}

fn note(configs: usize, priced: usize, empty: &[&Measure]) -> String {
    let costs = match priced {
        0 => ", none with a price".to_owned(),
        _ if priced < configs => format!(" (cost: over {priced})"),
        _ => String::new(),
    };
    let never = empty.iter().filter(|measure| measure.2 == Unit::Events).map(|measure| measure.0);
    let zeros = match Vec::from_iter(never).join(" or ") {
        never if never.is_empty() => "Log scales omit 0.".to_owned(),
        never => format!("There are no {never}."),
    };
    let configs = count(configs, "configuration");
    format!("Equal-weight means over {configs}{costs}. A run ends where it overflows. {zeros}")
}
