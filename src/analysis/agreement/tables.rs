//! The tables of κ: by pair, and pooled.

use super::pairs::Scheme;
use super::{Agreement, Pair};
use crate::row;
use crate::stats::agreement::{MIN_RUNS, RESAMPLES};
use crate::table::{Cell, Column, Row, Style, Table};
use crate::text::{count, thousands};

pub(super) const SCORE: Style = Style::Decimals(3);

pub(super) fn columns<const N: usize>(specs: [(&str, &str, Style); N]) -> [Column; N] {
    specs.map(|(key, title, style)| Column::new(key, style).titled(title))
}

/// The two ends of an interval, with keys that start with `key`.
pub(super) fn interval(key: &str, heading: &str, style: Style) -> [Column; 2] {
    [("low", "Low"), ("high", "High")]
        .map(|(end, title)| Column::new(format!("{key}_{end}"), style).titled(title).under(heading))
}

impl Agreement {
    /// How far each judge agrees with all the people, a sentence for each scheme.
    pub fn findings(&self) -> Vec<String> {
        let finding = |(scheme, pair): (&Scheme, &Pair)| {
            let share = Cell::from(pair.confusion.observed()).shown(Style::Percent).into_owned();
            let kappa = pair.kappa().map_or("undefined".to_owned(), |kappa| format!("{kappa:.3}"));
            let ends = pair.interval.map(|(low, high)| format!(" (95%: {low:.3} to {high:.3})"));
            Some(format!(
                "On {}, {} agrees with {share} of people’s {}, in {}. Cohen’s κ is {kappa}{}.",
                scheme.name,
                pair.judge.as_ref()?,
                count(pair.confusion.units() as usize, "label"),
                count(pair.runs, "run"),
                ends.unwrap_or_default()
            ))
        };
        let checks = self.schemes.iter().flat_map(|s| s.checks.iter().map(move |pair| (s, pair)));
        checks.filter_map(finding).collect()
    }

    /// A row per scheme and pair of raters. `in_full` adds the columns that only programs want.
    pub fn pairs_table(&self, in_full: bool) -> Table {
        let mut table = Table::new(
            "Agreement between raters",
            columns([
                ("a", "Rater", Style::Text),
                ("b", "Against", Style::Text),
                ("scheme", "Scheme", Style::Text),
                ("runs", "Runs", Style::Count),
                ("units", "Units", Style::Count),
                ("agreement", "Agreement", Style::Percent),
                ("kappa", "κ", SCORE),
            ]),
        );
        table.layout.columns.extend(interval("kappa", "95%, by unit", SCORE));
        table.layout.columns.extend(interval("runs", "95%, by run", SCORE));
        if in_full {
            let errors = ["chance", "se", "se_null"].map(|key| Column::new(key, SCORE));
            let counts = ["only_a", "only_b"].map(|key| Column::new(key, Style::Count));
            table.layout.columns.extend(errors.into_iter().chain(counts));
        }
        for scheme in &self.schemes {
            table.start_block();
            for pair in &scheme.pairs {
                let mut row = pair_row(scheme, pair);
                row.truncate(table.layout.columns.len());
                table.rows.push(row);
            }
        }
        table.layout.notes = vec![
            "Cohen’s κ. The interval by unit is the textbook one, and takes units as independent."
                .to_owned(),
            format!(
                "The interval by run is the one to quote: {} resamples of whole runs, given from \
                 {MIN_RUNS} runs up.",
                thousands(RESAMPLES as u64)
            ),
        ];
        table.layout.notes.extend(self.undefined());
        table
    }

    /// Why each κ that is undefined is so.
    pub fn undefined(&self) -> Vec<String> {
        let pairs = self.schemes.iter().flat_map(|s| s.pairs.iter().map(move |pair| (s, pair)));
        let explain = |(scheme, pair): (&Scheme, &Pair)| {
            let label = (0..scheme.labels.len()).find(|&l| pair.confusion.count(l, l) > 0)?;
            Some(format!(
                "κ of {} and {} ({}) is undefined: both gave every unit the label {}, so they \
                 would agree by chance alone. Their raw agreement is 100%.",
                pair.a, pair.b, scheme.name, scheme.labels[label]
            ))
        };
        pairs.filter(|(_, pair)| pair.kappa().is_none()).filter_map(explain).collect()
    }

