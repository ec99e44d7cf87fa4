use std::io::{self, Write};

use super::Rows;
use crate::table::{Cell, Column, Layout};
use crate::text::printable;

pub fn write(layout: &Layout, rows: Rows, out: &mut dyn Write) -> io::Result<()> {
    if !layout.title.is_empty() {
        writeln!(out, "**{}**\n", escape(layout.title.trim()))?;
    }
    let columns = &layout.columns;
    let mut line = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
    line(columns.iter().map(heading).collect())?;
    line(
        columns.iter().map(|c| if c.style.is_numeric() { "--:" } else { ":--" }.into()).collect(),
    )?;
    for row in rows {
        line(row.iter().zip(columns).map(|(value, column)| cell(value, column)).collect())?;
    }
    layout.notes.iter().try_for_each(|note| writeln!(out, "\n{}", escape(note)))
}

/// Markdown has one row of headings, so each names its group.
fn heading(column: &Column) -> String {
    match column.group.as_str() {
        "" => escape(&column.title),
        group => escape(&format!("{group}: {}", column.title)),
    }
}

fn cell(cell: &Cell, column: &Column) -> String {
    let text = escape(&cell.shown(column.style));
    if cell.is_bold() { format!("**{text}**") } else { text }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        if "\\`*_[]<>|&~$#!".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c == '\n' { ' ' } else { c });
    }
    escaped
}
