//! Naming each configuration by what tells it apart.

use std::collections::BTreeMap;
use std::path::Path;

use super::group::{Group, factors};
use crate::read::names;

/// Names of folders that hold jobs, and say nothing of any one of them.
const CONTAINERS: [&str; 10] = [
    "data",
    "jobs",
    "logs",
    "output",
    "outputs",
    "results",
    "run_results",
    "runs",
    "sessions",
    "tmp",
];

/// A unique name for each group.
pub fn names(groups: &[Group]) -> Vec<String> {
    let paths: Vec<Vec<String>> = groups.iter().map(parts).collect();
    let own = distinct_parts(&paths);
    let telling = |(parts, group): (&Vec<String>, &Group)| {
        let parts = parts.iter().map(String::as_str).filter(|part| tells(part, group));
        parts.collect::<Vec<_>>().join("/")
    };
    let mut names: Vec<String> = match groups {
        [only] => {
            // With nothing to differ from, it takes the nearest name, up to the folder of jobs.
            let mut upwards =
                paths[0].iter().rev().take_while(|part| !CONTAINERS.contains(&part.as_str()));
            vec![upwards.find(|part| tells(part, only)).cloned().unwrap_or_default()]
        }
        _ => own.iter().zip(groups).map(telling).collect(),
    };
    for clash in clashes(&names) {
        let all: Vec<_> = clash.iter().map(|&index| factors(&groups[index].setup)).collect();
        for (&index, own) in clash.iter().zip(&all) {
            let differing =
                own.iter().filter(|factor| !all.iter().all(|other| other.contains(factor)));
            extend(&mut names[index], differing.map(level));
        }
    }
    for (index, name) in names.iter_mut().enumerate().filter(|(_, name)| name.is_empty()) {
        let setup = &groups[index].setup;
        let plain_path =
            own[index].iter().filter(|part| !names::is_timestamp(part) && !names::is_generic(part));
        extend(name, plain_path.cloned());
        if name.is_empty() {
            extend(name, [&setup.agent, &setup.model].into_iter().flatten().cloned());
        }
        if name.is_empty() {
            extend(name, paths[index].last().cloned().into_iter());
        }
    }
    for index in clashes(&names).concat() {
        extend(
            &mut names[index],
            own[index].iter().filter(|part| !tells(part, &groups[index])).cloned(),
        );
    }
    for clash in clashes(&names) {
        for (number, index) in clash.into_iter().enumerate() {
            extend(&mut names[index], [format!("({})", number + 1)].into_iter());
        }
    }
    names
}

/// The path of a group's job. Where it has several, they share the start of their last part.
fn parts(group: &Group) -> Vec<String> {
    let job = names::absolute(group.first_job());
    let mut parts: Vec<String> =
        job.iter().skip(1).map(|part| part.to_string_lossy().into()).collect();
    if let Some(last) = parts.last_mut() {
        *last = names::stem(Path::new(last)).into();
        for other in group.jobs.iter().skip(1) {
            let same = last
                .char_indices()
                .zip(names::name(other).chars())
                .take_while(|((_, a), b)| a == b);
            let end = same.last().map_or(0, |((at, c), _)| at + c.len_utf8());
            if end < last.len() {
                last.truncate(last[..end].rfind(['-', '_', '.', ' ']).unwrap_or(0));
            }
        }
        if group.jobs.len() > 1 && !last.contains(char::is_alphabetic) {
            parts.pop();
        }
    }
    parts
}

/// Each path without the start and the end that all share.
fn distinct_parts(paths: &[Vec<String>]) -> Vec<Vec<String>> {
    let shortest = paths.iter().map(Vec::len).min().unwrap_or(0);
    let all_same = |part: &dyn Fn(&Vec<String>) -> &String| {
        paths.iter().all(|path| part(path) == part(&paths[0]))
    };
    let start = (0..shortest).take_while(|&at| all_same(&|path| &path[at])).count();
    let end = (1..=shortest - start)
        .take_while(|&back| all_same(&|path| &path[path.len() - back]))
        .count();
    paths.iter().map(|path| path[start..path.len() - end].to_vec()).collect()
}

fn tells(part: &str, group: &Group) -> bool {
    let is_benchmark = group.setup.benchmark.as_deref().is_some_and(|benchmark| {
        part.strip_prefix(benchmark).is_some_and(|version| !version.contains(char::is_alphabetic))
    });
    !(is_benchmark
        || names::is_timestamp(part)
        || names::is_generic(part)
        || CONTAINERS.contains(&part))
}

fn level((name, level): &(String, String)) -> String {
    if matches!(name.as_str(), "agent" | "model" | "benchmark") {
        level.clone()
    } else {
        format!("{name}={level}")
    }
}

fn extend(name: &mut String, more: impl Iterator<Item = String>) {
    for part in more {
        name.push_str(if name.is_empty() { "" } else { " " });
        name.push_str(&part);
    }
}

/// The indexes of each name that several groups have.
fn clashes(names: &[String]) -> Vec<Vec<usize>> {
    let mut holders: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, name) in names.iter().enumerate() {
        holders.entry(name).or_default().push(index);
    }
    holders.into_values().filter(|indexes| indexes.len() > 1).collect()
}
