//! Phase shares, corrected for the errors that people found in a sample of the labels.

use rustc_hash::{FxHashMap, FxHashSet};
use statrs::distribution::{DiscreteCDF, Poisson};

use super::tables::{columns, interval};
use super::{Panel, Seat};
use crate::analysis::profile::Bands;
use crate::analysis::{Config, Dataset, Record};
use crate::row;
use crate::stats::agreement::{Checked, MIN_CHECKED, corrected_share};
use crate::stats::inference::{Estimate, clustered_share};
use crate::table::{Column, Style, Table};
use crate::text::{clip, count, natural_order};

/// A random sample misses whole configurations more rarely than this, or it is not one.
const IMPLAUSIBLE: f64 = 1e-3;

/// How a run came to be checked.
#[derive(Debug, Clone, Copy)]
pub struct Weight {
    pub weight: f64,
    pub stratum: usize,
}

/// By run id.
pub type Weights<'a> = FxHashMap<&'a str, Weight>;

/// One run's units by phase.
struct Counted<'a> {
    config: &'a Config,
    record: &'a Record,
    labelled: Vec<f64>,
    /// For a run that people checked: how many more units they put in each phase.
    errors: Option<Vec<f64>>,
}

/// The runs of one taxonomy, with what people found in some of them.
pub struct Shares<'a> {
    scheme: String,
    bands: Bands,
    runs: Vec<Counted<'a>>,
}

impl<'a> Shares<'a> {
    /// `unit_of` gives the position, within its run, of a unit of the panel.
    pub fn of(dataset: &'a Dataset, panel: &Panel, unit_of: impl Fn(u32) -> usize) -> Option<Self> {
        let taxonomy = panel.taxonomy.as_ref()?;
        let bands = Bands::of(taxonomy);
        let records: Vec<_> = dataset.records().collect();
        let mut found: FxHashMap<u32, (f64, Vec<f64>)> = FxHashMap::default();
        panel.for_each_unit(|ratings| {
            let by_people =
                panel.decisive(ratings).filter(|(r, _)| panel.raters[*r].seat != Seat::Judge);
            let labels = by_people.filter_map(|(_, rating)| panel.category(rating));
            let phases: Vec<_> = labels.map(|category| bands.of_category(category)).collect();
            if phases.is_empty() {
                return;
            }
            let (_, rating) = ratings[0];
            let (checked, errors) =
                found.entry(rating.run).or_insert_with(|| (0.0, vec![0.0; bands.all().len()]));
            *checked += 1.0;
            errors[bands.of_unit(&records[rating.run as usize].1.units[unit_of(rating.unit)])] -=
                1.0;
            phases.iter().for_each(|&phase| errors[phase] += 1.0 / phases.len() as f64);
        });

        let mut runs = Vec::new();
        for ((config, record), run) in records.into_iter().zip(0..) {
            let is_own = config.taxonomy.name == taxonomy.name && record.info.parent.is_none();
            if !is_own || record.units.is_empty() {
                continue;
            }
            let mut labelled = vec![0.0; bands.all().len()];
            record.units.iter().for_each(|unit| labelled[bands.of_unit(unit)] += 1.0);
            // The units that people left blank are taken to be like those that they labelled.
            let length = record.units.len() as f64;
            let errors = found.get(&run).map(|(checked, errors)| {
                errors.iter().map(|error| error * length / checked).collect()
            });
            runs.push(Counted { config, record, labelled, errors });
        }
        Some(Self { scheme: panel.scheme.clone(), bands, runs })
    }

    /// Every run, and whether people checked it.
    pub fn runs(&self) -> impl Iterator<Item = (&'a Config, &'a Record, bool)> + Clone {
        self.runs.iter().map(|run| (run.config, run.record, run.errors.is_some()))
    }

