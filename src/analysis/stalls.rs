//! Stretches in which a run went nowhere.
