//! Writing a table as Parquet.

use std::io::Write;

use anyhow::Result;
use polars::io::parquet::write::BatchedWriter;
use polars::prelude::{Column, DataFrame, ParquetWriter};

use crate::table::{Cell, Layout, Row, Style};

/// Rows are turned into columns this many at a time, which bounds the memory that it takes.
const ROW_GROUP: usize = 1 << 16;

pub struct Writer<'w> {
    layout: &'w Layout,
    file: BatchedWriter<&'w mut (dyn Write + Send)>,
}

impl<'w> Writer<'w> {
    pub fn new(layout: &'w Layout, out: &'w mut (dyn Write + Send)) -> Result<Self> {
        Ok(Self { layout, file: ParquetWriter::new(out).batched(frame(layout, &[])?.schema())? })
    }

    pub fn add<'a>(&mut self, rows: &mut dyn Iterator<Item = Row<'a>>) -> Result<()> {
        loop {
            let group: Vec<Row> = rows.take(ROW_GROUP).collect();
            if group.is_empty() {
                return Ok(());
            }
            self.file.write_batch(&frame(self.layout, &group)?)?;
        }
    }

    pub fn finish(self) -> Result<()> {
        self.file.finish()?;
        Ok(())
    }
}

pub fn write<'a>(
    layout: &Layout,
    rows: &mut dyn Iterator<Item = Row<'a>>,
    out: &mut (dyn Write + Send),
) -> Result<()> {
    let mut writer = Writer::new(layout, out)?;
    writer.add(rows)?;
    writer.finish()
}

fn frame(layout: &Layout, rows: &[Row]) -> Result<DataFrame> {
    let columns = layout.columns.iter().enumerate().map(|(index, column)| {
        let name = column.key.as_str().into();
        let cells = rows.iter().map(|row| &row[index]);
        match column.style {
            Style::Text => {
                let texts: Vec<_> =
                    cells.map(|c| (*c != Cell::Missing).then(|| c.plain())).collect();
                Column::new(name, texts.iter().map(Option::as_deref).collect::<Vec<_>>())
            }
            Style::Bool => Column::new(name, cells.map(flag).collect::<Vec<_>>()),
            Style::Count => Column::new(name, cells.map(integer).collect::<Vec<_>>()),
            _ => Column::new(name, cells.map(number).collect::<Vec<_>>()),
        }
    });
    Ok(DataFrame::new(rows.len(), columns.collect())?)
}

fn flag(cell: &Cell) -> Option<bool> {
    if let Cell::Bool(flag) = cell { Some(*flag) } else { None }
}

fn integer(cell: &Cell) -> Option<i64> {
    match cell {
        Cell::Int(whole) => Some(*whole),
        other => number(other).map(|x| x.round() as i64),
    }
}

fn number(cell: &Cell) -> Option<f64> {
    match cell {
        Cell::Int(whole) => Some(*whole as f64),
        Cell::Float(number) => Some(*number),
        _ => None,
    }
}
