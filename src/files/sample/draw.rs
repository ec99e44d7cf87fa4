//! Drawing runs by stratum, and dealing them to annotators.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use super::record::{Drawn, Sample, Stratum, VERSION};
use super::strata::{CONFIG, Grain};
use crate::analysis::{Config, Record};
use crate::text::count;

#[derive(Debug, Clone)]
pub struct Plan {
    pub runs: usize,
    pub seed: u64,
    /// The factors that make the strata, beside the outcome.
    pub by: Vec<String>,
    /// Whether strata get equal numbers of runs, and not numbers in proportion to their size.
    pub balance: bool,
    pub annotators: Vec<String>,
    pub overlap: Overlap,
}

/// How many of the drawn runs every annotator gets.
#[derive(Debug, Clone, Copy)]
pub enum Overlap {
    Runs(usize),
    Share(f64),
}

impl FromStr for Overlap {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let share = match (text, text.strip_suffix('%'), text.parse()) {
            (_, _, Ok(runs)) => return Ok(Self::Runs(runs)),
            ("all", ..) => Some(1.0),
            ("none", ..) => Some(0.0),
            (_, Some(percent), _) => percent.parse().ok().map(|percent: f64| percent / 100.0),
            _ => text.parse().ok(),
        };
        let share = share.filter(|share| (0.0..=1.0).contains(share));
        share.map(Self::Share).ok_or("give a number of runs, a share such as 20%, or all")
    }
}

impl Plan {
    /// The sample, and a remark if it had to differ from the plan.
    pub fn draw(&self, runs: &[(&Config, &Record)]) -> Result<(Sample, Option<String>)> {
        self.check_factors(runs)?;
        let size = self.runs.min(runs.len());
        let grains =
            Grain::down_from(&self.by).map(|grain| (grain, grain.divide(runs.iter().copied())));
        let finest = grains[0].1.len();
        let fitting = grains.into_iter().find(|(_, strata)| strata.len() <= size);
        let (grain, members) = fitting.context("--runs must be at least one for each taxonomy")?;
        let remark = (members.len() < finest).then(|| {
            let instead =
                if grain == Grain::Outcome { "by outcome alone" } else { "with no strata" };
            format!(
                "{} cannot fill {finest} strata, so they are drawn {instead}.",
                count(size, "run")
            )
        });

        let sizes: Vec<_> = members.values().map(Vec::len).collect();
        let (mut strata, mut drawn) = (Vec::new(), Vec::new());
        for ((name, mut members), share) in
            members.into_iter().zip(allot(&sizes, size, self.balance))
        {
            members.sort_by_cached_key(|&run| self.lot("draw", &runs[run].1.info.id));
            drawn.extend(members[..share].iter().map(|&run| runs[run]).map(|(config, record)| {
                Drawn {
                    run: record.info.id.clone(),
                    source: record.info.source.clone(),
                    config: config.name.clone(),
                    task: record.info.task.clone(),
                    stratum: strata.len(),
                    weight: members.len() as f64 / share as f64,
                    annotators: Vec::new(),
                }
            }));
            strata.push(Stratum { name, runs: members.len(), drawn: share });
        }
        self.deal(&mut drawn)?;
        drawn.sort_by_cached_key(|run| self.lot("order", &run.run));
        let (seed, annotators) = (self.seed, self.annotators.clone());
        Ok((Sample { version: VERSION, seed, annotators, strata, runs: drawn }, remark))
    }

    fn check_factors(&self, runs: &[(&Config, &Record)]) -> Result<()> {
        let factors = runs.iter().flat_map(|(config, _)| &config.factors);
        let mut known: Vec<_> = factors.map(|(name, _)| name.as_str()).chain([CONFIG]).collect();
        known.sort_unstable();
        known.dedup();
        for factor in &self.by {
            let (is_known, known) = (known.contains(&factor.as_str()), known.join(", "));
            ensure!(is_known, "--by: `{factor}` is none of {known} or outcome");
        }
        Ok(())
    }

    /// A run's place in a random order. A hash keeps it the same in every release.
    fn lot(&self, purpose: &str, run: &str) -> [u8; 32] {
        blake3::hash(format!("{} {purpose} {run}", self.seed).as_bytes()).into()
    }

    /// The runs come by stratum, so dealing them in turn gives everyone a like share of each.
    fn deal(&self, runs: &mut [Drawn]) -> Result<()> {
        let (all, people) = (runs.len(), self.annotators.len());
        let shared = match self.overlap {
            Overlap::Runs(shared) => shared,
            Overlap::Share(share) => (share * all as f64).round() as usize,
        };
        ensure!(shared <= all, "--overlap is {shared}, but the sample has {}", count(all, "run"));
        ensure!(
            shared > 0 || all >= people,
            "{} cannot go round {people} annotators",
            count(all, "run")
        );
        let mut turns = self.annotators.iter().cycle();
        for (index, run) in runs.iter_mut().enumerate() {
            let is_shared = (index + 1) * shared / all > index * shared / all;
            run.annotators = match is_shared {
                true => self.annotators.clone(),
                false => turns.next().into_iter().cloned().collect(),
            };
        }
        Ok(())
    }
}

/// How many runs each stratum gives: one at least, and the rest by Webster's method.
fn allot(sizes: &[usize], total: usize, balance: bool) -> Vec<usize> {
    let mut shares = vec![1; sizes.len()];
    for _ in sizes.len()..total {
        let claim = |stratum: usize| {
            let size = if balance { 1.0 } else { sizes[stratum] as f64 };
            size / (shares[stratum] as f64 + 0.5)
        };
        let open = (0..sizes.len()).filter(|&stratum| shares[stratum] < sizes[stratum]);
        if let Some(stratum) = open.max_by(|&a, &b| claim(a).total_cmp(&claim(b))) {
            shares[stratum] += 1;
        }
    }
    shares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stratum_gives_at_least_one_run_and_no_more_than_it_has() {
        assert_eq!(allot(&[60, 30, 1], 10, false), [6, 3, 1]);
        assert_eq!(allot(&[60, 30, 2], 10, true), [4, 4, 2]);
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let sizes: Vec<_> = (0..random.usize(1..8)).map(|_| random.usize(1..20)).collect();
            let total = random.usize(sizes.len()..=sizes.iter().sum());
            let shares = allot(&sizes, total, random.bool());
            assert_eq!(shares.iter().sum::<usize>(), total);
            assert!(shares.iter().zip(&sizes).all(|(share, size)| (1..=*size).contains(share)));
        }
    }
}
