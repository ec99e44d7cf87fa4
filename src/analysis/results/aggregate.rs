//! Figures over runs, each with the number of runs that it rests on.

use crate::stats::inference::{self, Estimate, clustered_share};

/// A share, with a 95% interval that has the task as its unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// How many runs, or for a share of calls how many calls, are of the kind.
    pub count: usize,
    pub runs: usize,
    pub tasks: usize,
}

/// A mean or a median.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stat {
    pub value: f64,
    pub runs: usize,
}

impl Rate {
    /// All the parts over all the wholes. Each run gives its task, a part and a whole, in the order
    /// of tasks.
    pub(super) fn pooled<'a>(runs: impl Iterator<Item = (&'a str, (u32, u32))>) -> Option<Self> {
        Self::new(runs, |part, whole| (part, whole))
    }

    /// The share of the runs that are of a kind.
    pub(super) fn of_runs<'a>(runs: impl Iterator<Item = (&'a str, bool)>) -> Option<Self> {
        Self::pooled(runs.map(|(task, is)| (task, (is.into(), 1))))
    }

    /// The mean over tasks of the share of their runs that are of a kind.
    pub(super) fn of_tasks<'a>(runs: impl Iterator<Item = (&'a str, bool)>) -> Option<Self> {
        Self::new(runs.map(|(task, is)| (task, (is.into(), 1))), |part, whole| (part / whole, 1.0))
    }

    fn new<'a>(
        runs: impl Iterator<Item = (&'a str, (u32, u32))>,
        weigh: fn(f64, f64) -> (f64, f64),
    ) -> Option<Self> {
        let runs: Vec<_> = runs.collect();
        let totals = |runs: &[(&str, (u32, u32))]| {
            runs.iter().fold((0.0, 0.0), |(parts, wholes), &(_, (part, whole))| {
                (parts + f64::from(part), wholes + f64::from(whole))
            })
        };
        let tasks = runs.chunk_by(|a, b| a.0 == b.0).map(totals);
        let tasks: Vec<_> = tasks.map(|(part, whole)| weigh(part, whole)).collect();
        let (count, units) = totals(&runs);
        let Estimate { value, low, high } = clustered_share(&tasks, units)?;
        Some(Self { value, low, high, count: count as usize, runs: runs.len(), tasks: tasks.len() })
    }
}

impl Stat {
    pub fn mean(values: impl Iterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.collect();
        Some(Self { value: inference::mean(&values)?, runs: values.len() })
    }

    pub fn median(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.collect();
        Some(Self { value: inference::median(&mut values)?, runs: values.len() })
    }
}
