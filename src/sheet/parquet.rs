//! Parquet files.

use std::io::Cursor;

use anyhow::{Result, ensure};
use polars::prelude::{AnyValue, ArrowDataType, SerReader};

use super::header::Wanted;
use super::{Sheet, plain_parquet};

pub fn read(bytes: &[u8], wanted: &Wanted) -> Result<Sheet> {
    let mut reader = plain_parquet::open(Cursor::new(bytes))?;
    let mut names = Vec::new();
    for field in reader.schema()?.iter_values().filter(|field| (wanted.keep)(&field.name)) {
        if is_plain(&field.dtype) {
            names.push(field.name.to_string());
        } else {
            let name = &field.name;
            ensure!(!wanted.knows(name), "column `{name}` is not plain text, numbers or flags");
        }
    }
    let mut sheet = Sheet::counting("row");
    if names.is_empty() {
        return Ok(sheet);
    }
    let frame = plain_parquet::decode(|| reader.with_columns(Some(names)).finish())?;
    (1..=frame.height()).for_each(|number| sheet.add_row(number));
    for column in frame.columns() {
        let index = sheet.add_column(column.name())?;
        let target = &mut sheet.columns[index];
        for (row, value) in column.as_materialized_series().rechunk().iter().enumerate() {
            match value {
                AnyValue::Null => {}
                AnyValue::String(text) => target.set(row, text),
                // The library's own text for these is rounded.
                AnyValue::Float64(number) => target.set(row, &number.to_string()),
                AnyValue::Float32(number) => target.set(row, &number.to_string()),
                other => target.set(row, &other.str_value()),
            }
        }
    }
    Ok(sheet)
}

fn is_plain(kind: &ArrowDataType) -> bool {
    use ArrowDataType::*;
    matches!(
        kind,
        Null | Boolean | Utf8 | LargeUtf8 | Utf8View | Dictionary(..) | Float32 | Float64
    ) || matches!(kind, Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 | UInt64)
}