    /// A row per group and phase, for the groups that have enough checked runs.
    pub fn table(&self, weights: &Weights) -> Table {
        let mut table = Table::new(
            format!("Phase shares corrected for the labeller’s errors ({})", self.scheme),
            columns([
                ("group", "Group", Style::Text),
                ("runs", "Runs", Style::Count),
                ("checked", "Checked", Style::Count),
                ("phase", "Phase", Style::Text),
            ]),
        );
        for (key, heading) in [("labelled", "As labelled"), ("corrected", "Corrected")] {
            let share = Column::new(key, Style::Percent).titled("Share").under(heading);
            let ends = interval(key, heading, Style::Percent);
            table.layout.columns.extend([share].into_iter().chain(ends));
        }
        let (mut too_small, mut lopsided) = (Vec::new(), Vec::new());
        for (name, runs) in self.groups() {
            let checked = runs.iter().filter(|run| run.errors.is_some()).count();
            if checked < MIN_CHECKED {
                too_small.push(format!("{name} ({checked})"));
                continue;
            }
            if is_lopsided(&runs, checked) {
                lopsided.push(name);
                continue;
            }
            table.start_block();
            for (index, phase) in self.bands.phases().iter().enumerate() {
                let mut row = row![name.clone(), runs.len(), checked, phase.name.clone()];
                for share in shares(&runs, index, weights) {
                    row.extend(row![
                        share.map(|s| s.value),
                        share.map(|s| s.low),
                        share.map(|s| s.high)
                    ]);
                }
                table.rows.push(row);
            }
        }
        let notes = &mut table.layout.notes;
        notes.extend((!table.rows.is_empty()).then(|| {
            "Shares of all of a group’s units, with 95% intervals that take the run as the sampling \
             unit. The corrected ones take out the bias that people found in the checked runs, and \
             include its uncertainty (prediction-powered inference)."
                .to_owned()
        }));
        let few = format!("The sample is too small, with fewer than {MIN_CHECKED} checked runs,");
        let skewed = "The checked runs leave out whole configurations, and cannot speak for them,";
        for (why, groups) in [(few.as_str(), too_small), (skewed, lopsided)] {
            let (number, names) = (count(groups.len(), "group"), groups.join(", "));
            let note = format!("{why} so there is no figure for {number}: {}.", clip(&names, 400));
            notes.extend((!groups.is_empty()).then_some(note));
        }
        table
    }

    /// All runs; then by outcome, by each factor's level and by configuration. A group with the
    /// same runs as an earlier one is left out.
    fn groups(&self) -> Vec<(String, Vec<&Counted<'a>>)> {
        let mut members: FxHashMap<(usize, String), Vec<usize>> = FxHashMap::default();
        for (index, run) in self.runs.iter().enumerate() {
            let outcome = run.record.info.outcome.resolved();
            let outcome = outcome.map(|resolved| if resolved { "resolved" } else { "unresolved" });
            let levels =
                run.config.factors.iter().map(|(name, level)| (2, format!("{name}={level}")));
            let own = [(0, "all runs".to_owned()), (3, run.config.name.clone())];
            for group in own.into_iter().chain(outcome.map(|o| (1, o.to_owned()))).chain(levels) {
                members.entry(group).or_default().push(index);
            }
        }
        let mut groups = Vec::from_iter(members);
        groups.sort_by(|((a, x), _), ((b, y), _)| a.cmp(b).then_with(|| natural_order(x, y)));
        // A configuration's name says more than a level that only it has.
        let configs = groups.iter().filter(|((kind, _), _)| *kind == 3);
        let configs: FxHashSet<Vec<usize>> = configs.map(|(_, runs)| runs.clone()).collect();
        let mut seen = FxHashSet::default();
        groups.retain(|((kind, _), runs)| {
            !(*kind == 2 && configs.contains(runs)) && seen.insert(runs.clone())
        });
        let runs =
            |indices: Vec<usize>| indices.into_iter().map(|index| &self.runs[index]).collect();
        groups.into_iter().map(|((_, name), indices)| (name, runs(indices))).collect()
    }
}

/// A phase's share as labelled, and corrected.
fn shares(runs: &[&Counted], phase: usize, weights: &Weights) -> [Option<Estimate>; 2] {
    let length = |run: &Counted| run.record.units.len() as f64;
    let all: Vec<_> = runs.iter().map(|run| (run.labelled[phase], length(run))).collect();
    let checked = runs.iter().filter_map(|run| {
        let Weight { weight, stratum } = *weights.get(run.record.info.id.as_str())?;
        let error = run.errors.as_ref()?[phase];
        Some(Checked { part: run.labelled[phase], error, units: length(run), weight, stratum })
    });
    let units = all.iter().map(|(_, units)| units).sum();
    [clustered_share(&all, units), corrected_share(&all, &checked.collect::<Vec<_>>())]
}

/// Whether so many runs lie in configurations with no checked run that the sample cannot have been
/// drawn from the whole group.
fn is_lopsided(runs: &[&Counted], checked: usize) -> bool {
    let is_checked = runs.iter().filter(|run| run.errors.is_some());
    let reached: FxHashSet<_> = is_checked.map(|run| &run.config.name).collect();
    let mut sizes: FxHashMap<_, f64> = FxHashMap::default();
    runs.iter().for_each(|run| *sizes.entry(&run.config.name).or_default() += 1.0);
    // A random sample misses each configuration with a known chance. Compare the number missed
    // with a Poisson count of that mean, whose tail is the heavier.
    let misses = |size: &f64| (1.0 - size / runs.len() as f64).powi(checked as i32);
    let (expected, missed) = (sizes.values().map(misses).sum::<f64>(), sizes.len() - reached.len());
    missed > 0 && Poisson::new(expected).map_or(0.0, |p| p.sf(missed as u64 - 1)) < IMPLAUSIBLE
}
