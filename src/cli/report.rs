//! `trajlab report`

use anyhow::{Result, bail};

use super::Status;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Status> {
    bail!("report is not built yet")
}
