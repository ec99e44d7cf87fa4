use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::Rows;
use crate::table::{BOLD_NOTE, Cell, Layout, Style};
use crate::text::printable;

const GAP: usize = 2;
/// Stands for bold type, which a file of text cannot hold.
const DAGGER: &str = "†";

/// A cell's text, and the marks that hang to its right so that digits stay in line.
type Set = (String, String);

pub fn write(layout: &Layout, rows: Rows, out: &mut dyn Write) -> io::Result<()> {
    let columns = &layout.columns;
    let head = columns.iter().map(|column| (flat(&column.title), String::new())).collect();
    let body = rows.map(|row| row.iter().zip(columns).map(|(x, c)| set(x, c.style)).collect());
    let lines: Vec<Vec<Set>> = std::iter::once(head).chain(body).collect();
    let (mut widths, mut margins) = (vec![0; columns.len()], vec![0; columns.len()]);
    for (at, (text, marks)) in lines.iter().flat_map(|line| line.iter().enumerate()) {
        widths[at] = text.width().max(widths[at]);
        margins[at] = marks.width().max(margins[at]);
    }
    if !layout.title.is_empty() {
        writeln!(out, "{}\n", printable(&layout.title))?;
    }
    if let Some(line) = group_line(layout, &mut widths, &margins) {
        writeln!(out, "{}", line.trim_end())?;
    }
    for (index, cells) in lines.iter().enumerate() {
        let mut line = String::new();
        for (at, (text, marks)) in cells.iter().enumerate() {
            let slack = widths[at] - text.width();
            let before = if columns[at].style.is_numeric() { slack } else { 0 };
            let after = slack - before + margins[at] - marks.width() + GAP;
            line.extend([&" ".repeat(before), text, marks, &" ".repeat(after)].map(String::as_str));
        }
        let starts_block = index > 0 && layout.breaks.contains(&(index - 1));
        writeln!(out, "{}{}", if starts_block { "\n" } else { "" }, line.trim_end())?;
    }
    for (index, note) in layout.notes.iter().enumerate() {
        let marked = note.strip_prefix(BOLD_NOTE).map(|meaning| format!("{DAGGER}{meaning}"));
        let note = printable(marked.as_ref().unwrap_or(note));
        writeln!(out, "{}{note}", if index == 0 { "\n" } else { "" })?;
    }
    Ok(())
}

fn set(cell: &Cell, style: Style) -> Set {
    match cell {
        Cell::Marked { text, star, bold } => {
            (flat(text), "*".repeat(usize::from(*star)) + &DAGGER.repeat(usize::from(*bold)))
        }
        _ => (flat(&cell.shown(style)), String::new()),
    }
}

fn flat(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

/// The upper row of headings. Columns are widened to hold their group's.
fn group_line(layout: &Layout, widths: &mut [usize], margins: &[usize]) -> Option<String> {
    let (mut line, mut first) = (None::<String>, 0);
    for (group, count) in layout.spans() {
        let group = flat(group);
        let room =
            (first..first + count).map(|at| widths[at] + margins[at] + GAP).sum::<usize>() - GAP;
        widths[first] += group.width().saturating_sub(room);
        let rest = room.saturating_sub(group.width());
        let rule = match rest {
            2.. if !group.is_empty() => format!(" {}", "─".repeat(rest - 1)),
            _ => " ".repeat(rest),
        };
        line.get_or_insert_default().extend([group, rule, " ".repeat(GAP)]);
        first += count;
    }
    line
}
