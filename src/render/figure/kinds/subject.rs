//! What a figure is of, and the parts that the kinds have in common.

use crate::analysis::Record;
use crate::analysis::profile::{Band, Bands, Horizon};
use crate::analysis::results::tables::{Unsupported, exclusion_note, labelled_by, row_names};
use crate::analysis::results::{self, Comparison, Results, Summary};
use crate::label::Taxonomy;
use crate::render::figure::draw::{Axis, Cross, Frame, Grid, Key, Look, Plot};
use crate::table::{Column, Style, Table};
use crate::text::{count, thousands};

/// Configurations that may be drawn together.
#[derive(Clone)]
pub struct Subject<'r> {
    pub results: &'r Results<'r>,
    pub configs: Vec<&'r Summary<'r>>,
    /// Their benchmark or family. Empty where there is nothing to tell it from.
    pub about: String,
    pub look: Look,
    /// How many more configurations there are, which lack what the figure shows.
    left_out: usize,
}

impl<'r> Subject<'r> {
    pub fn all(results: &'r Results<'r>, look: Look) -> Self {
        Self { results, configs: results.shown(), about: String::new(), look, left_out: 0 }
    }

    pub fn each_benchmark(results: &'r Results<'r>, look: Look) -> Vec<Self> {
        let subject = |group: results::Group<'r>| Self {
            about: results.benchmark_title(group.benchmark),
            configs: group.configs,
            ..Self::all(results, look)
        };
        results.groups().into_iter().map(subject).collect()
    }

    /// Other configurations of the same study.
    #[must_use]
    pub fn of(&self, configs: Vec<&'r Summary<'r>>) -> Self {
        Self { configs, ..self.clone() }
    }

    #[must_use]
    pub fn named(self, about: &str) -> Self {
        Self { about: about.to_owned(), ..self }
    }

    /// The configurations that have what a figure needs, if any has.
    pub fn having(&self, has: impl Fn(&Summary) -> bool) -> Option<Self> {
        let mut kept = self.clone();
        kept.configs.retain(|summary| has(summary));
        kept.left_out += self.configs.len() - kept.configs.len();
        (!kept.configs.is_empty()).then_some(kept)
    }

    pub fn with_logs(&self) -> Result<Self, Unsupported> {
        self.having(|summary| summary.runs().next().is_some()).ok_or_else(Unsupported::no_logs)
    }

    pub fn with_verdicts(&self) -> Result<Self, Unsupported> {
        self.having(|summary| summary.success().is_some()).ok_or_else(Unsupported::no_verdicts)
    }

    pub fn taxonomy(&self) -> &'r Taxonomy {
        self.configs[0].taxonomy()
    }

    /// `turn` or `action`
    pub fn unit(&self) -> &'static str {
        self.taxonomy().unit.noun()
    }

    pub fn runs(&self) -> impl Iterator<Item = &'r Record> {
        self.configs.iter().flat_map(|summary| summary.runs())
    }

    pub fn shown_bands<'b>(&self, bands: &'b Bands) -> &'b [Band] {
        bands.shown_for(self.runs().flat_map(|run| &run.units))
    }

    /// What tells each configuration from the others, in a few words.
    pub fn names(&self) -> Vec<String> {
        let (factors, levels) = row_names(self.results, &self.configs);
        let axis = results::Axis { factors, levels };
        (0..self.configs.len()).map(|index| axis.label(index)).collect()
    }

    /// The axis of turns or actions, and a note if runs go on past its end.
    pub fn time_axis(&self) -> (Axis, Horizon, String) {
        let horizon = Horizon::of(self.configs.iter().map(|summary| summary.runs()));
        let (unit, longest) = (self.unit(), thousands(horizon.longest as u64));
        let note = match horizon.beyond {
            0 => String::new(),
            1 => format!("One run goes on past the axis, to {unit} {longest}."),
            runs => format!(
                "{} go on past the axis, the longest to {unit} {longest}.",
                count(runs, "run")
            ),
        };
        (self.axis_to(horizon), horizon, note)
    }

    pub fn axis_to(&self, horizon: Horizon) -> Axis {
        let (initial, rest) = self.unit().split_at(1);
        Axis::count(initial.to_uppercase() + rest, horizon.steps as f64)
    }

    /// Places a plot for each configuration, in their order, on the grid that the user chose.
    pub fn grid(&self, like: Grid) -> Grid {
        let results::Grid { rows, columns, cells } = self.results.grid(&self.configs);
        let labels = |axis: &results::Axis| -> Vec<String> {
            (0..axis.levels.len()).map(|index| axis.label(index)).collect()
        };
        let place = |summary: &&Summary| {
            let holds = |cell: &Option<&Summary>| cell.is_some_and(|s| s.name() == summary.name());
            let column = |row: usize| Some((row, cells[row].iter().position(holds)?));
            (0..cells.len()).find_map(column).unwrap_or_default()
        };
        let starts_block = |&row: &usize| rows.levels[row].first() != rows.levels[row - 1].first();
        let cross = Cross {
            columns: labels(&columns),
            rows: labels(&rows),
            places: self.configs.iter().map(place).collect(),
            breaks: (1..cells.len())
                .filter(|_| rows.factors.len() > 1)
                .filter(starts_block)
                .collect(),
        };
        let heading = |&(row, _): &(usize, usize)| cross.rows[row].clone();
        let plots = cross.places.iter().map(heading);
        let plots = plots.map(|heading| Plot { heading, ..like.plots[0].clone() }).collect();
        Grid { plots, cross: (!columns.factors.is_empty()).then_some(cross), ..like }
    }

    /// A frame whose footer says how many `runs` the figure rests on, and then `notes`.
    pub fn frame(&self, legend: Vec<Key>, runs: usize, notes: &[&str]) -> Frame {
        let configs = count(self.configs.len(), "configuration");
        let mut footer = format!("{} of {configs}", count(runs, "run"));
        if self.left_out > 0 {
            footer += &format!(" (it does not apply to {} more)", self.left_out);
        }
        if !self.about.is_empty() {
            footer += &format!("; {}", self.about);
        }
        for condition in &self.results.selection.filter {
            footer += &format!("; {condition}");
        }
        footer += &format!(". {}", notes.join(" "));
        if self.results.selection.exclude_infrastructure {
            footer +=
                &format!(" {}", exclusion_note(self.results, &self.configs).unwrap_or_default());
        }
        Frame { look: self.look, legend, footer }
    }

    /// How many runs have a verdict.
    pub fn verdicts(&self) -> usize {
        self.configs.iter().filter_map(|summary| summary.success()).map(|rate| rate.runs).sum()
    }

    /// A note on success and cost, where they rest on other runs than the figure's `runs`.
    pub fn bases(&self, runs: usize) -> String {
        let costs = self.configs.iter().filter_map(|summary| summary.mean_cost());
        let bases = [("Success", self.verdicts()), ("Cost", costs.map(|cost| cost.runs).sum())];
        let others = bases.into_iter().filter(|&(_, own)| own != runs && own > 0);
        let notes = others.map(|(what, own)| format!("{what} rests on {}.", count(own, "run")));
        notes.collect::<Vec<_>>().join(" ")
    }

    /// Who labelled the turns or actions, as a note.
    pub fn labellers(&self) -> String {
        labelled_by(&self.configs).unwrap_or_default()
    }
}

