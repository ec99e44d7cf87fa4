//! Sorting runs into configurations.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::setups::shared_setups;
use super::{Reduced, naming};
use crate::analysis::{Config, Record};
use crate::label::{Scheme, Taxonomy, domain};
use crate::read::{Reading, names};
use crate::run::{RunInfo, Setup};
use crate::study::Study;
use crate::text::natural_order;

/// The runs of one configuration, before it has a name.
#[derive(Default)]
pub struct Group {
    pub jobs: BTreeSet<PathBuf>,
    pub setup: Arc<Setup>,
    /// A run with no log has nothing reduced.
    members: Vec<(RunInfo, Option<Reduced>)>,
}

/// The configurations in order, and the ids of the runs that were labelled under another
/// taxonomy than most of their configuration.
pub fn configurations(
    reading: Reading<Reduced>,
    study: &Study,
    taxonomy_of: &dyn Fn(Scheme) -> Arc<Taxonomy>,
) -> Result<(Vec<Config>, FxHashSet<String>)> {
    let logged = reading.runs.into_iter().map(|(info, reduced)| (info, Some(reduced)));
    let members = logged.chain(reading.unlogged.into_iter().map(|info| (info, None)));
    let (subagents, members): (Vec<_>, Vec<_>) =
        members.partition(|(info, _)| info.parent.is_some());
    let mut groups = by_job_and_setup(members, &reading.trial_jobs);
    add_subagents(&mut groups, subagents);
    let names = naming::names(&groups);
    let mut misfits = FxHashSet::default();
    let mut configs: Vec<Config> = groups
        .into_iter()
        .zip(names)
        .map(|(group, name)| configuration(group, name, study, taxonomy_of, &mut misfits))
        .collect();
    configs.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok((configs, misfits))
}

fn by_job_and_setup(
    members: Vec<(RunInfo, Option<Reduced>)>,
    trial_jobs: &BTreeSet<PathBuf>,
) -> Vec<Group> {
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

fn add_subagents(groups: &mut [Group], mut subagents: Vec<(RunInfo, Option<Reduced>)>) {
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
    mut group: Group,
    name: String,
    study: &Study,
    taxonomy_of: &dyn Fn(Scheme) -> Arc<Taxonomy>,
    misfits: &mut FxHashSet<String>,
) -> Config {
    let taxonomy = taxonomy_of(scheme(&group));
    let factors = factors(&group.setup);
    let mut config = Config {
        name,
        factors,
        taxonomy,
        runs: Vec::new(),
        subagents: Vec::new(),
        unlogged: Vec::new(),
    };
    group.members.sort_by(|(a, _), (b, _)| {
        natural_order(&a.task, &b.task).then_with(|| natural_order(&a.source, &b.source))
    });
    let mut attempts: FxHashMap<String, u32> = FxHashMap::default();
    let mut prices = FxHashMap::default();
    for (mut info, reduced) in group.members {
        if info.parent.is_none() {
            info.attempt =
                *attempts.entry(info.task.clone()).and_modify(|count| *count += 1).or_insert(1);
        }
        if let (None, Some(model)) = (info.usage.cost, &info.setup.model) {
            let price = prices.entry(model.clone()).or_insert_with(|| study.prices.of(model));
            info.usage.cost = price.and_then(|price| price.cost(&info.usage));
        }
        let Some(Reduced { scheme, units, measures }) = reduced else {
            config.unlogged.push(info);
            continue;
        };
        if !Arc::ptr_eq(&taxonomy_of(scheme), &config.taxonomy) {
            misfits.insert(info.id.clone());
        }
        let records = if info.parent.is_some() { &mut config.subagents } else { &mut config.runs };
        records.push(Record { info, units, stage: None, measures });
    }
    inherit_attempts(&mut config);
    config
}

fn inherit_attempts(config: &mut Config) {
    let parents: FxHashMap<&str, &RunInfo> =
        config.records().map(|record| (record.info.id.as_str(), &record.info)).collect();
    let above = |info: &&RunInfo| parents.get(info.parent.as_deref()?).copied();
    let root = |record: &Record| {
        let parent = record.info.parent.as_deref().and_then(|id| parents.get(id).copied());
        std::iter::successors(parent, above).last().map_or(1, |root| root.attempt)
    };
    let attempts: Vec<u32> = config.subagents.iter().map(root).collect();
    for (record, attempt) in config.subagents.iter_mut().zip(attempts) {
        record.info.attempt = attempt;
    }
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
