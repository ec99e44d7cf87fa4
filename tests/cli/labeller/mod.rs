//! Tests of labeller.
