//! The options that choose a subset of configurations, and their grid.
