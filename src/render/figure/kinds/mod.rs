//! The kinds of figure that `trajlab plot` and the report give.

mod budget;
mod context;
mod differences;
mod first_edit;
mod length;
mod paired;
mod ribbon;
mod stages;
mod subject;
mod success;
mod success_cost;
pub mod survival;
mod sweep;
mod tiers;
mod transitions;

use rayon::prelude::*;

pub use subject::data_table;

use super::Figure;
use super::draw::Look;
use crate::analysis::results::Results;
use crate::analysis::results::tables::{self, Labels, Unsupported};
use subject::{Family, Subject};

type Made = Result<Figure, Unsupported>;

#[derive(Debug)]
pub struct Kind {
    pub name: &'static str,
    /// What it shows, in a line.
    pub title: &'static str,
    pub labels: Labels,
    draw: Draw,
}

#[derive(Debug)]
enum Draw {
    Benchmarks(fn(&Subject) -> Made),
    /// Each benchmark, and then all together, in a figure that says so.
    BenchmarksAndAll(fn(&Subject) -> Made),
    Families(fn(&Family) -> Made),
}

const fn kind(name: &'static str, labels: Labels, draw: Draw, title: &'static str) -> Kind {
    Kind { name, title, labels, draw }
}

#[rustfmt::skip]
pub const KINDS: &[Kind] = &[
    kind("survival", Labels::Units, Draw::Benchmarks(survival::figure), "Runs still going, and their phase"),
    kind("success", Labels::None, Draw::Benchmarks(success::figure), "Success rate and cost, with intervals"),
    kind("success-cost", Labels::None, Draw::Benchmarks(success_cost::figure), "Success rate against cost"),
    kind("differences", Labels::Units, Draw::Families(differences::figure), "Paired differences from the baseline"),
    kind("length", Labels::Units, Draw::Families(length::figure), "The change in length, by phase"),
    kind("paired", Labels::None, Draw::Families(paired::figure), "Success and cost at two levels of a factor"),
    kind("failure-stages", Labels::Stages, Draw::Benchmarks(stages::figure), "Where unresolved runs first went wrong"),
    kind("first-edit", Labels::Units, Draw::Benchmarks(first_edit::figure), "Runs that have made their first edit"),
    kind("transitions", Labels::Units, Draw::Benchmarks(transitions::figure), "Transitions between phases"),
    kind("ribbon", Labels::Units, Draw::Benchmarks(ribbon::figure), "Every run, phase by phase"),
    kind("budget", Labels::None, Draw::Benchmarks(budget::figure), "Success and overflow against context budget"),
    kind("tiers", Labels::None, Draw::Benchmarks(tiers::figure), "Success and cost of each context tier"),
    kind("context", Labels::None, Draw::BenchmarksAndAll(context::figure), "Peak context, its management and cost against budget"),
];

/// The figures of one kind.
#[derive(Default)]
pub struct Drawn {
    /// Each with the benchmark or family that it is about.
    pub figures: Vec<(String, Figure)>,
    /// Why each of the others has none.
    pub missing: Vec<Unsupported>,
}

impl Kind {
    pub fn draw(&self, results: &Results, look: Look) -> Drawn {
        let mut drawn = Drawn::default();
        match self.draw {
            Draw::Benchmarks(figure) | Draw::BenchmarksAndAll(figure) => {
                let subjects = Subject::each_benchmark(results, look);
                let made = subjects.par_iter().map(|subject| (&subject.about, figure(subject)));
                made.collect::<Vec<_>>().into_iter().for_each(|each| self.keep(&mut drawn, each));
            }
            Draw::Families(figure) => match tables::families(results) {
                Err(why) => drawn.missing.push(why),
                Ok(families) => families.into_iter().for_each(|members| {
                    let family = Family::new(results, members, look);
                    self.keep(&mut drawn, (&family.sides.about, figure(&family)));
                }),
            },
        }
        if let Draw::BenchmarksAndAll(figure) = self.draw
            && drawn.figures.len() > 1
        {
            let all = Subject::all(results, look).named("all benchmarks");
            self.keep(&mut drawn, (&all.about, figure(&all)));
        }
        drawn
    }

    fn keep(&self, drawn: &mut Drawn, (about, made): (&String, Made)) {
        match made {
            Ok(mut figure) => {
                let colon = if about.is_empty() { "" } else { ": " };
                figure.data.layout.title = format!("{}{colon}{about}", self.title);
                drawn.figures.push((about.clone(), figure));
            }
            Err(why) => drawn.missing.push(why),
        }
    }
}
