//! A bare booktabs `tabular`, so that a paper can `\input` it under a caption of its own.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::Rows;
use crate::table::{Cell, Column, Layout, Row, Style};

/// What goes between two tables in one file.
pub const GAP: &str = "\n\\bigskip\n\n";

/// A `tabular` cannot cross pages, so a longer table is written as several.
const PAGE_ROWS: usize = 40;

/// The characters that fit across two columns of a paper, in small type.
const WIDEST_ROW: usize = 100;
/// So many columns stand closer together.
const MANY_COLUMNS: usize = 8;
/// A heading of figures that is longer than this goes on several lines, so that the table fits a page.
const LONGEST_HEADING: usize = 9;

/// Tells apart the tables that share a file, and so a caption.
pub fn write_title(layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\\textit{{{}}}\\par\\nopagebreak\\smallskip", escape(&layout.title))
}

pub fn write(layout: &Layout, rows: Rows, out: &mut dyn Write) -> io::Result<()> {
    let about = std::iter::once(&layout.title).chain(&layout.notes).filter(|line| !line.is_empty());
    for line in about {
        writeln!(out, "% {}", escape(line))?;
    }
    writeln!(out, "% Needs \\usepackage{{booktabs}}.")?;
    let (mut head, mut foot) = (head(layout), "\\bottomrule\n\\end{tabular}".to_owned());
    if layout.columns.len() >= MANY_COLUMNS {
        head.insert_str(0, "{\\setlength{\\tabcolsep}{4pt}%\n");
        foot.push('}');
    }
    foot.push('\n');
    out.write_all(head.as_bytes())?;
    let rows: Vec<Row> = rows.collect();
    let is_wide = rows.iter().any(|row| width(row, layout) > WIDEST_ROW);
    for (index, row) in rows.iter().enumerate() {
        if index > 0 && index % PAGE_ROWS == 0 {
            write!(out, "{foot}{GAP}{head}")?;
        } else if layout.breaks.contains(&index) {
            writeln!(out, "\\midrule")?;
        }
        let cells = row
            .iter()
            .zip(&layout.columns)
            .map(|(value, column)| cell(value, column.style, is_wide));
        writeln!(out, "{} \\\\", cells.collect::<Vec<_>>().join(" & "))?;
    }
    out.write_all(foot.as_bytes())
}

fn head(layout: &Layout) -> String {
    let columns = layout.columns.iter();
    let align: String =
        columns.clone().map(|c| if c.style.is_numeric() { 'r' } else { 'l' }).collect();
    let mut head = format!("\\begin{{tabular}}{{{align}}}\n\\toprule\n");
    let (mut groups, mut rules, mut first) = (Vec::new(), String::new(), 1);
    for (group, width) in layout.spans() {
        groups.push(format!("\\multicolumn{{{width}}}{{c}}{{{}}}", escape(group)));
        if !group.is_empty() {
            let _ = write!(rules, "\\cmidrule(lr){{{first}-{}}}", first + width - 1);
        }
        first += width;
    }
    if !groups.is_empty() {
        let _ = writeln!(head, "{} \\\\\n{rules}", groups.join(" & "));
    }
    let titles: Vec<_> = columns.map(heading).collect();
    head + &titles.join(" & ") + " \\\\\n\\midrule\n"
}

fn heading(Column { title, style, .. }: &Column) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in title.split(' ') {
        match lines.last_mut() {
            Some(line) if !style.is_numeric() || line.len() + word.len() < LONGEST_HEADING => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    let text = lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\\\\");
    if lines.len() > 1 { format!("\\shortstack[r]{{{text}}}") } else { text }
}

/// About how many characters the row takes, with the space between its columns.
fn width(row: &Row, layout: &Layout) -> usize {
    let cells = row.iter().zip(&layout.columns);
    cells.map(|(cell, column)| cell.shown(column.style).chars().count().max(5) + 3).sum()
}

/// In a wide table, an interval goes below its figure.
fn cell(cell: &Cell, style: Style, is_wide: bool) -> String {
    let Cell::Marked { text, star, bold } = cell else { return escape(&cell.shown(style)) };
    let split = text.split_once(" [").filter(|_| is_wide);
    let figure = escape(split.map_or(text, |(figure, _)| figure));
    let figure = if *bold { format!("\\textbf{{{figure}}}") } else { figure };
    // The star hangs in the margin, so that digits stay in line.
    let figure = if *star { figure + "\\rlap{$^{*}$}" } else { figure };
    match split {
        Some((_, bounds)) => {
            let lines = format!("{figure}\\\\[-2pt]\\scriptsize[{}", escape(bounds));
            format!("\\begin{{tabular}}[t]{{@{{}}r@{{}}}}{lines}\\end{{tabular}}")
        }
        None => figure,
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let _ = match (command(c), c) {
            (Some(command), _) => escaped.write_str(command),
            (_, '&' | '%' | '$' | '#' | '_' | '{' | '}') => write!(escaped, "\\{c}"),
            // These would be read as an option of the `\\` or the rule before them.
            (_, '[' | '*' | '(') if text[..at].trim().is_empty() => write!(escaped, "{{{c}}}"),
            (_, '-') if text[..at].ends_with('-') => escaped.write_str("{}-"),
            _ if c.is_control() || c.is_whitespace() => escaped.write_char(' '),
            _ if c.is_ascii() || is_accented_latin(c) => escaped.write_char(c),
            // XeLaTeX and LuaLaTeX take any character. pdfLaTeX would stop, so it gets the number.
            _ => {
                write!(escaped, "{{\\ifdefined\\Umathcode {c}\\else[U+{:04X}]\\fi}}", u32::from(c))
            }
        };
    }
    escaped
}

/// The letters that pdfLaTeX sets with its default font encoding.
fn is_accented_latin(c: char) -> bool {
    ('À'..='ž').contains(&c) && !"ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(c)
}

fn command(c: char) -> Option<&'static str> {
    Some(match c {
        '\\' => r"\textbackslash{}",
        '~' => r"\textasciitilde{}",
        '^' => r"\textasciicircum{}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        '`' => r"\textasciigrave{}",
        '"' => r"\texttt{\char34}",
        '–' => "--",
        '—' => "---",
        '…' => r"\dots{}",
        '‘' => "`",
        '’' => "'",
        '“' => "``",
        '”' => "''",
        '−' => "$-$",
        '±' => r"$\pm$",
        '·' => r"$\cdot$",
        '≤' => r"$\leq$",
        '≥' => r"$\geq$",
        '→' => r"$\rightarrow$",
        'α' => r"$\alpha$",
        'β' => r"$\beta$",
        'κ' => r"$\kappa$",
        'μ' | 'µ' => r"$\mu$",
        'τ' => r"$\tau$",
        'Δ' => r"$\Delta$",
        _ => return None,
    })
}
