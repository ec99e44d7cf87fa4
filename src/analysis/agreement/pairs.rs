//! Comparing the raters of each scheme two at a time.

use super::{Panel, Rater, Seat};
use crate::stats::agreement::{Confusion, Judged, kappa_interval};

/// All that is measured of a set of panels.
pub struct Agreement {
    pub(super) schemes: Vec<Scheme>,
}

pub(super) struct Scheme {
    pub name: String,
    /// Whether it only repeats the scheme before it, by phase.
    pub is_phases: bool,
    pub labels: Vec<String>,
    pub names: Vec<String>,
    /// Every two raters who share a unit, in the order in which they were read.
    pub pairs: Vec<Pair>,
    /// What precision and recall are given for, with the reference first: all the people against
    /// each judge or, where no judge meets a person, each pair.
    pub checks: Vec<Pair>,
}

#[derive(Clone)]
pub struct Pair {
    pub a: String,
    pub b: String,
    /// The judge, where one of the two is a judge and the other a person.
    pub(super) judge: Option<String>,
    pub confusion: Confusion,
    pub(super) runs: usize,
    /// The interval of κ from resampling runs.
    pub(super) interval: Option<(f64, f64)>,
    /// The units that only `a` labelled, and those that only `b` did.
    pub(super) unmatched: (usize, usize),
}

impl Agreement {
    pub fn of(panels: &[Panel]) -> Self {
        let mut schemes = Vec::new();
        for panel in panels {
            let (plain, phases) = rayon::join(
                || Scheme::of(panel, false),
                || panel.by_phase().map(|phases| Scheme::of(&phases, true)),
            );
            schemes.extend([plain].into_iter().chain(phases).filter(|s| !s.pairs.is_empty()));
        }
        Self { schemes }
    }

    /// Each pair with the name of its scheme, leaving out the repeats by phase.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &Pair)> {
        let schemes = self.schemes.iter().filter(|scheme| !scheme.is_phases);
        schemes.flat_map(|scheme| scheme.pairs.iter().map(|pair| (scheme.name.as_str(), pair)))
    }
}

impl Scheme {
    fn of(panel: &Panel, is_phases: bool) -> Self {
        let raters: Vec<_> =
            panel.raters.iter().filter(|rater| rater.seat != Seat::Arbiter).collect();
        let labels = panel.labels.len();
        let couples = (0..raters.len()).flat_map(|a| raters[a + 1..].iter().map(move |b| (a, b)));
        let pairs: Vec<_> =
            couples.filter_map(|(a, b)| Pair::of(&[raters[a]], b, labels)).collect();

        let (judges, people): (Vec<_>, Vec<_>) =
            raters.iter().partition(|rater| rater.seat == Seat::Judge);
        let mut checks: Vec<_> =
            judges.iter().filter_map(|j| Pair::of(&people, j, labels)).collect();
        if checks.is_empty() {
            checks.clone_from(&pairs);
        }

        let (name, labels) = (panel.scheme.clone(), panel.labels.clone());
        let known = panel.taxonomy.iter().flat_map(|taxonomy| &taxonomy.categories);
        let mut names: Vec<_> = known.map(|category| category.name.clone()).collect();
        names.extend_from_slice(&labels[names.len()..]);
        Self { name, is_phases, labels, names, pairs, checks }
    }
}

impl Pair {
    /// One rater, or several pooled, against another. `None` if they share no unit.
    fn of(firsts: &[&Rater], second: &Rater, labels: usize) -> Option<Self> {
        let shared = firsts.iter().flat_map(|first| first.shared_with(second));
        let units: Vec<_> =
            shared.map(|(a, b)| Judged { run: a.run, a: a.label, b: b.label }).collect();
        let first = firsts.first().filter(|_| !units.is_empty())?;
        let confusion = Confusion::of(labels, units.iter().map(|u| (u.a.into(), u.b.into())));
        let (runs, interval) = kappa_interval(&units, labels);
        let judge = [first, second].into_iter().find(|rater| rater.seat == Seat::Judge);
        let alone = |rater: &Rater| rater.ratings.len().saturating_sub(units.len());
        Some(Self {
            a: if firsts.len() == 1 { first.name.clone() } else { "annotators".to_owned() },
            b: second.name.clone(),
            judge: judge.filter(|_| first.seat != second.seat).map(|j| j.name.clone()),
            confusion,
            runs,
            interval,
            unmatched: (alone(first), alone(second)),
        })
    }

    pub fn kappa(&self) -> Option<f64> {
        self.confusion.kappa().map(|kappa| kappa.value)
    }
}
