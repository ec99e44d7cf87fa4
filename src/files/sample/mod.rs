//! Annotators' sheets.