    /// For each judge, its pairs with people taken together: by scheme, then over all schemes.
    /// With no judge, all pairs.
    pub fn pooled_table(&self) -> Table {
        let mut table = Table::new(
            "Pooled agreement",
            columns([
                ("judge", "Judge", Style::Text),
                ("scheme", "Scheme", Style::Text),
                ("pairs", "Pairs", Style::Count),
                ("units", "Units", Style::Count),
                ("agreement", "Agreement", Style::Percent),
                ("mean_kappa", "Mean κ", SCORE),
                ("kappa", "Pooled κ", SCORE),
            ]),
        );
        table.layout.columns.extend(interval("runs", "95%, by run", SCORE));
        let mut judges: Vec<_> = self.pairs().map(|(_, pair)| pair.judge.as_ref()).collect();
        judges.sort();
        judges.dedup();
        if judges.len() > 1 {
            judges.retain(Option::is_some);
        }
        for judge in judges {
            let (mut all, mut schemes) = (Vec::new(), 0);
            for scheme in &self.schemes {
                let pairs: Vec<_> =
                    scheme.pairs.iter().filter(|p| p.judge.as_ref() == judge).collect();
                if pairs.is_empty() {
                    continue;
                }
                let pooled = judge.and_then(|judge| scheme.checks.iter().find(|c| c.b == *judge));
                table.rows.push(pooled_row(judge, &scheme.name, &pairs, pooled));
                if !scheme.is_phases {
                    all.extend(pairs);
                    schemes += 1;
                }
            }
            table.rows.extend((schemes > 1).then(|| pooled_row(judge, "all", &all, None)));
        }
        table.layout.notes.push(
            "Mean κ weights each pair by its units, and leaves out any κ that is undefined. \
             Pooled κ takes all annotators as one, so a unit counts once for each who labelled it."
                .to_owned(),
        );
        table
    }
}

fn pair_row(scheme: &Scheme, pair: &Pair) -> Row<'static> {
    let (confusion, kappa) = (&pair.confusion, pair.confusion.kappa());
    let (low, high) = kappa.map(|kappa| kappa.interval()).unzip();
    let (runs_low, runs_high) = pair.interval.unzip();
    row![
        pair.a.clone(),
        pair.b.clone(),
        scheme.name.clone(),
        pair.runs,
        confusion.units(),
        confusion.observed(),
        kappa.map(|kappa| kappa.value),
        low,
        high,
        runs_low,
        runs_high,
        confusion.chance(),
        kappa.map(|kappa| kappa.se),
        kappa.map(|kappa| kappa.se_null),
        pair.unmatched.0,
        pair.unmatched.1,
    ]
}

fn pooled_row(
    judge: Option<&String>,
    scheme: &str,
    pairs: &[&Pair],
    pooled: Option<&Pair>,
) -> Row<'static> {
    let mean = |value: fn(&Pair) -> Option<f64>| {
        let known = pairs.iter().filter_map(|p| Some((value(p)?, p.confusion.units() as f64)));
        let (sum, units) = known.fold((0.0, 0.0), |(sum, all), (x, n)| (sum + x * n, all + n));
        sum / units
    };
    let units: u64 = pairs.iter().map(|pair| pair.confusion.units()).sum();
    let (low, high) = pooled.and_then(|pooled| pooled.interval).unzip();
    let mut row = row![judge.cloned(), scheme.to_owned(), pairs.len(), units];
    row.extend(row![mean(|pair| pair.confusion.observed()), mean(Pair::kappa)]);
    row.extend(row![pooled.and_then(Pair::kappa), low, high]);
    row
}
