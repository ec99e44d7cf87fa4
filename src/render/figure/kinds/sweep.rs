//! A study that varies the context budget, laid out by panel, tier and budget.

use super::subject::Subject;
use crate::analysis::results::tables::Unsupported;
use crate::analysis::results::{Summary, level_label};
use crate::label::Colour;
use crate::render::figure::draw::{Axis, Key, Marker, Stroke, palette};
use crate::study::{Factors, TIER, is_budget, tier_number};

pub struct Sweep<'r> {
    /// The configurations that are in a panel.
    pub subject: Subject<'r>,
    pub budgets: Vec<&'r str>,
    /// With no factor for them, one tier with no name.
    pub tiers: Vec<&'r str>,
    /// T0 or, where tiers have other names, the one that the others are compared with.
    pub unmanaged: Option<usize>,
    /// One for each setting of the other factors that was run at several budgets.
    pub panels: Vec<SweepPanel<'r>>,
}

pub struct SweepPanel<'r> {
    pub name: String,
    /// By tier, then budget.
    pub cells: Vec<Vec<Option<&'r Summary<'r>>>>,
}

impl<'r> Sweep<'r> {
    pub fn of(subject: &Subject<'r>) -> Result<Self, Unsupported> {
        let unsupported = || {
            let remedy = "Name the factors, as in --factors '{model}/{budget}/{tier}', or give a \
                          study file.";
            Unsupported::new("no setting was run at several context budgets", remedy)
        };
        let results = subject.results;
        let mut others = results.factors(&subject.configs);
        let budget = others.iter().find(|name| is_budget(name)).ok_or_else(unsupported)?.clone();
        others.retain(|factor| *factor != budget && factor != TIER);
        let setting = |summary: &'r Summary| -> Vec<&'r str> {
            others.iter().map(|factor| summary.level(factor).unwrap_or_default()).collect()
        };
        let mut groups: Vec<Vec<&Summary>> = Vec::new();
        for &summary in subject.configs.iter().filter(|summary| summary.level(&budget).is_some()) {
            match groups.iter_mut().find(|group| setting(group[0]) == setting(summary)) {
                Some(group) => group.push(summary),
                None => groups.push(vec![summary]),
            }
        }
        // A tier that was run at one budget only, as a variant of another is, has no line.
        let all = groups.concat();
        let is_swept = |own: &Summary| {
            all.iter().any(|other| {
                other.level(TIER) == own.level(TIER) && other.level(&budget) != own.level(&budget)
            })
        };
        groups.iter_mut().for_each(|group| group.retain(|summary| is_swept(summary)));
        groups.retain(|group| results.levels(group, &budget).len() > 1);

        let swept = groups.concat();
        let (budgets, mut tiers) = (results.levels(&swept, &budget), results.levels(&swept, TIER));
        tiers.extend(tiers.is_empty().then_some(""));
        let varies =
            |at: &usize| groups.iter().any(|g| setting(g[0])[*at] != setting(swept[0])[*at]);
        let panel = |group: &Vec<&'r Summary<'r>>| {
            let cell = |tier: &str, level: &str| {
                let is_at = |s: &&Summary| s.level(TIER).unwrap_or_default() == tier;
                group.iter().copied().filter(is_at).find(|s| s.level(&budget) == Some(level))
            };
            let row = |tier: &&str| budgets.iter().map(|level| cell(tier, level)).collect();
            let level = |at: usize| level_label(&others[at], setting(group[0])[at]);
            let name = (0..others.len()).filter(varies).map(level).collect::<Vec<_>>().join(", ");
            SweepPanel { name, cells: tiers.iter().map(row).collect() }
        };
        let panels: Vec<SweepPanel> = groups.iter().map(panel).collect();
        let placed = || panels.iter().flat_map(|panel| panel.cells.iter().flatten().flatten());
        let subject =
            subject.having(|summary| placed().any(|other| other.name() == summary.name()));

        let comparisons = results.comparisons();
        let compared = comparisons.iter().find(|each| each.factor == TIER);
        let baseline = compared.and_then(|each| each.baseline.level(TIER)).unwrap_or("T0");
        let unmanaged = match tiers.iter().any(|tier| tier_number(tier).is_some()) {
            true => tiers.iter().position(|tier| tier_number(tier) == Some(0)),
            false => tiers.iter().position(|&tier| tier == baseline || tier.is_empty()),
        };
        Ok(Self { subject: subject.ok_or_else(unsupported)?, budgets, tiers, unmanaged, panels })
    }

    pub fn budget_axis(&self) -> Axis {
        Axis::names("Context budget", &self.budgets)
    }

    /// Tiers that are all numbered, as `T2` is, keep their looks whichever of them are shown.
    pub fn style(&self, tier: usize) -> (Colour, Marker) {
        let rank = (0..tier).filter(|&earlier| Some(earlier) != self.unmanaged).count();
        let place = if Some(tier) == self.unmanaged { 0 } else { rank + 1 };
        let numbers: Option<Vec<usize>> = self.tiers.iter().map(|name| tier_number(name)).collect();
        palette::tier(numbers.map_or(place, |numbers| numbers[tier]))
    }

    pub fn stroke(&self, tier: usize) -> Stroke {
        Stroke::solid(self.style(tier).0, 0.9)
    }

    pub fn tier_keys(&self) -> Vec<Key> {
        let named = self.tiers.iter().enumerate().filter(|(_, name)| !name.is_empty());
        named.map(|(at, name)| Key::line(*name, self.stroke(at), Some(self.style(at).1))).collect()
    }
}

impl SweepPanel<'_> {
    /// A tier's value at each budget.
    pub fn line(&self, tier: usize, value: fn(&Summary) -> Option<f64>) -> Vec<Option<f64>> {
        self.cells[tier].iter().map(|cell| value((*cell)?)).collect()
    }
}

/// The equal-weight mean of lines at each point, where all of them have it.
pub fn mean_line(lines: &[Vec<Option<f64>>]) -> Vec<Option<f64>> {
    let sum = |at: usize| lines.iter().map(|line| line[at]).sum::<Option<f64>>();
    (0..lines.first().map_or(0, Vec::len)).map(|at| Some(sum(at)? / lines.len() as f64)).collect()
}
