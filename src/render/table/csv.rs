use std::io::{self, Write};

use super::Rows;
use crate::sheet::guard_formula;
use crate::table::{Cell, Layout};
use crate::text::printable;

pub fn write(layout: &Layout, rows: Rows, separator: u8, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(out);
    let mut record = csv::ByteRecord::new();
    let header = layout.columns.iter().map(|column| Cell::from(column.key.clone())).collect();
    for row in std::iter::once(header).chain(rows) {
        record.clear();
        for cell in &row {
            match cell {
                Cell::Text(text) => record.push_field(guard_formula(&printable(text)).as_bytes()),
                other => record.push_field(other.plain().as_bytes()),
            }
        }
        // The kind is kept so that a closed pipe is still told from a failure.
        writer.write_byte_record(&record).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })?;
    }
    writer.flush()
}
