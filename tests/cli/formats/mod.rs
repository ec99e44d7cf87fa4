//! Tests of each log format.
