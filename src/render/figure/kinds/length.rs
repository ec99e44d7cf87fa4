//! Which phases a change in length comes from.

use super::Made;
use super::subject::{Family, band_keys, data_table};
use crate::analysis::profile::Bands;
use crate::analysis::results::tables::Unsupported;
use crate::analysis::results::{Comparison, Measure};
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Key, Marker, Rows, Track, palette};
use crate::row;

pub(super) fn figure(family: &Family) -> Made {
    if family.members.iter().all(|each| each.phases().next().is_none()) {
        let reason = "no task has a labelled log on both sides of a comparison";
        return Err(Unsupported::new(reason, Unsupported::no_logs().remedy));
    }
    let bands = Bands::of(family.members[0].config.taxonomy());
    let shown = bands.phases();
    let parts = |each: &Comparison| -> Vec<Option<f64>> {
        let phases = shown.iter().map(|band| each.difference(&Measure::Phase(band.name.clone())));
        phases.map(|tested| Some(tested?.paired.difference.value)).collect()
    };
    let all: Vec<Vec<Option<f64>>> = family.members.iter().map(parts).collect();
    let reach = all.iter().flat_map(|parts| {
        [f64::min, f64::max].map(|side| parts.iter().flatten().map(|&part| side(part, 0.0)).sum())
    });

    let unit = family.sides.unit();
    let track = Track::new(Axis::linear(format!("Δ {unit}s per run"), reach));
    let net = Key::marker("Net change", Marker::Diamond, palette::INK);
    let frame = family.frame([band_keys(shown), vec![net]].concat(), &[&family.sides.labellers()]);
    let rows = Rows { names: family.names(), tracks: vec![track], height: 12.0 };
    let pages = rows.pages(&frame, |panel, _, row| {
        let (mut less, mut more) = (0.0, 0.0);
        for (band, part) in shown.iter().zip(&all[row]).filter_map(|(b, p)| Some((b, (*p)?))) {
            let end = if part < 0.0 { &mut less } else { &mut more };
            panel.rect((*end, 0.15), (*end + part, 0.85), band.colour);
            *end += part;
        }
        panel.zero_line();
        if all[row].iter().any(Option::is_some) {
            panel.marker((less + more, 0.5), Marker::Diamond, palette::INK);
        }
    });

    let mut data = data_table(&["config", "baseline", "phase"], &["difference", "q"]);
    for each in &family.members {
        for (phase, tested) in each.phases() {
            let names = [each.config.name(), each.baseline.name(), phase];
            let [config, baseline, phase] = names.map(str::to_owned);
            data.rows.push(row![config, baseline, phase, tested.paired.difference.value, tested.q]);
        }
    }
    let caption = format!(
        "The mean difference from the baseline in the {unit}s of each phase, over the tasks that \
         both ran. Phases that grow stack to the right, and those that shrink to the left."
    );
    Ok(Figure { caption, pages, data })
}
