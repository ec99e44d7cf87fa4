//! Data sets in Parquet, whose rows are read as if they were JSON.

use std::sync::Arc;

use anyhow::{Result, ensure};
use jiter::JsonValue;
use polars::prelude::{AnyValue, ArrowDataType, DataFrame, ParquetReader, SerReader};
use rayon::prelude::*;

use super::file::{self, Content, TELLING};
use super::formats::chat;
use super::json::Document;
use super::open::{self, Stream};
use super::rows::Rows;
use crate::sheet::plain_parquet;

/// Rows are decoded about this many bytes at a time.
const SLICE: usize = 64 << 20;

/// Each slice unpacks its row group from the start, so more would take time by the square.
const MOST_SLICES: usize = 4;

/// Columns that hold a log, apart from lists of messages.
const STEPS: [&str; 4] = ["steps", "trajectory_steps", "llm_interactions", "output"];

pub fn read(file: Rows, stream: Stream) -> Result<Content> {
    let source = stream.into_file()?;
    let mut reader = plain_parquet::open(source.try_clone()?)?;
    let (schema, metadata) = (reader.schema()?, reader.get_metadata()?.clone());
    let holds_log = |name: &str| chat::LISTS.contains(&name) || STEPS.contains(&name);
    let mut columns = Vec::new();
    for field in schema.iter_values() {
        let (name, is_json) = (field.name.as_str(), is_json(&field.dtype));
        ensure!(
            is_json || !holds_log(name),
            "column `{name}` holds a type that JSON does not have"
        );
        columns.extend(is_json.then(|| name.to_owned()));
    }
    let (mut start, mut is_known) = (0, !file.positions.is_empty());
    for group in metadata.row_groups.iter().filter(|_| columns.iter().any(|name| holds_log(name))) {
        let (end, row_size) =
            (start + group.num_rows(), group.total_byte_size() / group.num_rows().max(1));
        open::check_size(row_size as u64)?;
        let step = (SLICE / row_size.max(1024)).max(group.num_rows().div_ceil(MOST_SLICES)).max(1);
        for first in (start..end).step_by(step) {
            let length = step.min(end - first);
            if !(first..first + length).any(|index| file.wants(index)) {
                continue;
            }
            let mut reader = ParquetReader::new(source.try_clone()?);
            reader.set_metadata(metadata.clone());
            let slice =
                reader.with_columns(Some(columns.clone())).with_slice(Some((first, length)));
            let frame = plain_parquet::decode(|| slice.finish())?;
            let mut telling = 0..frame.height().min(TELLING);
            if !is_known && !telling.any(|index| file::is_log(row(&frame, index).root())) {
                return Ok(Content::Other("tables"));
            }
            is_known = true;
            let wanted =
                (0..frame.height()).into_par_iter().filter(|index| file.wants(first + index));
            wanted.for_each(|index| file.read_row(first + index, row(&frame, index).root()));
        }
        start = end;
    }
    Ok(if is_known { Content::Logs } else { Content::Other("tables") })
}

fn is_json(kind: &ArrowDataType) -> bool {
    use ArrowDataType::*;
    match kind {
        List(item) | LargeList(item) => is_json(&item.dtype),
        Struct(fields) => fields.iter().all(|field| is_json(&field.dtype)),
        Null | Boolean | Int32 | Int64 | UInt32 | UInt64 | Float32 | Float64 => true,
        _ => matches!(kind, Utf8 | LargeUtf8 | Utf8View | BinaryView | Dictionary(..)),
    }
}

fn row(frame: &DataFrame, index: usize) -> Document<'static> {
    let cells = frame
        .columns()
        .iter()
        .map(|column| (column.name().as_str(), column.get(index).unwrap_or_default()));
    object(cells).into()
}

/// A column has every field that any of its rows has, so a null stands for one that is not there.
fn object<'a>(fields: impl Iterator<Item = (&'a str, AnyValue<'a>)>) -> JsonValue<'static> {
    let present = fields.filter(|(_, field)| !field.is_null());
    JsonValue::Object(Arc::new(
        present.map(|(name, field)| (name.to_owned().into(), value(&field))).collect(),
    ))
}

fn value(cell: &AnyValue) -> JsonValue<'static> {
    match cell {
        AnyValue::Null => JsonValue::Null,
        AnyValue::Boolean(flag) => JsonValue::Bool(*flag),
        AnyValue::List(items) => {
            JsonValue::Array(Arc::new(items.rechunk().iter().map(|item| value(&item)).collect()))
        }
        AnyValue::Struct(_, _, fields) => {
            object(fields.iter().map(|field| field.name.as_str()).zip(cell._iter_struct_av()))
        }
        // Some writers' columns of JSON come as bytes.
        AnyValue::Binary(bytes) => {
            JsonValue::Str(String::from_utf8_lossy(bytes).into_owned().into())
        }
        _ if cell.is_float() => cell.extract().map_or(JsonValue::Null, JsonValue::Float),
        _ if cell.is_integer() => cell.extract().map_or(JsonValue::Null, JsonValue::Int),
        _ => JsonValue::Str(cell.str_value().into_owned().into()),
    }
}
