//! `trajlab label`

use anyhow::{Result, bail};

use super::Status;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Status> {
    bail!("label is not built yet")
}
