//! Summaries, intervals and paired tests.
