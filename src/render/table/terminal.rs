use std::io::{self, Write};

use comfy_table::{CellAlignment, presets};

use super::Rows;
use crate::table::Layout;
use crate::text::printable;

pub fn write(layout: &Layout, rows: Rows, out: &mut dyn Write) -> io::Result<()> {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(layout.columns.iter().map(|column| printable(&column.title)));
    for row in rows {
        let cells = row.iter().zip(&layout.columns);
        table
            .add_row(cells.map(|(cell, column)| printable(&cell.shown(column.style)).into_owned()));
    }
    for (shown, column) in table.column_iter_mut().zip(&layout.columns) {
        shown.set_padding((0, 2));
        if column.style.is_numeric() {
            shown.set_cell_alignment(CellAlignment::Right);
        }
    }
    if !layout.title.is_empty() {
        writeln!(out, "{}\n", printable(&layout.title))?;
    }
    writeln!(out, "{}", table.trim_fmt())?;
    if !layout.notes.is_empty() {
        writeln!(out, "\n{}", printable(&layout.notes.join("\n")))?;
    }
    Ok(())
}
