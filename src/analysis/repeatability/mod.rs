//! How alike a configuration's attempts at one task are.

mod signature;
mod similarity;
pub mod tables;

use rustc_hash::FxHashMap;

pub use signature::Signature;
use similarity::mean_similarity;

use crate::label::Unit;
use crate::stats::inference::mean;

/// The scores of one task. A part for which no attempt has data is `None`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Repeatability {
    pub attempts: usize,
    pub plan: Option<f64>,
    pub tool_path: Option<f64>,
    pub states: Option<f64>,
    pub output: Option<f64>,
    /// The share of attempts whose whole trace is the most common one.
    pub reproducibility: f64,
    /// The first turn at which not all attempts use the same tools.
    pub tools_part_at: Option<u32>,
    /// The first turn at which not all attempts make the very same calls.
    pub calls_part_at: Option<u32>,
}

impl Repeatability {
    /// `None` with fewer than two attempts.
    pub fn of(attempts: &[(&Signature, &[Unit])]) -> Option<Self> {
        if attempts.len() < 2 {
            return None;
        }
        let states: Vec<Vec<u32>> = attempts.iter().map(|(_, units)| states(units)).collect();
        let signatures = || attempts.iter().map(|(signature, _)| *signature);
        let traces: Vec<[Option<&[u32]>; 4]> = signatures()
            .zip(&states)
            .map(|(run, states)| {
                [run.plan.as_deref(), if_any(&run.tools), if_any(states), run.output.as_deref()]
            })
            .collect();
        let [plan, tool_path, states, output] = [0, 1, 2, 3].map(|part| {
            traces.iter().find_map(|trace| trace[part])?;
            mean_similarity(&Vec::from_iter(traces.iter().map(|t| t[part].unwrap_or_default())))
        });
        let mut alike: FxHashMap<_, usize> = FxHashMap::default();
        traces.iter().for_each(|trace| *alike.entry(trace).or_default() += 1);
        Some(Self {
            attempts: attempts.len(),
            plan,
            tool_path,
            states,
            output,
            reproducibility: *alike.values().max()? as f64 / attempts.len() as f64,
            tools_part_at: first_difference(signatures().map(|run| &run.turn_tools[..])),
            calls_part_at: first_difference(signatures().map(|run| &run.turn_calls[..])),
        })
    }

    /// The Determinism Index: the mean of the parts that have data.
    pub fn index(&self) -> Option<f64> {
        let parts = [self.plan, self.tool_path, self.states, self.output].into_iter().flatten();
        mean(&parts.collect::<Vec<_>>())
    }
}

/// The labels, with repeats collapsed.
fn states(units: &[Unit]) -> Vec<u32> {
    let labels = units.iter().filter_map(|unit| unit.label.as_ref());
    let mut states: Vec<u32> = labels.map(|label| label.category.into()).collect();
    states.dedup();
    states
}

fn if_any(items: &[u32]) -> Option<&[u32]> {
    (!items.is_empty()).then_some(items)
}

/// From 1. A run that has ended differs from one that goes on.
fn first_difference<'a>(mut runs: impl Iterator<Item = &'a [u32]>) -> Option<u32> {
    let first = runs.next()?;
    let shared = |run: &[u32]| run.iter().zip(first).take_while(|(a, b)| a == b).count();
    runs.filter(|&run| run != first).map(|run| shared(run) as u32 + 1).min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::label::Label;

    fn attempt(tools: &[u32], labels: &[u8], output: &[u32]) -> (Signature, Vec<Unit>) {
        let label = |category| Label { category, confidence: None, by: None, reason: "".into() };
        let unit = |&category: &u8| Unit { turn: None, action: None, label: Some(label(category)) };
        let signature = Signature {
            plan: None,
            tools: tools.to_vec(),
            turn_tools: tools.to_vec(),
            turn_calls: tools.to_vec(),
            output: Some(output.to_vec()),
        };
        (signature, labels.iter().map(unit).collect())
    }

    fn score(attempts: &[(Signature, Vec<Unit>)]) -> Option<Repeatability> {
        Repeatability::of(&Vec::from_iter(attempts.iter().map(|(run, units)| (run, &units[..]))))
    }

    #[test]
    fn three_attempts_worked_out_by_hand() {
        let usual = attempt(&[1, 2, 3, 4], &[0, 0, 2, 3], &[7, 8]);
        let other = attempt(&[1, 2, 4], &[0, 2, 3], &[7, 9]);
        let found = score(&[usual.clone(), other, usual]).unwrap();
        let (tool_path, output) = ((0.75 + 1.0 + 0.75) / 3.0, (0.5 + 1.0 + 0.5) / 3.0);
        assert_eq!((found.plan, found.states), (None, Some(1.0)));
        assert_eq!((found.tool_path, found.output), (Some(tool_path), Some(output)));
        assert_eq!(found.index(), Some((tool_path + 1.0 + output) / 3.0));
        assert_eq!((found.reproducibility, found.tools_part_at), (2.0 / 3.0, Some(3)));
    }

    #[test]
    fn identical_attempts_never_part_and_one_alone_has_no_score() {
        let run = attempt(&[1, 2], &[0, 1], &[]);
        let found = score(&[run.clone(), run.clone()]).unwrap();
        assert_eq!((found.index(), found.reproducibility), (Some(1.0), 1.0));
        assert_eq!(found.calls_part_at, None);
        let longer = attempt(&[1, 2, 3], &[], &[]);
        assert_eq!(score(&[run.clone(), longer]).unwrap().calls_part_at, Some(3));
        assert_eq!(score(&[run]), None);
    }
}
