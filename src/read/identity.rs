//! Making the runs' ids unique, and linking subagents to their parents.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::formats::Parent;
use super::survey::Entry;
use super::{names, place};
use crate::run::{Origin, RunInfo};

/// Identical logs at the same place in their jobs are told apart by the paths of those jobs, less
/// the part that they share.
pub fn make_unique<'a>(infos: impl Iterator<Item = &'a mut RunInfo>) {
    let mut infos: Vec<_> = infos.collect();
    infos.sort_by(|a, b| a.id.cmp(&b.id));
    for twins in infos.chunk_by_mut(|a, b| a.id == b.id).filter(|twins| twins.len() > 1) {
        let sources: Vec<PathBuf> =
            twins.iter().map(|info| names::absolute(info.source.as_ref())).collect();
        let shared = sources
            .iter()
            .map(|source| names::shared_depth(source, &sources[0]))
            .min()
            .unwrap_or(0);
        for (info, source) in twins.iter_mut().zip(&sources) {
            let own: Vec<_> =
                source.iter().skip(shared).map(|part| part.to_string_lossy()).collect();
            info.id = place::spelled(xxh3_64(format!("{}/{}", info.id, own.join("/")).as_bytes()));
        }
    }
}

/// Gives each subagent its parent's id, job and task. One whose parent was not read stands alone.
pub fn link_subagents<T>(entries: &mut [Entry<T>]) {
    if entries.iter().all(|entry| entry.parent.is_none()) {
        return;
    }
    let mut by_session: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, entry) in entries.iter().enumerate() {
        entry
            .session
            .as_deref()
            .inspect(|session| by_session.entry(session).or_default().push(index));
    }
    let parent_of = |(own, entry): (usize, &Entry<T>)| match entry.parent.as_ref()? {
        Parent::Index(index) => {
            let origin = Origin { index: *index as u32, ..entry.info.origin.clone() };
            entries.binary_search_by(|other| other.info.origin.cmp(&origin)).ok()
        }
        Parent::Session(session) => {
            let nearness = |&other: &usize| {
                names::shared_depth(&entries[other].info.origin.path, &entry.info.origin.path)
            };
            by_session
                .get(session.as_str())?
                .iter()
                .copied()
                .filter(|&other| other != own)
                .max_by_key(nearness)
        }
    };
    let parents: Vec<Option<usize>> = entries.iter().enumerate().map(parent_of).collect();
    for (index, parent) in parents.iter().enumerate() {
        // Logs that name each other as parents have no root, and stand alone too.
        let root = std::iter::successors(*parent, |&above| parents[above]).take(64).last();
        if let Some((parent, root)) = parent.zip(root.filter(|&root| parents[root].is_none())) {
            let (id, root) = (entries[parent].info.id.clone(), entries[root].info.clone());
            let info = &mut entries[index].info;
            (info.parent, info.job, info.task, info.outcome.verdict) =
                (Some(id), root.job, root.task, None);
        }
    }
}
