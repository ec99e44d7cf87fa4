//! Sorting runs into configurations.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::logs::Reduced;
use super::naming;
use super::setups::shared_setups;
use crate::analysis::{Config, Record};
use crate::label::{Scheme, Taxonomy, domain};
use crate::read::{Reading, names};
use crate::run::{RunInfo, Setup};
use crate::text::natural_order;

/// A run with no log has nothing reduced.
type Member = (Box<RunInfo>, Option<Reduced>);

/// The runs of one configuration, before it has a name.
#[derive(Default)]
pub struct Group {
    pub jobs: BTreeSet<PathBuf>,
    pub setup: Arc<Setup>,
    members: Vec<Member>,
}

/// The default configurations, in order. A run that was labelled under another taxonomy than most
/// of its configuration is added to `misfits`.
pub fn configurations(
    reading: Reading<Reduced>,
    taxonomy_of: &dyn Fn(Scheme) -> Arc<Taxonomy>,
    misfits: &mut FxHashSet<String>,
) -> Vec<Config> {
    let logged = reading.runs.into_iter().map(|(info, reduced)| (info, Some(reduced)));
    let mut members: Vec<_> = logged.collect();
    let subagents = members.extract_if(.., |(info, _)| info.parent.is_some()).collect();
    members.extend(reading.unlogged.into_iter().map(|info| (info.into(), None)));
    let mut groups = by_job_and_setup(members, &reading.trial_jobs);
    add_subagents(&mut groups, subagents);
    let names = naming::names(&groups);
    let named = groups.into_iter().zip(names);
    let mut configs: Vec<Config> =
        named.map(|(group, name)| configuration(group, name, taxonomy_of, misfits)).collect();
    configs.sort_by(|a, b| natural_order(&a.name, &b.name));
    configs
}

fn by_job_and_setup(members: Vec<Member>, trial_jobs: &BTreeSet<PathBuf>) -> Vec<Group> {
    let mut setups: FxHashMap<PathBuf, BTreeSet<Arc<Setup>>> = FxHashMap::default();
    for (info, _) in &members {
        setups.entry(info.job.clone()).or_default().insert(info.setup.clone());
    }
    let mut homes = FxHashMap::default();
    for (job, in_job) in &setups {
        let is_trials = trial_jobs.contains(job);
        for (setup, shared) in shared_setups(in_job, is_trials) {
            // Sibling jobs with one setup are attempts. That takes a harness's word for the setup.
            let is_attempt = is_trials && shared.model.is_some();
            let place = names::absolute(&if is_attempt { names::parent(job) } else { job.clone() });
            homes.insert((job.clone(), setup), (place, shared));
        }
    }
    let mut groups: BTreeMap<&(PathBuf, Arc<Setup>), Group> = BTreeMap::new();
    for (mut info, reduced) in members {
        let home = &homes[&(info.job.clone(), info.setup.clone())];
        let group = groups.entry(home).or_default();
        group.jobs.insert(info.job.clone());
        group.setup = home.1.clone();
        info.setup = home.1.clone();
        group.members.push((info, reduced));
    }
    groups.into_values().collect()
}

fn add_subagents(groups: &mut [Group], mut subagents: Vec<Member>) {
    if subagents.is_empty() {
        return;
    }
    let ids = |(index, group): (usize, &Group)| -> Vec<_> {
        group.members.iter().map(|(info, _)| (info.id.clone(), index)).collect()
    };
    let mut group_of: FxHashMap<String, usize> = groups.iter().enumerate().flat_map(ids).collect();
    // Each round places one level, and every chain of parents ends at a run that is placed.
    while !subagents.is_empty() {
        for member in std::mem::take(&mut subagents) {
            match member.0.parent.as_ref().and_then(|parent| group_of.get(parent)).copied() {
                Some(index) => {
                    group_of.insert(member.0.id.clone(), index);
                    groups[index].members.push(member);
                }
                None => subagents.push(member),
            }
        }
    }
}

fn configuration(
    group: Group,
    name: String,
    taxonomy_of: &dyn Fn(Scheme) -> Arc<Taxonomy>,
    misfits: &mut FxHashSet<String>,
) -> Config {
    let mut config = Config::new(name, factors(&group.setup), taxonomy_of(scheme(&group)));
    for (info, reduced) in group.members {
        let Some(Reduced { scheme, units, measures }) = reduced else {
            config.unlogged.push(*info);
            continue;
        };
        if !Arc::ptr_eq(&taxonomy_of(scheme), &config.taxonomy) {
            misfits.insert(info.id.clone());
        }
        config.add(Record { info, units, stage: None, measures });
    }
    config
}

/// The scheme that suits most of the group's runs.
fn scheme(group: &Group) -> Scheme {
    let own_runs = group.members.iter().filter(|(info, _)| info.parent.is_none());
    let votes = own_runs.filter_map(|(info, reduced)| {
        reduced.as_ref().map(|r| r.scheme).or_else(|| domain::of_info(info))
    });
    let (swe, other): (Vec<_>, Vec<_>) = votes.partition(|&scheme| scheme == Scheme::Swe);
    if swe.len() > other.len() { Scheme::Swe } else { Scheme::Terminal }
}

pub fn factors(setup: &Setup) -> Vec<(String, String)> {
    let main = [("model", &setup.model), ("agent", &setup.agent), ("benchmark", &setup.benchmark)];
    let is_free = |name: &str| main.iter().all(|(taken, level)| *taken != name || level.is_none());
    let settings = setup.settings.clone().into_iter().filter(|(name, _)| is_free(name));
    main.iter()
        .filter_map(|(name, level)| Some((name.to_string(), (*level).clone()?)))
        .chain(settings)
        .collect()
}

impl Group {
    pub fn first_job(&self) -> &Path {
        self.jobs.first().map_or(Path::new(""), PathBuf::as_path)
    }
}
