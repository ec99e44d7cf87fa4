//! A replay's results, by configuration and by run.

use super::{Played, Policy, Recording, Recordings, Replay, Sizing, Totals, Window};
use crate::table::{Cell, Column, Layout, Row, Style};

/// A column's key, its heading, its style and its value.
type Field<Value> = (&'static str, &'static str, Style, Value);
type OfConfig = for<'r> fn(&Totals<'r>) -> Cell<'r>;
type OfRun = for<'r> fn(&OneRun<'r>) -> Cell<'r>;

const WHOLE: Style = Style::Decimals(0);

#[rustfmt::skip]
const BY_CONFIG: [Field<OfConfig>; 16] = [
    ("config", "Config", Style::Text, |t| t.config.config.name.as_str().into()),
    ("policy", "Policy", Style::Text, |t| t.policy.name().into()),
    ("window", "Window", Style::Count, |t| t.window.tokens().into()),
    ("runs", "Runs", Style::Count, |t| t.config.runs.len().into()),
    ("overflow", "Overflow", Style::Percent, |t| t.overflow.into()),
    ("overflow_turn", "At turn", Style::Decimals(1), |t| t.overflow_turn.into()),
    ("overflow_phase", "In phase", Style::Text, |t| phase(t.config, t.overflow_band)),
    ("resolved_overflows", "Resolved", Style::Count, |t| t.resolved_overflows.into()),
    ("peak_tokens", "Peak", WHOLE, |t| t.peak.into()),
    ("elisions", "Elisions", Style::Decimals(2), |t| t.elisions.into()),
    ("summaries", "Summaries", Style::Decimals(2), |t| t.summaries.into()),
    ("input_tokens", "Input", WHOLE, |t| t.input.into()),
    ("cost", "Cost", Style::Dollars, |t| t.cost.into()),
    ("cost_uncached", "Uncached", Style::Dollars, |t| t.cost_uncached.into()),
    ("estimated_runs", "", Style::Count, |t| runs(t, |run| run.history.sizing != Sizing::Logged)),
    ("compacted_runs", "", Style::Count, |t| runs(t, |run| run.history.compacted)),
];

/// One run under one policy and window.
struct OneRun<'r> {
    config: &'r Recordings<'r>,
    run: &'r Recording<'r>,
    policy: Policy,
    window: Window,
    played: Played,
}

#[rustfmt::skip]
const BY_RUN: [Field<OfRun>; 23] = [
    ("run", "", Style::Text, |r| r.run.record.info.id.as_str().into()),
    ("source", "Source", Style::Text, |r| r.run.record.info.source.as_str().into()),
    ("config", "", Style::Text, |r| r.config.config.name.as_str().into()),
    ("task", "", Style::Text, |r| r.run.record.info.task.as_str().into()),
    ("resolved", "Resolved", Style::Bool, |r| r.run.resolved().into()),
    ("policy", "Policy", Style::Text, |r| r.policy.name().into()),
    ("window", "Window", Style::Count, |r| r.window.tokens().into()),
    ("overflow", "Overflow", Style::Bool, |r| r.played.overflow_turn.is_some().into()),
    ("overflow_turn", "At turn", Style::Count, |r| r.played.overflow_turn.into()),
    ("overflow_phase", "In phase", Style::Text, |r| {
        phase(r.config, r.played.overflow_turn.and_then(|turn| r.config.band_at(r.run, turn)))
    }),
    ("turns", "", Style::Count, |r| r.played.turns.into()),
    ("peak_tokens", "Peak", Style::Count, |r| r.played.peak.into()),
    ("elisions", "Elisions", Style::Count, |r| r.played.elisions.into()),
    ("elided_results", "", Style::Count, |r| r.played.elided_results.into()),
    ("summaries", "Summaries", Style::Count, |r| r.played.summaries.into()),
    ("input_tokens", "Input", Style::Count, |r| r.played.input.into()),
    ("cached_tokens", "", Style::Count, |r| r.played.cached.into()),
    ("summarizer_tokens", "", Style::Count, |r| r.played.summarizer_input.into()),
    ("output_tokens", "", Style::Count, |r| r.played.output.into()),
    ("cost", "Cost", Style::Dollars, |r| r.run.price.and_then(|p| r.played.cost(p)).into()),
    ("cost_uncached", "Uncached", Style::Dollars, |r| {
        r.run.price.and_then(|price| r.played.cost_uncached(price)).into()
    }),
    ("sizes", "Sizes", Style::Text, |r| r.run.history.sizing.key().into()),
    ("compacted", "", Style::Bool, |r| r.run.history.compacted.into()),
];

const COST_NOTE: &str = "Cost is with prompt caching, and Uncached without. Input and cost include \
    the summarizer's calls, and end where a run overflows.";

pub fn by_config<'r>(
    replay: &Replay,
    totals: &'r [Totals<'r>],
    for_people: bool,
) -> (Layout, impl Iterator<Item = Row<'r>>) {
    let (mut layout, fields) = lay_out(replay, &BY_CONFIG, for_people);
    layout.notes.push(
        "Means over runs. Of the runs that overflow: the median turn, the most common phase, and \
         how many had been resolved."
            .to_owned(),
    );
    layout.breaks = (0..totals.len()).step_by(replay.settings().count()).skip(1).collect();
    (layout, totals.iter().map(move |totals| fields.iter().map(|cell| cell(totals)).collect()))
}

pub fn by_run<'r>(
    replay: &'r Replay<'r>,
    for_people: bool,
) -> (Layout, impl Iterator<Item = Row<'r>>) {
    let (layout, fields) = lay_out(replay, &BY_RUN, for_people);
    let runs = replay.configs.iter().flat_map(|c| c.runs.iter().map(move |run| (c, run)));
    let all = runs.flat_map(move |(config, run)| {
        replay.settings().map(move |(policy, window)| OneRun {
            config,
            run,
            policy,
            window,
            played: replay.play(run, policy, window),
        })
    });
    (layout, all.map(move |run| fields.iter().map(|cell| cell(&run)).collect()))
}

/// People are spared the columns that have no heading.
fn lay_out<Value: Copy>(
    replay: &Replay,
    fields: &[Field<Value>],
    for_people: bool,
) -> (Layout, Vec<Value>) {
    let shown = fields.iter().filter(|(_, heading, ..)| !for_people || !heading.is_empty());
    let (columns, values): (Vec<Column>, Vec<Value>) = shown
        .map(|&(key, heading, style, value)| {
            let style = if for_people && style == WHOLE { Style::Count } else { style };
            (Column::new(key, style).titled(heading), value)
        })
        .unzip();
    let mut layout = Layout::new("Context replay", columns);
    layout.notes = replay.notes();
    layout.notes.push(COST_NOTE.to_owned());
    let unlimited = replay.windows.contains(&Window::UNLIMITED);
    layout.notes.extend(unlimited.then(|| "A window with no size is unlimited.".to_owned()));
    (layout, values)
}

fn phase<'r>(config: &'r Recordings, band: Option<usize>) -> Cell<'r> {
    band.map(|band| config.bands.all()[band].name.as_str()).into()
}

fn runs(totals: &Totals, is: fn(&Recording) -> bool) -> Cell<'static> {
    totals.config.runs.iter().filter(|run| is(run)).count().into()
}
