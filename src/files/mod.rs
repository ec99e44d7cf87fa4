//! The files that users keep: label files, annotators' sheets and extracts.

pub mod atomic;
pub mod extract;
pub mod labels;
pub mod parquet;
pub mod sample;
