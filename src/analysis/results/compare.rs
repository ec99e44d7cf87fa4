//! Paired tests between configurations, corrected within their families.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::contrast::Pair;
use super::{Attempt, Results, Summary};
use crate::analysis::profile::Bands;
use crate::label::UnitKind;
use crate::stats::inference::{ALPHA, Paired, benjamini_hochberg, mean};

/// One configuration against its baseline.
#[derive(Clone, Copy)]
pub struct Comparison<'r> {
    pub config: &'r Summary<'r>,
    pub baseline: &'r Summary<'r>,
    /// The contrast's name. With the benchmark, it makes the family.
    pub family: &'r str,
    /// The factor that the two differ in, or `config` if they were not matched on factors.
    pub factor: &'r str,
    results: &'r Results<'r>,
    index: usize,
}

/// A test, with its q-value in its family.
#[derive(Debug, Clone, Copy)]
pub struct Tested {
    pub paired: Paired,
    pub q: f64,
}

impl Tested {
    pub fn is_significant(&self) -> bool {
        self.q < ALPHA
    }
}

/// The tests of what the benchmark says.
#[derive(Debug, Clone)]
pub struct Tests {
    success: Option<Tested>,
    f2pf: Option<Tested>,
}

/// A paired difference in behaviour or cost.
#[derive(Debug, Clone)]
pub struct Difference {
    pub measure: Measure,
    pub tested: Tested,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Measure {
    Cost,
    Turns,
    ToolCalls,
    TokensPerCall,
    NoEdit,
    /// The units in a phase. Together they make up the length.
    Phase(String),
}

/// The tasks that two configurations have a value for.
#[derive(Debug, Default)]
pub struct Pairing<'r> {
    pub tasks: Vec<&'r str>,
    /// In step with the tasks: the mean over the configuration's attempts, and over the baseline's.
    pub values: Vec<(f64, f64)>,
    /// The tasks that only the configuration has, and those that only the baseline has.
    pub unpaired: (usize, usize),
    /// The tasks that the two ran in different revisions.
    pub revised: usize,
}

impl Results<'_> {
    /// The comparisons of the shown configurations. Their families hold the hidden ones too.
    pub fn comparisons(&self) -> Vec<Comparison<'_>> {
        self.every_comparison().into_iter().filter(|each| self.shows(each.config)).collect()
    }

    /// The same comparisons, by family.
    pub fn families(&self) -> Vec<Vec<Comparison<'_>>> {
        let mut families: Vec<Vec<Comparison>> = Vec::new();
        for each in self.comparisons() {
            match families.iter_mut().find(|family| family[0].key() == each.key()) {
                Some(family) => family.push(each),
                None => families.push(vec![each]),
            }
        }
        families
    }

    /// What a reader should know of how the comparisons were chosen.
    pub fn comparison_notes(&self) -> &[String] {
        &self.plan.notes
    }

    fn every_comparison(&self) -> Vec<Comparison<'_>> {
        let pairs = self.plan.pairs.iter().enumerate();
        pairs
            .map(|(index, Pair { family, factor, config, baseline })| Comparison {
                config: &self.all[*config],
                baseline: &self.all[*baseline],
                family,
                factor,
                results: self,
                index,
            })
            .collect()
    }

    fn test_outcomes(&self) -> Vec<Tests> {
        let all = self.every_comparison();
        let test = |each: &Comparison| {
            let f2pf = each.pair(|run| run.f2pf());
            let success = Paired::shares(&each.verdicts().values);
            Tests {
                success: success.map(untested),
                f2pf: Paired::signs(&f2pf.values).map(untested),
            }
        };
        let mut tests: Vec<Tests> = all.par_iter().map(test).collect();
        correct(
            all.iter().zip(&mut tests).filter_map(|(c, t)| Some((c.key(), t.success.as_mut()?))),
        );
        correct(all.iter().zip(&mut tests).filter_map(|(c, t)| Some((c.key(), t.f2pf.as_mut()?))));
        tests
    }

    fn test_behaviour(&self) -> Vec<Vec<Difference>> {
        let all = self.every_comparison();
        let mut differences: Vec<_> = all.par_iter().map(Comparison::measure).collect();
        correct(all.iter().zip(&mut differences).flat_map(|(each, differences)| {
            differences
                .iter_mut()
                .map(|d| ((each.key(), d.measure == Measure::Cost), &mut d.tested))
        }));
        differences
    }
}

fn untested(paired: Paired) -> Tested {
    Tested { paired, q: 1.0 }
}

/// Sets the q-values of the tests that share each key.
fn correct<'t, K: Ord>(tests: impl Iterator<Item = (K, &'t mut Tested)>) {
    let mut families: BTreeMap<K, Vec<&mut Tested>> = BTreeMap::new();
    for (family, test) in tests {
        families.entry(family).or_default().push(test);
    }
    for family in families.into_values() {
        let p: Vec<f64> = family.iter().map(|test| test.paired.p).collect();
        family.into_iter().zip(benjamini_hochberg(&p)).for_each(|(test, q)| test.q = q);
    }
}

impl<'r> Comparison<'r> {
    /// `None` if no task has a verdict on both sides.
    pub fn success(&self) -> Option<Tested> {
        self.tests().success
    }

