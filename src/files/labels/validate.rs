//! Checking a study's labels against people's, for the report.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::folders::samples_around;
use super::{Choices, Joined, UnitKey, read_all};
use crate::analysis::agreement::{
    Agreement, Matrix, Panel, Rater, Rating, Seat, Shares, groups_table,
};
use crate::analysis::{Dataset, Record};
use crate::files::sample::{KEY_LABELS, weights};
use crate::label::{Label, UnitKind};
use crate::read::Ledger;
use crate::table::Table;

/// Each table and matrix has a name that suits a file.
#[derive(Debug, Default)]
pub struct Validation {
    /// A sentence for each scheme.
    pub findings: Vec<String>,
    /// A table may have notes and no rows: then they say why there is no figure.
    pub tables: Vec<(String, Table)>,
    pub matrices: Vec<(String, Matrix)>,
}

/// The agreement of the study's labeller with the people who labelled these files, and the phase
/// shares corrected for its errors. What is wrong in the files goes in the study's ledger.
pub fn validate(paths: &[PathBuf], dataset: &mut Dataset) -> Validation {
    let mut ledger = Ledger::default();
    let validation = measure(paths, dataset, &mut ledger).unwrap_or_else(|error| {
        ledger.fail("--human", format!("{error:#}, so the report has no agreement section"));
        Validation::default()
    });
    dataset.ledger.failures.append(&mut ledger.failures);
    dataset.ledger.warnings.append(&mut ledger.warnings);
    validation
}

fn measure(paths: &[PathBuf], dataset: &Dataset, ledger: &mut Ledger) -> Result<Validation> {
    let mut files = read_all(paths, &Choices::of_study(dataset), ledger)?;
    // `sample/*` brings the labeller's own labels along, and they would vouch for it.
    files.retain(|file| !file.path.ends_with(KEY_LABELS));
    let samples = samples_around(paths, ledger);
    let mut joined = Joined::to_study(&files, dataset, ledger);
    let records: Vec<_> = dataset.records().map(|(_, record)| record).collect();
    let mut panels = std::mem::take(&mut joined.panels);
    for panel in &mut panels {
        let labeller = labeller(panel, |unit| label_of(&records, joined.unit(unit)));
        panel.raters.splice(0..0, labeller);
    }
    let agreement = Agreement::of(&panels);
    let has_pair = agreement.pairs().next().is_some();
    ensure!(has_pair, "no label in the files fits a labelled unit of these runs");

    let mut tables = vec![
        ("agreement".to_owned(), agreement.pairs_table(false)),
        ("agreement-pooled".to_owned(), agreement.pooled_table()),
        ("agreement-raters".to_owned(), groups_table(&panels, 3)),
        ("agreement-labels".to_owned(), agreement.labels_table()),
    ];
    tables.retain(|(_, table)| !table.rows.is_empty());
    for panel in panels.iter().filter(|panel| panel.unit != UnitKind::Run) {
        let position = |unit| joined.unit(unit).number() as usize - 1;
        let Some(shares) = Shares::of(dataset, panel, position) else { continue };
        let (weights, whence) = weights(&shares, &samples);
        let mut table = shares.table(&weights);
        table.layout.notes.extend((!table.rows.is_empty()).then_some(whence));
        tables.push((format!("corrected-shares-{}", slug(&panel.scheme)), table));
    }
    let named = |matrix: Matrix| (format!("confusion-{}", slug(&matrix.scheme)), matrix);
    let mut matrices: Vec<_> = agreement.matrices().into_iter().map(named).collect();
    matrices.dedup_by(|(a, _), (b, _)| a == b);
    Ok(Validation { findings: agreement.findings(), tables, matrices })
}

fn label_of<'r>(records: &[&'r Record], key: UnitKey) -> Option<&'r Label> {
    let record = records[key.run as usize];
    match key.kind() {
        UnitKind::Run => record.stage.as_ref()?.as_ref().ok(),
        _ => record.units[key.number() as usize - 1].label.as_ref(),
    }
}

/// The study's own labels of the units that people labelled.
fn labeller<'r>(panel: &Panel, label_of: impl Fn(u32) -> Option<&'r Label>) -> Option<Rater> {
    let (mut name, mut ratings) = (None, Vec::new());
    panel.for_each_unit(|theirs| {
        let (_, rating) = theirs[0];
        if let Some(label) = label_of(rating.unit) {
            name.get_or_insert(label.labeller());
            ratings.push(Rating { label: label.category.into(), ..rating });
        }
    });
    Some(Rater { name: name?.to_owned(), seat: Seat::Judge, ratings })
}

/// A scheme's name as part of a file's.
pub fn slug(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric(), "-")
}
