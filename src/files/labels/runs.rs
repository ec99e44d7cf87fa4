//! Telling which rows of different files are about the same run.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::keys::{ROLES, Role};
use crate::analysis::{Dataset, Record};

/// A list of runs, with what is known of each under each role.
#[derive(Debug, Default)]
pub struct Runs<'a> {
    len: usize,
    /// Empty for a role that no run has, and short where the last runs lack it.
    values: [Vec<&'a str>; ROLES],
}

/// The known runs that fit one of a file's runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Found {
    None,
    One(u32),
    Several,
    /// One, which another of the file's runs fits too.
    Contested,
}

impl<'a> Runs<'a> {
    /// In the order of `Dataset::records`.
    pub fn of_study(dataset: &'a Dataset) -> Self {
        static NUMBERS: LazyLock<Vec<String>> =
            LazyLock::new(|| (0..1_000).map(|number| number.to_string()).collect());
        let mut runs = Self::default();
        for (config, Record { info, .. }) in dataset.records() {
            runs.push(|role| match role {
                Role::Run => &info.id,
                Role::Source => &info.source,
                // A subagent has its parent's task, which would then fit both.
                _ if info.parent.is_some() => "",
                Role::Task => &info.task,
                Role::Config => &config.name,
                Role::Attempt => NUMBERS.get(info.attempt as usize).map_or("", String::as_str),
                _ => "",
            });
        }
        runs
    }

    fn has(&self, role: Role) -> bool {
        !self.values[role as usize].is_empty()
    }

    /// Empty where it is not known.
    pub fn value(&self, run: u32, role: Role) -> &'a str {
        self.values[role as usize].get(run as usize).copied().unwrap_or_default()
    }

    pub fn push(&mut self, value: impl Fn(Role) -> &'a str) -> u32 {
        self.len += 1;
        self.complete(self.len as u32 - 1, value);
        self.len as u32 - 1
    }

    /// Fills in what was not yet known of a run.
    pub fn complete(&mut self, run: u32, value: impl Fn(Role) -> &'a str) {
        for role in Role::NAMING.into_iter().chain([Role::Config, Role::Attempt]) {
            let (value, is_new) = (value(role), self.value(run, role).is_empty());
            if is_new && !value.is_empty() {
                let values = &mut self.values[role as usize];
                values.resize(values.len().max(run as usize + 1), "");
                values[run as usize] = value;
            }
        }
    }

    /// What fits each of `others`, and the roles by which any did.
    ///
    /// Two runs are compared by the surest role that both have. A task never overrules ids that
    /// differ, since that would join the labels of different runs.
    pub fn find(&self, others: &Self) -> (Vec<Role>, Vec<Found>) {
        let shares = |role| self.has(role) && others.has(role);
        let mut found = vec![Found::None; others.len];
        let (mut surer, mut used) = (Vec::new(), Vec::new());
        for role in Role::NAMING.into_iter().filter(|&role| shares(role)) {
            if !found.contains(&Found::None) {
                break;
            }
            let mut more = self.find_equal(others, role, &surer);
            let is_vain = |found: &[Found]| found.iter().all(|found| *found == Found::None);
            if role == Role::Source && used.is_empty() && is_vain(&more) {
                more = self.find_by_path_end(others);
            }
            used.extend((!is_vain(&more)).then_some(role));
            // Ids of someone else's making fit nothing, and leave the choice to the source.
            if !(role == Role::Run && is_vain(&more) && shares(Role::Source)) {
                surer.push(role);
            }
            let open = found.iter_mut().zip(more).filter(|(found, _)| **found == Found::None);
            open.for_each(|(found, more)| *found = more);
        }
        let mut claims = vec![0_u8; self.len];
        for found in &found {
            if let Found::One(run) = *found {
                claims[run as usize] = claims[run as usize].saturating_add(1);
            }
        }
        for found in &mut found {
            if matches!(*found, Found::One(run) if claims[run as usize] > 1) {
                *found = Found::Contested;
            }
        }
        (used, found)
    }

    fn find_equal(&self, others: &Self, role: Role, surer: &[Role]) -> Vec<Found> {
        // Runs with the same value are chained, each to the one before it.
        let mut latest = FxHashMap::with_capacity_and_hasher(self.len, Default::default());
        let values = self.values[role as usize].iter().zip(0_u32..);
        let earlier: Vec<_> = values.map(|(&value, run)| latest.insert(value, run)).collect();
        let find = |other| {
            let value = Some(others.value(other, role)).filter(|value| !value.is_empty());
            let last = value.and_then(|value| latest.get(value)).copied();
            let named = std::iter::successors(last, |&run| earlier[run as usize]);
            Found::among(named.filter(|&run| {
                surer.iter().chain(role.qualifiers()).all(|&role| {
                    let (a, b) = (self.value(run, role), others.value(other, role));
                    a == b || a.is_empty() || b.is_empty()
                })
            }))
        };
        (0..others.len as u32).map(find).collect()
    }

    /// For logs that were reached from different folders, so that one path is the other's end.
    fn find_by_path_end(&self, others: &Self) -> Vec<Found> {
        let parts = |runs: &Self| -> Vec<Vec<&'a str>> {
            let path = |run| runs.value(run, Role::Source).split(['/', '\\']);
            let is_name = |part: &&str| !matches!(*part, "" | "." | "..");
            (0..runs.len as u32).map(|run| path(run).filter(is_name).collect()).collect()
        };
        let ours = parts(self);
        let mut by_end: FxHashMap<&[&str], Vec<u32>> = FxHashMap::default();
        let mut by_whole = FxHashMap::default();
        for (path, run) in ours.iter().zip(0..) {
            (0..path.len()).for_each(|from| by_end.entry(&path[from..]).or_default().push(run));
            by_whole.insert(&path[..], run);
        }
        let find = |path: &Vec<&str>| match by_end.get(&path[..]) {
            Some(runs) => Found::among(runs.iter().copied()),
            None => Found::among((1..path.len()).filter_map(|i| by_whole.get(&path[i..]).copied())),
        };
        parts(others).iter().map(find).collect()
    }
}

impl Found {
    pub fn one(self) -> Option<u32> {
        if let Self::One(run) = self { Some(run) } else { None }
    }

    fn among(mut runs: impl Iterator<Item = u32>) -> Self {
        match (runs.next(), runs.next()) {
            (None, _) => Self::None,
            (Some(run), None) => Self::One(run),
            _ => Self::Several,
        }
    }
}
