//! The reports of an OpenHands evaluation: in Markdown, with its tasks under headings, and in JSONL.

use std::path::Path;

use anyhow::Result;

use super::json::{Document, Json};
use super::verdicts::{Claim, Evaluation};
use super::{lines, open};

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

/// The task and verdict in a line of `output.swebench_eval.jsonl`.
pub fn judged(line: Json) -> Option<(String, bool)> {
    let resolved = line.at(&["test_result", "report", "resolved"]).flag()?;
    Some((line.get("instance_id").scalar()?, resolved))
}

pub fn read_lines(path: &Path) -> Result<Evaluation> {
    let bytes = open::bytes(path)?;
    let verdicts =
        lines::split(&bytes).filter_map(|line| judged(Document::parse(line).ok()?.root()));
    let claims =
        verdicts.map(|(task, resolved)| (task, Claim { verdict: resolved.into(), patch: None }));
    Ok(Evaluation { path: path.into(), claims: claims.collect(), ..Evaluation::default() })
}
