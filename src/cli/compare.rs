//! `trajlab compare`

use anyhow::{Result, bail};

use super::Status;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Status> {
    bail!("compare is not built yet")
}
