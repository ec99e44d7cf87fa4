//! Reads the trajectory logs of coding agents, labels what they did, and compares configurations.
//!
//! The `trajlab` program is the interface. This library exists to serve it and its tests, and
//! changes freely. Each module uses only those declared above it.

pub mod run;

pub mod text;

pub mod table;

pub mod sheet;

pub mod study;

pub mod read;

pub mod effect;

pub mod label;

pub mod judge;

pub mod stats;

pub mod analysis;

pub mod files;

pub mod pipeline;

pub mod render;

pub mod view;

pub mod cli;
