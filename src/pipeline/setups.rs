//! Deciding which of a job's setups are one and the same.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::run::Setup;

/// The agent, the model and the data set, where each is known.
type Key<'a> = [Option<&'a str>; 3];

fn key(setup: &Setup) -> Key<'_> {
    // One model goes by several names behind gateways: `gpt-5`, `openai/gpt-5`, `@openai/gpt-5`.
    let model = setup.model.as_deref().and_then(|name| name.rsplit('/').next());
    [setup.agent.as_deref(), model, setup.benchmark.as_deref()]
}

/// For each setup in a job, that of the configuration which its runs belong to.
///
/// A job is split by agent, model and data set. A job of trials is split by the agent's arguments
/// too, since a harness runs several variants in one job.
pub fn shared_setups(
    in_job: &BTreeSet<Arc<Setup>>,
    is_trials: bool,
) -> Vec<(Arc<Setup>, Arc<Setup>)> {
    let keys: BTreeSet<Key> = in_job.iter().map(|setup| key(setup)).collect();
    let mut classes: BTreeMap<_, Vec<&Arc<Setup>>> = BTreeMap::new();
    for setup in in_job {
        // The step limit is written down only by a trial that gets to its end.
        let arguments = setup.settings.iter().filter(|(name, _)| is_trials && *name != "max_steps");
        classes
            .entry((completed(key(setup), &keys), arguments.collect::<Vec<_>>()))
            .or_default()
            .push(setup);
    }
    let with_merged = |class: Vec<&Arc<Setup>>| {
        let shared = Arc::new(merged(&class));
        class.into_iter().map(|setup| (setup.clone(), shared.clone())).collect::<Vec<_>>()
    };
    classes.into_values().flat_map(with_merged).collect()
}

/// A run that crashed early records less than the others. It takes the one fuller key that it
/// agrees with, if there is just one.
fn completed<'a>(own: Key<'a>, keys: &BTreeSet<Key<'a>>) -> Key<'a> {
    let extends = |full: &Key, part: &Key| {
        full.iter().zip(part).all(|(full, part)| part.is_none() || full == part)
    };
    let fuller: Vec<&Key> = keys.iter().filter(|other| extends(other, &own)).collect();
    fuller
        .iter()
        .find(|full| fuller.iter().all(|other| extends(full, other)))
        .map_or(own, |full| **full)
}

/// What the setups say between them. A setting on which they differ is no factor, and is dropped.
fn merged(class: &[&Arc<Setup>]) -> Setup {
    let shortest = |field: fn(&Setup) -> &Option<String>| {
        class.iter().filter_map(|setup| field(setup).clone()).min_by_key(String::len)
    };
    let mut settings: BTreeMap<String, String> =
        class.iter().flat_map(|setup| setup.settings.clone()).collect();
    settings.retain(|name, level| {
        class.iter().all(|setup| setup.settings.get(name).is_none_or(|own| own == level))
    });
    Setup {
        agent: shortest(|s| &s.agent),
        model: shortest(|s| &s.model),
        benchmark: shortest(|s| &s.benchmark),
        settings,
    }
}
