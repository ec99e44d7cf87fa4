use std::io::{self, Write};

use super::Rows;
use crate::table::Layout;

pub fn write(layout: &Layout, rows: Rows, out: &mut dyn Write) -> io::Result<()> {
    let columns = &layout.columns;
    let spec: String =
        columns.iter().map(|c| if c.style.is_numeric() { 'r' } else { 'l' }).collect();
    let titles: Vec<_> = columns.iter().map(|column| escape(&column.title)).collect();
    writeln!(
        out,
        "\\begin{{tabular}}{{{spec}}}\n\\toprule\n{} \\\\\n\\midrule",
        titles.join(" & ")
    )?;
    for row in rows {
        let cells: Vec<_> =
            row.iter().zip(columns).map(|(x, c)| escape(&x.shown(c.style))).collect();
        writeln!(out, "{} \\\\", cells.join(" & "))?;
    }
    writeln!(out, "\\bottomrule\n\\end{{tabular}}")
}

fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        _ if c.is_control() => " ".into(),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect()
}
