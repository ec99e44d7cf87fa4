//! The report of an OpenHands evaluation in Markdown, which lists its tasks under headings.

use std::path::Path;

use anyhow::Result;

use super::open;
use super::verdicts::{Claim, Evaluation};

pub const TITLE: &[u8] = b"# SWE-bench Report";

pub fn read(path: &Path) -> Result<Evaluation> {
    let bytes = open::bytes(path)?;
    let mut evaluation = Evaluation { path: path.into(), ..Evaluation::default() };
    let mut resolved = None;
    for line in String::from_utf8_lossy(&bytes).lines().map(str::trim_end) {
        if let Some(heading) = line.strip_prefix("## ") {
            resolved = match heading.trim_end_matches(" Instances") {
                "Resolved" => Some(true),
                "Unresolved" | "Error" | "Empty Patch" => Some(false),
                _ => None,
            };
        } else if let Some((item, resolved)) = line.strip_prefix("- ").zip(resolved) {
            let task = item.trim_start_matches('[').split(']').next().unwrap_or(item);
            evaluation.claims.insert(task.into(), Claim { verdict: resolved.into(), patch: None });
        }
    }
    Ok(evaluation)
}
