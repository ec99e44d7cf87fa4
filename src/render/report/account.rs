//! What was and was not read.

use anyhow::Result;

use super::{Block, Piece, Section};
use crate::analysis::{Config, Dataset};
use crate::read::Remark;
use crate::row;
use crate::table::{Column, Style, Table, TableSet};
use crate::text::thousands;

pub const TITLE: &str = "What was read";

pub fn section(dataset: &Dataset) -> Result<Section> {
    let ledger = &dataset.ledger;
    let mut pieces = Vec::new();
    if ledger.failures.is_empty() {
        pieces.push(Block::Paragraph { text: "Every log that was found was read.".into() }.into());
    }
    for (stem, title, remarks) in [
        ("not-read", "Could not be read or labelled", &ledger.failures),
        ("warnings", "Used, with a warning", &ledger.warnings),
    ] {
        if !remarks.is_empty() {
            pieces.push(Piece::tables(stem, remarks_table(title, remarks), false)?);
        }
    }
    pieces.push(Piece::tables("read", logs_table(&dataset.configs), false)?);

    let others = ledger.other_files.iter();
    let others = others.map(|(kind, &files)| format!("{kind} ({})", thousands(files as u64)));
    let others = others.collect::<Vec<_>>().join(", ");
    let others = (!others.is_empty()).then(|| ("Files that are not logs".to_owned(), others));
    let terms: Vec<_> = others.into_iter().chain(dataset.provenance.iter().cloned()).collect();
    pieces.extend((!terms.is_empty()).then(|| Block::Terms { terms }.into()));
    Ok(Section { title: TITLE.into(), pieces })
}

fn remarks_table(title: &str, remarks: &[Remark]) -> TableSet {
    let columns = [("source", "File"), ("message", "Why")];
    let columns = columns.map(|(key, title)| Column::new(key, Style::Text).titled(title));
    let rows = remarks.iter().map(|remark| row![remark.source.clone(), remark.message.clone()]);
    let data = Table { rows: rows.collect(), ..Table::new(title, columns) };
    TableSet { shown: vec![data.clone()], data }
}

type Count = fn(&Config) -> usize;

const COUNTS: [(&str, &str, Count); 7] = [
    ("logs", "Logs", |config| config.runs.len()),
    ("turns", "Turns", |config| config.runs.iter().map(|run| run.measures.turns as usize).sum()),
    ("actions", "Actions", |config| {
        config.runs.iter().map(|run| run.measures.tool_calls as usize).sum()
    }),
    ("no_verdict", "Logs with no verdict", |config| {
        config.runs.iter().filter(|run| run.info.outcome.verdict.is_none()).count()
    }),
    ("no_log", "Verdicts with no log", |config| config.unlogged.len()),
    ("subagents", "Subagents’ runs", |config| config.subagents.len()),
    ("unlabelled", "Unlabelled units", |config| {
        config.runs.iter().flat_map(|run| &run.units).filter(|unit| unit.label.is_none()).count()
    }),
];

/// People are spared the counts that are 0 throughout, and get a total.
fn logs_table(configs: &[Config]) -> TableSet {
    let table = |counts: &[(&str, &str, Count)]| {
        let texts = [("config", "Configuration"), ("format", "Format"), ("taxonomy", "Taxonomy")];
        let texts = texts.map(|(key, title)| Column::new(key, Style::Text).titled(title));
        let numbers =
            counts.iter().map(|(key, title, _)| Column::new(*key, Style::Count).titled(*title));
        let mut table = Table::new("Runs by configuration", texts.into_iter().chain(numbers));
        for config in configs {
            let mut formats: Vec<&str> = config.runs.iter().map(|run| &*run.info.format).collect();
            formats.sort_unstable();
            formats.dedup();
            let mut row =
                row![config.name.clone(), formats.join(", "), config.taxonomy.name.clone()];
            row.extend(counts.iter().map(|(_, _, count)| count(config).into()));
            table.rows.push(row);
        }
        table
    };
    let total = |(_, _, count): &(_, _, Count)| configs.iter().map(count).sum::<usize>();
    let counts: Vec<_> = COUNTS.into_iter().filter(|count| total(count) > 0).collect();
    let mut shown = table(&counts);
    if configs.len() > 1 {
        shown.start_block();
        let totals = counts.iter().map(|count| total(count).into());
        shown.rows.push(row!["All", "", ""].into_iter().chain(totals).collect());
    }
    TableSet { data: table(&COUNTS), shown: vec![shown] }
}
