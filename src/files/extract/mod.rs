//! A labelled study as Parquet files, which other tools open and trajlab reads back.
//!
//! Users keep extracts, so every release must read what any earlier one wrote. `docs/extracts.md`
//! gives the format.

mod manifest;
mod read;
mod shard;
mod state;
mod write;

pub use manifest::Design;
pub use read::{is_at, read};
pub use shard::Shard;
pub use write::{UnitRows, Writing};

const MANIFEST: &str = "extract.json";
const RUNS: &str = "runs.parquet";
const TURNS: &str = "turns.parquet";
const ACTIONS: &str = "actions.parquet";
