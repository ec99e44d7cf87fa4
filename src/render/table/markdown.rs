use std::io::{self, Write};

use super::Rows;
use crate::table::Layout;
use crate::text::printable;

pub fn write(layout: &Layout, rows: Rows, out: &mut dyn Write) -> io::Result<()> {
    let columns = &layout.columns;
    let mut line = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
    line(columns.iter().map(|column| escape(&column.title)).collect())?;
    line(
        columns.iter().map(|c| if c.style.is_numeric() { "--:" } else { ":--" }.into()).collect(),
    )?;
    for row in rows {
        line(row.iter().zip(columns).map(|(cell, c)| escape(&cell.shown(c.style))).collect())?;
    }
    layout.notes.iter().try_for_each(|note| writeln!(out, "\n{}", escape(note)))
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
