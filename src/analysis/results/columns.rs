//! A run's measures, as the columns of a table of runs.

use super::summary::share_of_budget;
use super::{Attempt, Milestones};
use crate::analysis::{Config, Record};
use crate::table::{Cell, Column, Row, Style};

type Value = fn(&Record, &Attempt, &Config) -> Cell<'static>;

const COLUMNS: [(&str, Style, Value); 20] = [
    ("f2pf", Style::Decimals(3), |_, run, _| run.f2pf().into()),
    ("tokens_per_call", Style::Count, |r, _, _| r.measures.tokens_per_call.into()),
    ("peak_share", Style::Percent, |r, _, config| {
        r.measures.peak_tokens.and_then(|peak| share_of_budget(peak as f64, config)).into()
    }),
    ("overflow", Style::Bool, |_, run, _| run.overflow().into()),
    ("elisions", Style::Count, |r, _, _| r.measures.elisions.into()),
    ("summaries", Style::Count, |r, _, _| r.measures.summaries.into()),
    ("recalls", Style::Count, |r, _, _| r.measures.recalls.into()),
    ("bash_share", Style::Percent, |r, _, _| {
        share((r.measures.shell_calls, r.measures.workspace_calls))
    }),
    ("out_of_interface", Style::Count, |r, _, _| r.measures.out_of_interface.into()),
    ("ended_out_of_interface", Style::Bool, |r, _, _| r.measures.ended_out_of_interface.into()),
    ("re_patches", Style::Count, |r, _, _| r.measures.re_patches.into()),
    ("largest_edit", Style::Count, |r, _, _| r.measures.largest_edit.into()),
    ("create_share", Style::Percent, |_, run, _| run.progress.creates.map(share).into()),
    ("first_edit", Style::Count, |_, run, _| run.progress.first_edit.into()),
    ("no_edit", Style::Bool, |_, run, _| run.no_edit().into()),
    ("stalled_at_localization", Style::Bool, |_, run, _| run.progress.stalled.into()),
    ("edited_unresolved", Style::Bool, |_, run, _| run.edited_unresolved().into()),
    ("longest_streak", Style::Count, |r, _, _| r.measures.stalls.longest_streak.into()),
    ("longest_failing_streak", Style::Count, |r, _, _| {
        r.measures.stalls.longest_failing_streak.into()
    }),
    ("unlabelled", Style::Count, |r, _, _| {
        r.units.iter().filter(|u| u.label.is_none()).count().into()
    }),
];

/// Missing where the whole is 0.
fn share((part, whole): (u32, u32)) -> Cell<'static> {
    (f64::from(part) / f64::from(whole)).into()
}

pub fn measure_columns() -> impl Iterator<Item = Column> {
    COLUMNS.iter().map(|(key, style, _)| Column::new(*key, *style))
}

/// In step with [`measure_columns`].
pub fn measure_cells(config: &Config, record: &Record) -> Row<'static> {
    let progress = Milestones::of(&config.taxonomy).progress(&record.units);
    let run = Attempt { info: &record.info, record: Some(record), progress };
    COLUMNS.iter().map(|(_, _, value)| value(record, &run, config)).collect()
}
