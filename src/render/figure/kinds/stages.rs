//! Where unresolved runs first went wrong.

use std::collections::BTreeSet;

use super::Made;
use super::subject::{Subject, data_table};
use crate::analysis::results::Summary;
use crate::analysis::results::tables::{self, Unsupported};
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Key, Rows, Track};
use crate::row;
use crate::text::count;

pub(super) fn figure(subject: &Subject) -> Made {
    let taxonomy = &subject.results.dataset.stage_taxonomy;
    let staged = |summary: &Summary| summary.measured().filter_map(|run| run.stage()).count();
    let subject = subject.having(|summary| staged(summary) > 0).ok_or_else(|| why_not(subject))?;
    let of_stage = |summary: &Summary, stage: usize| {
        let stages = summary.measured().filter_map(|run| run.stage());
        stages.filter(|label| usize::from(label.category) == stage).count()
    };
    let runs = || subject.configs.iter().flat_map(|summary| summary.measured());
    let by: BTreeSet<&str> = runs().filter_map(|run| Some(run.stage()?.labeller())).collect();
    let by = format!("Labels: {}, by {}.", taxonomy.name, Vec::from_iter(by).join(", "));
    let total = runs().filter_map(|run| run.stage()).count();
    let apart = match runs().filter(|run| run.resolved() == Some(false)).count() - total {
        0 => String::new(),
        runs => format!("Left out: {} with no stage.", count(runs, "unresolved run")),
    };

    let legend = taxonomy.categories.iter().map(|stage| Key::fill(&stage.name, stage.colour));
    let track = Track {
        x: Axis::percent("Unresolved runs (%)", [1.0]),
        notes: subject.configs.iter().map(|each| format!("n = {}", staged(each))).collect(),
    };
    let rows = Rows { names: subject.names(), tracks: vec![track], height: 13.0 };
    let pages =
        rows.pages(&subject.frame(legend.collect(), total, &[&by, &apart]), |panel, _, row| {
            let (summary, mut left) = (subject.configs[row], 0.0);
            for (stage, category) in taxonomy.categories.iter().enumerate() {
                let share = of_stage(summary, stage) as f64 / staged(summary) as f64;
                let text = format!("{:.0}", share * 100.0);
                panel.tile((left, 0.11), (left + share, 0.89), category.colour, &text);
                left += share;
            }
        });

    let mut data = data_table(&["config", "stage"], &["runs", "share"]);
    for summary in &subject.configs {
        for (stage, category) in taxonomy.categories.iter().enumerate() {
            let (name, runs) = (summary.name().to_owned(), of_stage(summary, stage));
            let share = runs as f64 / staged(summary) as f64;
            data.rows.push(row![name, category.symbol.clone(), runs, share]);
        }
    }
    let caption = "The earliest stage at which each unresolved run went wrong, as a share of the n \
                   runs that have a stage.";
    Ok(Figure { caption: caption.to_owned(), pages, data })
}

/// The table of stages knows why there are none, unless another benchmark has some.
fn why_not(subject: &Subject) -> Unsupported {
    let table = tables::KINDS.iter().find(|kind| kind.name == "failure-stages");
    table.and_then(|kind| (kind.make)(subject.results).err()).unwrap_or_else(|| {
        let remedy = "A stage needs the task's gold patch, from --tasks FILE.";
        Unsupported::new("no unresolved run has a stage", remedy)
    })
}
