//! Opening a Parquet file with only the types that our small build of polars has.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Once};

use anyhow::{Context, Result};
use polars::io::mmap::MmapBytesReader;
use polars::prelude::{ArrowDataType, ArrowField, ParquetReader, PolarsResult, SerReader};
use polars_parquet::read::infer_schema;
use polars_parquet::write::schema_to_metadata_key;

/// A reader to which each column has the type that it is stored as: a small integer is a wide one,
/// and JSON is text.
pub fn open<R: MmapBytesReader>(source: R) -> Result<ParquetReader<R>> {
    decode(|| {
        let mut reader = ParquetReader::new(source);
        let mut footer = (**reader.get_metadata()?).clone();
        let mut schema = infer_schema(&footer)?;
        schema.iter_values_mut().for_each(|field| make_plain(field, false));
        footer.key_value_metadata = Some(vec![schema_to_metadata_key(&schema)]);
        reader.set_metadata(Arc::new(footer));
        reader.schema().map(|_| reader)
    })
}

/// A time that is a column of its own is left as it is, since the caller can do without it.
fn make_plain(field: &mut ArrowField, is_nested: bool) {
    use ArrowDataType::*;
    field.metadata = None;
    if let Extension(extension) = &field.dtype {
        field.dtype = extension.inner.clone();
    }
    match &mut field.dtype {
        Int8 | Int16 | UInt8 | UInt16 => field.dtype = Int32,
        Date32 | Time32(_) if is_nested => field.dtype = Int32,
        Timestamp(..) | Time64(_) | Duration(_) if is_nested => field.dtype = Int64,
        List(item) | LargeList(item) => make_plain(item, true),
        Struct(fields) => fields.iter_mut().for_each(|field| make_plain(field, true)),
        _ => {}
    }
}

/// The library panics on some damaged files. That is the file's fault, and is told as such.
pub fn decode<T>(read: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
    const DAMAGED: &str = "the Parquet file is cut off or damaged";
    static DECODING: AtomicUsize = AtomicUsize::new(0);
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |fault| {
            if DECODING.load(Ordering::SeqCst) == 0 {
                print(fault);
            }
        }));
    });
    DECODING.fetch_add(1, Ordering::SeqCst);
    let decoded = panic::catch_unwind(AssertUnwindSafe(read));
    DECODING.fetch_sub(1, Ordering::SeqCst);
    decoded.ok().context(DAMAGED)?.context(DAMAGED)
}
