//! The things that a page is made of, as its template takes them.

use anyhow::Result;
use serde::Serialize;

use super::Options;
use crate::render::figure::{Figure, File, masked, table_file};
use crate::render::table::Format;
use crate::table::{Cell, Column, Table, TableSet};
use crate::text::{count, thousands};

/// A table's further rows are in its files only.
const MOST_ROWS: usize = 500;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Block {
    Paragraph {
        text: String,
    },
    /// A paragraph that says what the user could do.
    Hint {
        text: String,
    },
    Note {
        text: String,
    },
    List {
        items: Vec<String>,
    },
    Terms {
        terms: Vec<(String, String)>,
    },
    Figure {
        title: String,
        caption: String,
        pages: Vec<Picture>,
        data: Link,
    },
    Tables {
        title: String,
        tables: Vec<Shown>,
        links: Vec<Link>,
        folded: bool,
    },
}

/// A block, and the files that it links to.
pub struct Piece {
    pub block: Block,
    pub files: Vec<File>,
}

#[derive(Serialize)]
pub struct Link {
    href: String,
    format: String,
}

#[derive(Serialize)]
pub struct Picture {
    svg: String,
    /// Its width in print.
    points: f64,
    links: Vec<Link>,
}

#[derive(Serialize)]
pub struct Shown {
    title: String,
    spans: Vec<(String, usize)>,
    /// Each column's heading, and its class.
    columns: Vec<(String, &'static str)>,
    rows: Vec<ShownRow>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct ShownRow {
    starts_block: bool,
    cells: Vec<ShownCell>,
}

#[derive(Serialize)]
struct ShownCell {
    /// Without its star, which hangs in the margin so that digits line up.
    text: String,
    star: bool,
    bold: bool,
}

impl From<Block> for Piece {
    fn from(block: Block) -> Self {
        Self { block, files: Vec::new() }
    }
}

impl Piece {
    /// A figure, with its pictures and data as `figures/STEM.*`.
    pub fn figure(stem: &str, mut figure: Figure, options: &Options) -> Result<Self> {
        let stem = format!("figures/{stem}");
        let mut files = figure.pictures(&stem, &options.images)?;
        let pages = std::mem::take(&mut figure.pages).into_iter();
        let pages = pages.zip(files.chunks(options.images.len())).map(|(page, files)| Picture {
            points: page.width,
            svg: page.svg,
            links: files.iter().map(Link::to).collect(),
        });
        let pages = pages.collect();
        let (title, caption) = (figure.data.layout.title.clone(), figure.caption.clone());
        let csv = figure.into_csv(&stem)?;
        let block = Block::Figure { title, caption, pages, data: Link::to(&csv) };
        files.push(csv);
        Ok(Self { block, files })
    }

    /// Tables, with their files as `tables/STEM.*`. Folded ones open at a click.
    pub fn tables(stem: &str, set: TableSet, folded: bool) -> Result<Self> {
        let shown = set.shown.into_iter().map(masked).collect();
        let set = TableSet { data: masked(set.data), shown };
        let file =
            |(extension, format)| table_file(format!("tables/{stem}.{extension}"), &set, format);
        let formats = [("csv", Format::Csv), ("md", Format::Markdown), ("tex", Format::Latex)];
        let files: Vec<File> = formats.into_iter().map(file).collect::<Result<_>>()?;
        let block = Block::Tables {
            title: set.data.layout.title.clone(),
            tables: set.shown.iter().map(Shown::of).collect(),
            links: files.iter().map(Link::to).collect(),
            folded,
        };
        Ok(Self { block, files })
    }
}

impl Link {
    fn to(file: &File) -> Self {
        let format = match file.name.rsplit('.').next().unwrap_or_default() {
            "md" => "Markdown".to_owned(),
            "tex" => "LaTeX".to_owned(),
            extension => extension.to_uppercase(),
        };
        Self { href: file.name.clone(), format }
    }
}

impl Shown {
    fn of(Table { layout, rows }: &Table) -> Self {
        let cell = |(cell, column): (&Cell, &Column)| {
            let (star, bold) = (cell.is_starred(), cell.is_bold());
            let text = if star { cell.plain() } else { cell.shown(column.style) };
            ShownCell { text: text.into_owned(), star, bold }
        };
        let shown = rows.iter().take(MOST_ROWS).enumerate().map(|(index, row)| ShownRow {
            starts_block: layout.breaks.contains(&index),
            cells: row.iter().zip(&layout.columns).map(cell).collect(),
        });
        let shown: Vec<ShownRow> = shown.collect();
        let column = |(index, column): (usize, &Column)| {
            let is_long = shown.iter().any(|row| row.cells[index].text.chars().count() > 36);
            let text = if is_long { "long" } else { "name" };
            (column.title.clone(), if column.style.is_numeric() { "number" } else { text })
        };
        let cut = (rows.len() > MOST_ROWS).then(|| {
            let all = count(rows.len(), "row");
            format!("The first {} of {all}. The files hold them all.", thousands(MOST_ROWS as u64))
        });
        Self {
            title: layout.title.clone(),
            spans: layout.spans().into_iter().map(|(text, span)| (text.into(), span)).collect(),
            columns: layout.columns.iter().enumerate().map(column).collect(),
            rows: shown,
            notes: cut.into_iter().chain(layout.notes.iter().cloned()).collect(),
        }
    }
}
