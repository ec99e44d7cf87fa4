//! The labels that several raters gave under one scheme, joined by unit.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::label::{Taxonomy, UnitKind};

#[derive(Debug, Clone)]
pub struct Panel {
    pub scheme: String,
    pub unit: UnitKind,
    /// `None` for labels of the raters' own.
    pub taxonomy: Option<Arc<Taxonomy>>,
    /// The taxonomy's symbols in its order, then any other labels that were given.
    pub labels: Vec<String>,
    pub raters: Vec<Rater>,
}

#[derive(Debug, Clone)]
pub struct Rater {
    pub name: String,
    pub seat: Seat,
    /// At most one for a unit, in the order of units.
    pub ratings: Vec<Rating>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seat {
    /// A labeller under test.
    Judge,
    Person,
    /// Someone who ruled on disagreements. Having seen the others' labels, and only where they
    /// differ, an arbiter has no part in any measure of agreement.
    Arbiter,
}

#[derive(Debug, Clone, Copy)]
pub struct Rating {
    pub unit: u32,
    pub run: u32,
    /// An index into the panel's labels.
    pub label: u16,
    /// Which of the files it was read from, and which row of that.
    pub file: u16,
    pub row: u32,
}

impl Panel {
    /// The same ratings by phase, if the taxonomy groups its labels.
    pub fn by_phase(&self) -> Option<Self> {
        let taxonomy = self.taxonomy.as_ref().filter(|taxonomy| !taxonomy.phases.is_empty())?;
        let mut labels: Vec<_> = taxonomy.phases.iter().map(|phase| phase.name.clone()).collect();
        let mut phases = Vec::new();
        for (index, label) in self.labels.iter().enumerate() {
            let name = taxonomy.categories.get(index).and_then(|c| c.phase.as_ref());
            let found = labels.iter().position(|phase| Some(phase) == name);
            phases.push(found.unwrap_or(labels.len()) as u16);
            labels.extend(found.is_none().then(|| label.clone()));
        }
        let mut raters = self.raters.clone();
        for rating in raters.iter_mut().flat_map(|rater| &mut rater.ratings) {
            rating.label = phases[usize::from(rating.label)];
        }
        let scheme = format!("{} phases", self.scheme);
        Some(Self { scheme, unit: self.unit, taxonomy: None, labels, raters })
    }

    /// The index of a rating's category, if its label is one of the taxonomy's.
    pub fn category(&self, rating: &Rating) -> Option<u8> {
        let categories = self.taxonomy.as_ref()?.categories.len();
        (usize::from(rating.label) < categories).then_some(rating.label as u8)
    }

    /// Those of a unit's ratings that say what it is: the arbiters' if there are any, else all.
    pub fn decisive<'r>(
        &self,
        ratings: &'r [(usize, Rating)],
    ) -> impl Iterator<Item = &'r (usize, Rating)> + Clone {
        let rules = |(rater, _): &(usize, Rating)| self.raters[*rater].seat == Seat::Arbiter;
        let is_ruled = ratings.iter().any(rules);
        ratings.iter().filter(move |rating| rules(rating) == is_ruled)
    }

    /// For each rater, how many of their units have nothing to be compared with. Where a judge
    /// meets people, that is the other side's labels.
    pub fn unmatched(&self) -> Vec<usize> {
        let seat = |rater: usize| self.raters[rater].seat;
        let has = |wanted| self.raters.iter().any(|rater| rater.seat == wanted);
        let has_sides = has(Seat::Judge) && has(Seat::Person);
        let meets = |a: usize, b: usize| {
            a != b && seat(b) != Seat::Arbiter && !(has_sides && seat(a) == seat(b))
        };
        let mut unmatched = vec![0; self.raters.len()];
        self.for_each_unit(|ratings| {
            for &(rater, _) in ratings {
                let is_met = ratings.iter().any(|&(other, _)| meets(rater, other));
                unmatched[rater] += usize::from(!is_met);
            }
        });
        unmatched
    }

    /// Gives `each` the ratings of one unit at a time, each with the index of its rater.
    pub fn for_each_unit(&self, mut each: impl FnMut(&[(usize, Rating)])) {
        let raters = self.raters.iter().enumerate();
        let mut all: Vec<_> = raters
            .flat_map(|(index, rater)| rater.ratings.iter().map(move |r| (index, *r)))
            .collect();
        all.sort_by_key(|(_, rating)| rating.unit);
        all.chunk_by(|(_, a), (_, b)| a.unit == b.unit).for_each(&mut each);
    }
}

impl Rater {
    /// Both raters' ratings of each unit that they share.
    pub fn shared_with<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Rating, Rating)> {
        let (mut ours, mut theirs) = (&self.ratings[..], &other.ratings[..]);
        std::iter::from_fn(move || {
            loop {
                let (a, b) = (*ours.first()?, *theirs.first()?);
                let order = a.unit.cmp(&b.unit);
                ours = &ours[usize::from(order.is_le())..];
                theirs = &theirs[usize::from(order.is_ge())..];
                if order == Ordering::Equal {
                    return Some((a, b));
                }
            }
        })
    }
}
