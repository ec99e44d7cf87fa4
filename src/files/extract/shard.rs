//! One worker's part of a study.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::analysis::Dataset;
use crate::run::RunInfo;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub of: u32,
}

impl Shard {
    /// A run's source is known as soon as it is read, and is the same for every worker.
    pub fn holds(self, info: &RunInfo) -> bool {
        xxh3_64(info.source.as_bytes()) % u64::from(self.of) + 1 == u64::from(self.number)
    }

    /// Drops the other workers' runs, and gives a hash of the whole study as it was.
    pub fn cut(self, dataset: &mut Dataset) -> String {
        let mut hasher = Xxh3::new();
        for config in &mut dataset.configs {
            hasher.update(
                format!("{} {:?} {}", config.name, config.factors, config.taxonomy.name).as_bytes(),
            );
            for (info, _) in config.members() {
                let facts = (&info.id, &info.source, info.outcome.resolved(), info.usage.cost);
                hasher.update(format!("{facts:?}").as_bytes());
            }
            config.runs.retain(|record| self.holds(&record.info));
            config.subagents.retain(|record| self.holds(&record.info));
            config.unlogged.retain(|info| self.holds(info));
        }
        format!("{:016x}", hasher.digest())
    }

    pub fn folder_name(self) -> String {
        format!("shard-{:04}-of-{:04}", self.number, self.of)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
        let (number, of) = numbers.ok_or("give it as I/N, such as 3/8")?;
        (1..=of).contains(&number).then_some(Self { number, of }).ok_or("I counts from 1 to N")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.of)
    }
}
