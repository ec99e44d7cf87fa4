use std::io::{self, Write};

use super::Rows;
use crate::table::{Cell, Layout, Row};

pub fn write_array(layout: &Layout, rows: Rows, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, row) in rows.enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        write_object(layout, &row, out)?;
    }
    out.write_all(b"\n]\n")
}

pub fn write_lines(layout: &Layout, rows: Rows, out: &mut dyn Write) -> io::Result<()> {
    for row in rows {
        write_object(layout, &row, out)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}

fn write_object(layout: &Layout, row: &Row, out: &mut dyn Write) -> io::Result<()> {
    let mut line = vec![b'{'];
    for (index, (column, cell)) in layout.columns.iter().zip(row).enumerate() {
        if index > 0 {
            line.push(b',');
        }
        serde_json::to_writer(&mut line, &column.key)?;
        line.push(b':');
        match cell {
            Cell::Missing => line.extend(b"null"),
            Cell::Text(text) => serde_json::to_writer(&mut line, text)?,
            other => line.extend(other.plain().as_bytes()),
        }
    }
    line.push(b'}');
    out.write_all(&line)
}
