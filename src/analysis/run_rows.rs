//! Runs and labels as the rows that `runs`, `label` and extracts share.

use super::results::{measure_cells, measure_columns};
use super::{Config, Record};
use crate::label::{Label, Taxonomy};
use crate::row;
use crate::run::RunInfo;
use crate::table::{Cell, Column, Layout, Row, Style};
use crate::text::mask;

const RUN_COLUMNS: [(&str, Style); 15] = [
    ("run", Style::Text),
    ("source", Style::Text),
    ("format", Style::Text),
    ("config", Style::Text),
    ("task", Style::Text),
    ("attempt", Style::Count),
    ("resolved", Style::Bool),
    ("stop_reason", Style::Text),
    ("turns", Style::Count),
    ("tool_calls", Style::Count),
    ("input_tokens", Style::Count),
    ("output_tokens", Style::Count),
    ("peak_tokens", Style::Count),
    ("cost", Style::Dollars),
    ("parent", Style::Text),
];

/// How many of the columns, from the first, suit a table that a person reads.
pub const MAIN_COLUMNS: usize = 14;

pub const LABEL_COLUMNS: [(&str, Style); 4] = [
    ("label", Style::Text),
    ("confidence", Style::Decimals(2)),
    ("labeller", Style::Text),
    ("reason", Style::Text),
];

pub fn layout() -> Layout {
    Layout::new(
        "",
        RUN_COLUMNS
            .into_iter()
            .map(|(key, style)| Column::new(key, style))
            .chain(measure_columns()),
    )
}

/// A run with no log has no record, and so no measures.
pub fn row<'a>(config: &'a Config, info: &'a RunInfo, record: Option<&Record>) -> Row<'a> {
    let measures = record.map(|record| &record.measures);
    let mut row = row![
        info.id.as_str(),
        info.source.as_str(),
        info.format.as_str(),
        config.name.as_str(),
        info.task.as_str(),
        info.attempt,
        info.outcome.resolved(),
        info.outcome.stop.key(),
        measures.map(|measures| measures.turns),
        measures.map(|measures| measures.tool_calls),
        info.usage.input,
        info.usage.output,
        measures.and_then(|measures| measures.peak_tokens),
        info.usage.cost,
        info.parent.as_deref(),
    ];
    match record {
        Some(record) => row.extend(measure_cells(config, record)),
        None => row.extend(measure_columns().map(|_| Cell::Missing)),
    }
    row
}

pub fn label_cells<'a>(label: Option<&'a Label>, taxonomy: &'a Taxonomy) -> [Cell<'a>; 4] {
    [
        label.map(|label| taxonomy.category(label.category).symbol.as_str()).into(),
        label.and_then(|label| label.confidence).into(),
        label.map(Label::labeller).into(),
        label.map(|label| Cell::Text(mask(&label.reason))).into(),
    ]
}
