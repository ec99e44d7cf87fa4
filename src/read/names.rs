//! What the names of files and folders say.

use std::path::{Component, Path, PathBuf};

/// Names that harnesses give to every log, or to every folder of logs.
const GENERIC: [&str; 16] = [
    "agent",
    "agent-logs",
    "artifacts",
    "claude-code",
    "codex",
    "conversations",
    "event_service",
    "events",
    "input",
    "llm_completions",
    "messages",
    "traj",
    "trajectories",
    "trajectory",
    "trajs",
    "transcript",
];

pub fn is_generic(name: &str) -> bool {
    GENERIC.iter().any(|generic| name.eq_ignore_ascii_case(generic))
}

/// Whether a name is only a date or a time, such as `2026-03-02__09-15-00`.
pub fn is_timestamp(name: &str) -> bool {
    let digits = name.bytes().filter(u8::is_ascii_digit).count();
    digits >= 8 && name.bytes().all(|byte| byte.is_ascii_digit() || b"-_:.TZ+ ".contains(&byte))
}

pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or("")
}

pub fn without_compression(name: &str) -> &str {
    [".gz", ".zst", ".zstd"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}

/// The extension in lower case, that of compression aside.
pub fn extension(path: &Path) -> String {
    without_compression(name(path)).rsplit_once('.').map_or("", |(_, end)| end).to_ascii_lowercase()
}

/// The name without the endings that logs take. Other dots stay, as task ids hold them.
pub fn stem(path: &Path) -> &str {
    let endings = [
        ".json",
        ".jsonl",
        ".ndjson",
        ".parquet",
        ".eval",
        ".txt",
        ".traj",
        ".trajectory",
        ".atif",
    ];
    let strip =
        |name, ending| str::strip_suffix(name, ending).filter(|s| !s.is_empty()).unwrap_or(name);
    endings.into_iter().fold(without_compression(name(path)), strip)
}

/// The folder above, also where the path as given does not spell it out.
pub fn parent(path: &Path) -> PathBuf {
    match (path.components().next_back(), path.parent()) {
        (Some(Component::Normal(_)), Some(above)) if above.as_os_str().is_empty() => ".".into(),
        (Some(Component::Normal(_)), Some(above)) => above.into(),
        (Some(Component::RootDir), _) => path.into(),
        _ => parent(&absolute(path)),
    }
}

/// The path from the root, without `.` or `..`. Symbolic links are left as they are named.
pub fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match part {
            Component::ParentDir => drop(clean.pop()),
            other => clean.push(other),
        }
    }
    clean
}

/// How many leading components two paths share.
pub fn shared_depth(a: &Path, b: &Path) -> usize {
    a.components().zip(b.components()).take_while(|(a, b)| a == b).count()
}

/// The log itself or, where its name is generic, the nearest folder that is named for it.
pub fn named_place(log: &Path) -> PathBuf {
    let mut place = log.to_owned();
    while is_generic(stem(&absolute(&place))) {
        place = parent(&place);
    }
    place
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_id_keeps_its_dots() {
        assert_eq!(stem(Path::new("a/x__y.9528.pr_5.traj.json.gz")), "x__y.9528.pr_5");
    }

    #[test]
    fn a_generic_log_is_named_by_its_folder() {
        assert_eq!(named_place(Path::new("job/sort/agent/trajectory.json")), Path::new("job/sort"));
        assert_eq!(named_place(Path::new("job/sort.json")), Path::new("job/sort.json"));
    }
}
