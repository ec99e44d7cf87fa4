//! Taking factors from a job's path, as in `{model}/{budget}/{tier}`.

use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use regex::Regex;

#[derive(Debug, Clone)]
pub struct Pattern {
    regex: Regex,
    names: Vec<String>,
    /// How many folders it spans.
    depth: usize,
}

#[derive(Debug, PartialEq)]
pub struct Match {
    /// The part of the path that the pattern covers.
    pub path: String,
    pub factors: Vec<(String, String)>,
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().trim_start_matches("./").trim_matches('/');
        let literal = |text: &str| regex::escape(text).replace(r"\*", "[^/]*");
        let mut pieces = text.split('{');
        let mut source = literal(pieces.next().unwrap_or(""));
        let mut names: Vec<String> = Vec::new();
        for piece in pieces {
            let (name, rest) =
                piece.split_once('}').with_context(|| format!("{text:?} has a {{ with no }}"))?;
            let name = name.trim().to_owned();
            ensure!(!name.is_empty() && !name.contains('/'), "{{{name}}} is not a factor's name");
            ensure!(!names.contains(&name), "{text:?} has {{{name}}} twice");
            names.push(name);
            source += "([^/]+)";
            source += &literal(rest);
        }
        ensure!(!names.is_empty(), "{text:?} names no factor: write it like '{{model}}/{{tier}}'");
        let regex = Regex::new(&format!("^{source}$"))?;
        Ok(Self { regex, names, depth: text.split('/').count() })
    }
}

impl Pattern {
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Lays the pattern on the folders right below the PATH that led to the job. Where there are too
    /// few, it ends at the job, and where its fixed text does not fit, it goes wherever that does.
    pub fn find(&self, job: &Path, paths: &[PathBuf]) -> Option<Match> {
        let parts = names_along(job);
        let roots = paths.iter().map(|path| names_along(path));
        let root = roots.filter(|root| parts.starts_with(root)).map(|root| root.len()).min();
        let last = parts.len().checked_sub(self.depth)?;
        let named = parts.iter().rposition(|part| !is_incidental(part)).map_or(0, |at| at + 1);
        let first = root.unwrap_or(last).min(named.saturating_sub(self.depth));
        let is_file = job.is_file();
        (first..=last).chain((0..first).rev()).find_map(|start| {
            let path = parts[start..start + self.depth].join("/");
            let stem = if is_file && start == last { without_extensions(&path) } else { &path };
            self.captures(stem).or_else(|| self.captures(&path))
        })
    }

    fn captures(&self, path: &str) -> Option<Match> {
        let found = self.regex.captures(path)?;
        let levels = found.iter().skip(1).flatten().map(|level| level.as_str().to_owned());
        let factors = self.names.iter().cloned().zip(levels).collect();
        Some(Match { path: path.to_owned(), factors })
    }
}

/// The names of the folders from the root down, so that `.` has those of the folders above it.
fn names_along(path: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for part in std::path::absolute(Path::new(".").join(path)).unwrap_or_default().components() {
        match part {
            Component::Normal(name) => names.push(name.display().to_string()),
            Component::ParentDir => drop(names.pop()),
            _ => {}
        }
    }
    names
}

/// A folder that a harness adds below the one that its user named: a date, or a word for logs.
fn is_incidental(name: &str) -> bool {
    let shape = name.bytes().take(10).map(|c| if c.is_ascii_digit() { b'0' } else { c });
    shape.eq(*b"0000-00-00") || matches!(name, "trajs" | "trajectories" | "logs")
}

/// A level may have dots of its own, as in `qwen3.5.jsonl`, so only known extensions go.
fn without_extensions(path: &str) -> &str {
    let extensions = [".gz", ".zst", ".jsonl", ".ndjson", ".json", ".parquet", ".eval"];
    extensions.iter().fold(path, |path, extension| path.strip_suffix(extension).unwrap_or(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(pattern: &str, root: &str, job: &str) -> Option<String> {
        let found = pattern.parse::<Pattern>().unwrap().find(Path::new(job), &[root.into()])?;
        Some(found.factors.into_iter().map(|(_, level)| level).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn the_pattern_starts_below_the_path_given() {
        assert_eq!(levels("{m}", "runs", "runs/big/terminal-bench").unwrap(), "big");
        assert_eq!(levels("{m}/*/{t}", ".", "./big/x/T0/seed1").unwrap(), "big T0");
    }

    #[test]
    fn it_reaches_up_when_the_path_given_is_too_deep() {
        let job = "runs/big/32k/T0/2026-01-01__10-00-00";
        assert_eq!(levels("{m}/{b}/{t}", "runs/big", job).unwrap(), "big 32k T0");
    }

    #[test]
    fn fixed_text_finds_its_own_place() {
        let pattern = "{m}-effort-{e}";
        assert_eq!(levels(pattern, "a", "a/b/gpt-5-effort-low").unwrap(), "gpt-5 low");
        assert_eq!(levels(pattern, "a", "a/b/other"), None);
    }

    #[test]
    fn a_malformed_pattern_is_refused() {
        for text in ["model/tier", "{model", "{}/{b}", "{a}/{a}"] {
            assert!(text.parse::<Pattern>().is_err(), "{text}");
        }
    }
}
