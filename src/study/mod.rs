//! What a user says about their study: names, factors, order, families and prices.

mod file;
mod filter;
mod levels;
mod pattern;
pub mod prices;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use filter::{Condition, Factors};
pub use levels::{Levels, budget_tokens, is_budget, tier_number};
use pattern::Pattern;

/// The factor whose levels are never pooled.
pub const BENCHMARK: &str = "benchmark";
pub const TIER: &str = "tier";
pub const MODEL: &str = "model";
/// Stands for a configuration's name wherever a factor can be named. So does `config`, unless the
/// study has a factor of that name.
pub const CONFIG: &str = "configuration";

#[derive(Debug, Clone, Default)]
pub struct Study {
    pub title: Option<String>,
    pub prices: prices::Prices,
    pub levels: Levels,
    pub families: Vec<Family>,
    /// The factors of a grid's rows, unless the command line names others.
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// The factors that the user named, as against those that come from the logs.
    pub declared: Vec<String>,
    pattern: Option<Pattern>,
    defaults: Vec<(String, String)>,
    listed: Vec<Listed>,
}

/// One contrast, whose tests are corrected together within each benchmark.
#[derive(Debug, Clone, PartialEq)]
pub struct Family {
    pub name: Option<String>,
    /// A configuration's name, a level, or `factor=level`.
    pub baseline: String,
    /// Which configurations take part.
    pub within: Vec<Condition>,
}

/// A configuration that the study file lists.
#[derive(Debug, Clone)]
struct Listed {
    name: Option<String>,
    /// Canonical, so that it does not matter from where a folder was reached.
    paths: Vec<PathBuf>,
    factors: Vec<(String, String)>,
}

/// Where a job belongs in the study. Jobs with equal placements make one configuration.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    /// Its place in the study file's list. Those that are not listed come last.
    pub rank: usize,
    pub name: String,
    /// These take the place of logged factors of the same name.
    pub factors: Vec<(String, String)>,
}

impl Study {
    /// `factors` is a pattern from the command line, which takes the place of the file's.
    pub fn load(file: Option<&Path>, factors: Option<&str>) -> Result<Self> {
        let read = |path: &Path| file::read(path).with_context(|| path.display().to_string());
        let mut study = file.map(read).transpose()?.unwrap_or_default();
        if let Some(text) = factors {
            study.pattern = Some(text.parse().context("--factors")?);
        }
        let in_pattern = study.pattern.iter().flat_map(Pattern::names);
        let listed = study.listed.iter().flat_map(|listed| &listed.factors);
        let names = in_pattern.chain(listed.chain(&study.defaults).map(|(name, _)| name));
        names.cloned().collect::<Vec<_>>().iter().for_each(|name| study.declare(name));
        Ok(study)
    }

    /// Takes a factor as one that the user named.
    pub fn declare(&mut self, factor: &str) {
        if self.declared.iter().all(|known| known != factor) {
            self.declared.push(factor.to_owned());
        }
    }

    /// The place of a job that was found under one of `paths`, or `None` if the study says nothing
    /// of it. This looks at the disk, so ask once for each job.
    pub fn place(&self, job: &Path, paths: &[PathBuf]) -> Option<Placement> {
        let matched = self.pattern.as_ref().and_then(|pattern| pattern.find(job, paths));
        let rank = self.listing(job);
        let listed = rank.map(|rank| &self.listed[rank]);
        let given = listed.map_or(&[][..], |listed| &listed.factors);
        let name = match (listed.and_then(|listed| listed.name.clone()), &matched, listed) {
            (Some(name), _, _) => name,
            (None, Some(matched), _) => matched.path.clone(),
            (None, None, Some(listed)) => listed.paths[0].file_name()?.display().to_string(),
            (None, None, None) => return None,
        };
        let mut factors = matched.map(|matched| matched.factors).unwrap_or_default();
        factors.retain(|(name, _)| given.iter().all(|(other, _)| other != name));
        factors.extend_from_slice(given);
        Some(Placement { rank: rank.unwrap_or(usize::MAX), name, factors })
    }

    /// Whether a job that has no place was meant to have one.
    pub fn places_jobs(&self) -> bool {
        self.pattern.is_some() || !self.listed.is_empty()
    }

    /// Whether the file's list of configurations sets their order, and not their factors.
    pub fn lists_in_order(&self) -> bool {
        self.pattern.is_none() && !self.listed.is_empty()
    }

    /// Adds the default levels to a configuration's factors, and gives each its display name.
    pub fn complete(&self, factors: &mut Vec<(String, String)>) {
        for (name, level) in &self.defaults {
            if factors.iter().all(|(other, _)| other != name) {
                factors.push((name.clone(), level.clone()));
            }
        }
        for (name, level) in factors {
            *level = self.levels.display(name, level).to_owned();
        }
    }

    /// The listed configuration whose folder holds the job most closely, else the only one that
    /// names a folder inside the job.
    fn listing(&self, job: &Path) -> Option<usize> {
        if self.listed.is_empty() {
            return None;
        }
        let job = Path::new(".").join(job).canonicalize().ok()?;
        let folders = self.listed.iter().enumerate();
        let folders: BTreeMap<&PathBuf, usize> = folders
            .flat_map(|(rank, listed)| listed.paths.iter().map(move |path| (path, rank)))
            .collect();
        let around = folders.iter().rfind(|(path, _)| job.starts_with(path));
        around.map(|(_, &rank)| rank).or_else(|| {
            let mut inside = folders.iter().filter(|(path, _)| path.starts_with(&job));
            let (_, &rank) = inside.next()?;
            inside.all(|(_, &other)| other == rank).then_some(rank)
        })
    }
}
