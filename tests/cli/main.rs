//! Tests that drive the real program. Those marked `ignore` need the shared corpus or a tool that
//! `.ci/run` installs.

mod agreement;
mod docs;
mod extracts;
mod failure;
mod figures;
mod formats;
mod judge;
mod labeller;
mod layers;
mod reading;
mod replay;
mod results;
mod support;
mod view;
