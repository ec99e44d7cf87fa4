//! Agreement label by label: precision and recall, and the confusion matrix.

use super::pairs::Scheme;
use super::tables::{SCORE, columns};
use super::{Agreement, Pair};
use crate::row;
use crate::table::{Cell, Column, Style, Table};

/// The units that two raters both labelled, over the labels that either of them used.
#[derive(Debug, Clone)]
pub struct Matrix {
    pub scheme: String,
    /// The rater of the rows, who is the reference, and that of the columns.
    pub raters: (String, String),
    pub categories: Vec<String>,
    /// Each category's name in words, or the label itself where it has none.
    pub names: Vec<String>,
    /// `counts[a][b]`: the units that the first rater put in `a` and the second in `b`.
    pub counts: Vec<Vec<u64>>,
    pub kappa: Option<f64>,
}

impl Matrix {
    /// The matrix as a grid, for people.
    pub fn table(&self) -> Table {
        let (rows, across) = &self.raters;
        let title =
            format!("Confusion matrix ({}): {rows} in rows, {across} in columns", self.scheme);
        let counts = self.categories.iter().map(|label| Column::new(label, Style::Count));
        let corner = Column::new("label", Style::Text).titled("");
        let mut table = Table::new(title, [corner].into_iter().chain(counts));
        for (label, counts) in self.categories.iter().zip(&self.counts) {
            let counts = counts.iter().map(|&count| Cell::from(count));
            table.rows.push([label.clone().into()].into_iter().chain(counts).collect());
        }
        table
    }
}

impl Agreement {
    /// Each scheme's checks, with the labels that were used in them.
    fn checks(&self) -> impl Iterator<Item = (&Scheme, &Pair, Vec<usize>)> {
        self.schemes.iter().flat_map(|scheme| {
            scheme.checks.iter().map(move |pair| {
                let labels = 0..scheme.labels.len();
                (scheme, pair, labels.filter(|&l| pair.confusion.uses(l) != (0, 0)).collect())
            })
        })
    }

    pub fn matrices(&self) -> Vec<Matrix> {
        let matrix = |(scheme, pair, used): (&Scheme, &Pair, Vec<usize>)| {
            let row = |&a: &usize| used.iter().map(|&b| pair.confusion.count(a, b)).collect();
            Matrix {
                scheme: scheme.name.clone(),
                raters: (pair.a.clone(), pair.b.clone()),
                categories: used.iter().map(|&label| scheme.labels[label].clone()).collect(),
                names: used.iter().map(|&label| scheme.names[label].clone()).collect(),
                counts: used.iter().map(row).collect(),
                kappa: pair.kappa(),
            }
        };
        self.checks().map(matrix).collect()
    }

    /// Every matrix in one table, with a row per cell.
    pub fn confusion_table(&self) -> Table {
        let text = ["scheme", "a", "b", "label_a", "label_b"].map(|k| Column::new(k, Style::Text));
        let mut table =
            Table::new("Confusion", text.into_iter().chain([Column::new("units", Style::Count)]));
        for Matrix { scheme, raters: (a, b), categories, counts, .. } in self.matrices() {
            for (label_a, counts) in categories.iter().zip(counts) {
                for (label_b, units) in categories.iter().zip(counts) {
                    let names = [&scheme, &a, &b, label_a, label_b].map(|name| name.clone().into());
                    table.rows.push(names.into_iter().chain([units.into()]).collect());
                }
            }
        }
        table
    }

    pub fn labels_table(&self) -> Table {
        let mut table = Table::new(
            "Precision and recall by label",
            columns([
                ("scheme", "Scheme", Style::Text),
                ("reference", "Reference", Style::Text),
                ("rater", "Rater", Style::Text),
                ("label", "Label", Style::Text),
                ("support", "Units", Style::Count),
                ("precision", "Precision", SCORE),
                ("recall", "Recall", SCORE),
                ("f1", "F1", SCORE),
            ]),
        );
        for (scheme, pair, used) in self.checks() {
            table.start_block();
            let mut add = |label: &str, support: u64, scores: [Option<f64>; 3]| {
                let mut row = row![scheme.name.clone(), pair.a.clone(), pair.b.clone()];
                row.extend(row![label.to_owned(), support, scores[0], scores[1], scores[2]]);
                table.rows.push(row);
            };
            for label in used {
                let of = pair.confusion.scores(label);
                add(&scheme.labels[label], of.support, [of.precision, of.recall, of.f1]);
            }
            let (plain, weighted) = pair.confusion.mean_f1().unzip();
            add("macro mean", pair.confusion.units(), [None, None, plain]);
            add("weighted mean", pair.confusion.units(), [None, None, weighted]);
        }
        let note = "The reference is taken as right, and Units counts its uses of the label.";
        table.layout.notes.push(note.to_owned());
        table
    }
}