/// The comparisons of one family.
pub struct Family<'r> {
    pub members: Vec<Comparison<'r>>,
    /// Every configuration on either side.
    pub sides: Subject<'r>,
}

impl<'r> Family<'r> {
    pub fn new(results: &'r Results<'r>, members: Vec<Comparison<'r>>, look: Look) -> Self {
        let mut sides = Subject::all(results, look).named(&results.family_title(&members[0]));
        sides.configs = members.iter().flat_map(|each| [each.config, each.baseline]).collect();
        sides.configs.sort_by_key(|summary| summary.name());
        sides.configs.dedup_by_key(|summary| summary.name());
        Self { members, sides }
    }

    /// What tells each comparison from the others.
    pub fn names(&self) -> Vec<String> {
        let first = self.members[0];
        let one_baseline = self.members.iter().all(|m| m.baseline.name() == first.baseline.name());
        if first.factor == crate::study::CONFIG && !one_baseline {
            let name = |m: &Comparison| format!("{} − {}", m.config.name(), m.baseline.name());
            return self.members.iter().map(name).collect();
        }
        self.sides.of(self.members.iter().map(|each| each.config).collect()).names()
    }

    pub fn frame(&self, legend: Vec<Key>, notes: &[&str]) -> Frame {
        let runs = self.sides.configs.iter().map(|summary| summary.attempts.len()).sum();
        self.sides.frame(legend, runs, notes)
    }
}

/// A figure's data, with columns of text and then of numbers. The registry gives it its title.
pub fn data_table<T: AsRef<str>>(texts: &[&str], numbers: &[T]) -> Table {
    let texts = texts.iter().map(|key| Column::new(*key, Style::Text));
    let numbers = numbers.iter().map(|key| Column::new(key.as_ref(), Style::Decimals(3)));
    Table::new("", texts.chain(numbers))
}

pub fn band_keys(bands: &[Band]) -> Vec<Key> {
    bands.iter().map(|band| Key::fill(&band.name, band.colour)).collect()
}