    pub fn f2pf(&self) -> Option<Tested> {
        self.tests().f2pf
    }

    pub fn differences(&self) -> &'r [Difference] {
        &cached(&self.results.differences, || self.results.test_behaviour())[self.index]
    }

    pub fn difference(&self, measure: &Measure) -> Option<Tested> {
        self.differences().iter().find(|each| each.measure == *measure).map(|each| each.tested)
    }

    /// Each task's success fraction on both sides.
    pub fn verdicts(&self) -> Pairing<'r> {
        let sides = [self.config, self.baseline].map(|side| side.attempts.iter());
        self.pair_among(sides, |run| run.resolved().map(f64::from))
    }

    /// The change in length, in the units that the phases count.
    pub fn length(&self) -> Option<Tested> {
        let by_action = self.config.taxonomy().unit == UnitKind::Action;
        self.difference(if by_action { &Measure::ToolCalls } else { &Measure::Turns })
    }

    /// The parts of the change in length.
    pub fn phases(&self) -> impl Iterator<Item = (&'r str, Tested)> {
        self.differences().iter().filter_map(|each| match &each.measure {
            Measure::Phase(name) => Some((name.as_str(), each.tested)),
            _ => None,
        })
    }

    /// The family: a contrast within a benchmark.
    pub fn key(&self) -> (&'r str, &'r str) {
        (&self.config.benchmark, self.family)
    }

    fn tests(&self) -> &'r Tests {
        &cached(&self.results.tests, || self.results.test_outcomes())[self.index]
    }

    fn measure(&self) -> Vec<Difference> {
        let count = |get: fn(&Attempt) -> Option<f64>| Paired::means(&self.pair(get).values);
        let mut found = vec![
            (Measure::Cost, count(|run| run.info.usage.cost)),
            (Measure::Turns, count(|run| Some(run.measures()?.turns.into()))),
            (Measure::ToolCalls, count(|run| Some(run.measures()?.tool_calls.into()))),
            (Measure::TokensPerCall, count(|run| run.measures()?.tokens_per_call)),
        ];
        let taxonomy = self.config.taxonomy();
        if taxonomy == self.baseline.taxonomy() {
            let no_edit = self.pair(|run| run.no_edit().map(f64::from));
            found.push((Measure::NoEdit, Paired::shares(&no_edit.values)));
            let bands = Bands::of(taxonomy);
            for (index, band) in bands.phases().iter().enumerate() {
                let units = self.pair(|run| run.units_in(&bands, index));
                // A phase that neither side entered would only dilute the family.
                if units.values.iter().any(|&values| values != (0.0, 0.0)) {
                    found.push((Measure::Phase(band.name.clone()), Paired::means(&units.values)));
                }
            }
        }
        let tested = |(measure, paired): (_, Option<_>)| {
            Some(Difference { measure, tested: untested(paired?) })
        };
        found.into_iter().filter_map(tested).collect()
    }

    fn pair(&self, value: impl Fn(&Attempt) -> Option<f64>) -> Pairing<'r> {
        self.pair_among([self.config, self.baseline].map(Summary::measured), value)
    }

    fn pair_among(
        &self,
        sides: [impl Iterator<Item = &'r Attempt<'r>>; 2],
        value: impl Fn(&Attempt) -> Option<f64>,
    ) -> Pairing<'r> {
        let [own, other]: [Vec<(&Attempt, f64)>; 2] =
            sides.map(|side| side.filter_map(|run| Some((run, value(run)?))).collect());
        let same_task = |a: &(&Attempt, f64), b: &(&Attempt, f64)| a.0.info.task == b.0.info.task;
        let mut others = other.chunk_by(same_task).peekable();
        let mut pairing = Pairing::default();
        for own in own.chunk_by(same_task) {
            let task = &own[0].0.info.task;
            while others.next_if(|other| other[0].0.info.task < *task).is_some() {
                pairing.unpaired.1 += 1;
            }
            let Some(other) = others.next_if(|other| other[0].0.info.task == *task) else {
                pairing.unpaired.0 += 1;
                continue;
            };
            let alike = mean_of(own, Some(other)).zip(mean_of(other, Some(own)));
            pairing.revised += usize::from(alike.is_none());
            let regardless = || mean_of(own, None).zip(mean_of(other, None));
            if let Some(values) =
                if self.results.selection.pair_revisions { regardless() } else { alike }
            {
                pairing.tasks.push(task);
                pairing.values.push(values);
            }
        }
        pairing.unpaired.1 += others.count();
        pairing
    }
}

/// The mean over a task's attempts, less those at a revision that no partner can have run.
fn mean_of(attempts: &[(&Attempt, f64)], partners: Option<&[(&Attempt, f64)]>) -> Option<f64> {
    let alike = |a: &Attempt, b: &Attempt| {
        a.info.task_revision.as_ref().zip(b.info.task_revision.as_ref()).is_none_or(|(a, b)| a == b)
    };
    let partnered = |run| partners.is_none_or(|all| all.iter().any(|(other, _)| alike(run, other)));
    let kept = attempts.iter().filter(|(run, _)| partnered(run));
    mean(&kept.map(|(_, value)| *value).collect::<Vec<_>>())
}

/// `get_or_init` would deadlock if `make` used the thread pool while a worker waited on the cell.
fn cached<T>(cell: &std::sync::OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}
