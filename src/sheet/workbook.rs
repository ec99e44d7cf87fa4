//! Excel and OpenDocument workbooks.

use std::borrow::Cow;
use std::io::Cursor;

use anyhow::{Context, Result, anyhow};
use calamine::{Data, Range, Reader, SheetType, SheetVisible};

use super::Sheet;
use super::header::{Body, SEARCHED_ROWS, Wanted};

/// The visible worksheets whose headers have the most known names.
pub fn read(bytes: &[u8], wanted: &Wanted) -> Result<Vec<Sheet>> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| anyhow!("it is damaged, locked with a password, or not a workbook"))?;
    let tabs: Vec<String> = (book.sheets_metadata().iter())
        .filter(|tab| tab.typ == SheetType::WorkSheet && tab.visible == SheetVisible::Visible)
        .map(|tab| tab.name.clone())
        .collect();
    let mut found = Vec::new();
    for tab in &tabs {
        let cells = book.worksheet_range(tab).with_context(|| format!("sheet {tab}"))?;
        let top: Vec<_> = cells.rows().take(SEARCHED_ROWS).map(texts).collect();
        if let Some((fit, header)) = wanted.header(&top) {
            found.push((fit.known_names(), tab, header, cells));
        }
    }
    let best = found.iter().map(|(known, ..)| *known).max().context("the workbook is empty")?;
    let fitting = found.iter().filter(|(known, ..)| *known == best);
    let sheets =
        fitting.take(if best == 0 { 1 } else { usize::MAX }).map(|(_, tab, header, cells)| {
            let tab = (tabs.len() > 1).then(|| (*tab).clone());
            fill(Sheet { tab, ..Sheet::counting("row") }, cells, *header, wanted)
        });
    sheets.collect()
}

fn fill(sheet: Sheet, cells: &Range<Data>, header: usize, wanted: &Wanted) -> Result<Sheet> {
    let first_number = cells.start().map_or(0, |(row, _)| row as usize) + 1;
    let mut body = Body::below(&texts(&cells[header]), sheet, wanted)?;
    for (index, row) in cells.rows().enumerate().skip(header + 1) {
        body.push(first_number + index, texts(row).iter().map(AsRef::as_ref))?;
    }
    Ok(body.sheet)
}

fn texts(row: &[Data]) -> Vec<Cow<'_, str>> {
    row.iter()
        .map(|cell| match cell {
            Data::String(text) => text.into(),
            other => other.to_string().into(),
        })
        .collect()
}
