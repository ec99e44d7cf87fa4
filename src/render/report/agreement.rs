//! How far the labels agree with people's, and the shares corrected for their errors.

use anyhow::Result;

use super::{Block, Options, Piece, Section};
use crate::files::labels::Validation;
use crate::render::figure::confusion;
use crate::table::TableSet;

/// A longer table opens at a click, but for the corrected shares, which are the result.
const MOST_OPEN_ROWS: usize = 30;

pub fn section(validation: Validation, options: &Options) -> Result<Section> {
    let findings = validation.findings.into_iter().map(|text| Block::Paragraph { text }.into());
    let mut pieces: Vec<Piece> = findings.collect();
    for (stem, table) in validation.tables {
        if table.rows.is_empty() {
            let title = &table.layout.title;
            let hint = |note| Block::Hint { text: format!("{title}. {note}") }.into();
            pieces.extend(table.layout.notes.iter().map(hint));
        } else {
            let folded = table.rows.len() > MOST_OPEN_ROWS && !stem.starts_with("corrected");
            let set = TableSet { shown: vec![table.clone()], data: table };
            pieces.push(Piece::tables(&stem, set, folded)?);
        }
    }
    for (stem, matrix) in validation.matrices {
        pieces.push(Piece::figure(&stem, confusion::figure(&matrix, options.look), options)?);
    }
    Ok(Section { title: "Agreement with people".into(), pieces })
}
