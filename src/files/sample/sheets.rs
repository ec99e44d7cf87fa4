//! A table for a person to fill in, and the codebook that goes with it.

use std::sync::Arc;

use super::Excerpt;
use super::record::Drawn;
use crate::label::{Taxonomy, UnitKind};
use crate::row;
use crate::table::{Cell, Column, Style, Table};

#[derive(Debug)]
pub struct Form {
    pub table: Table,
    /// The empty column for the labels.
    pub to_fill: &'static str,
    /// Its rows from the top, by the labels that they may take.
    pub sections: Vec<Section>,
}

#[derive(Debug)]
pub struct Section {
    pub rows: usize,
    pub labels: Vec<String>,
    pub taxonomy: Option<Arc<Taxonomy>>,
}

/// Text columns with these names, but for `turn` and `action`.
pub fn form_columns<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<Column> {
    let style = |name| if matches!(name, "turn" | "action") { Style::Count } else { Style::Text };
    names.into_iter().map(|name| Column::new(name, style(name))).collect()
}

impl Form {
    /// One annotator's sheet. It shows neither the labeller's labels nor where a run came from.
    pub fn blind<'r>(
        taxonomy: &Arc<Taxonomy>,
        runs: impl Iterator<Item = (&'r Drawn, &'r [Excerpt])>,
    ) -> Self {
        let numbers: &[&str] = match taxonomy.unit {
            UnitKind::Turn => &["turn"],
            UnitKind::Action => &["turn", "action"],
            UnitKind::Run => &[],
        };
        let texts = Excerpt::columns(taxonomy.unit);
        let names = [&["run", "task"], numbers, &["label"], &texts, &["note"]].concat();
        let mut table = Table::new("", form_columns(names));
        for (run, excerpts) in runs {
            for excerpt in excerpts {
                let mut row = row![run.run.clone(), run.task.clone(), excerpt.turn, excerpt.action];
                row.truncate(2 + numbers.len());
                row.push(Cell::Missing);
                row.extend(excerpt.texts.iter().cloned().map(Cell::from).chain([Cell::Missing]));
                table.rows.push(row);
            }
        }
        let labels = taxonomy.categories.iter().map(|category| category.symbol.clone()).collect();
        let section = Section { rows: table.rows.len(), labels, taxonomy: Some(taxonomy.clone()) };
        Self { table, to_fill: "label", sections: vec![section] }
    }
}

/// The question as a title, a row per label, and the tie-breaks as notes.
pub fn codebook(taxonomy: &Taxonomy) -> Table {
    let columns = ["Symbol", "Name", "Meaning"].map(|name| Column::new(name, Style::Text));
    let mut table = Table::new(&taxonomy.question, columns);
    for category in &taxonomy.categories {
        let (symbol, name) = (category.symbol.clone(), category.name.clone());
        table.rows.push(row![symbol, name, category.definition.clone()]);
    }
    table.layout.notes.clone_from(&taxonomy.rules);
    table.layout.notes.push("Leave a label blank if you cannot tell.".to_owned());
    table
}
