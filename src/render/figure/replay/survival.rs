//! The runs still going and their phase, as T0 would cut them at each window.

use std::collections::{BTreeMap, BTreeSet};

use super::frame;
use crate::analysis::profile::Horizon;
use crate::analysis::replay::{Policy, Recordings, Replay, Window};
use crate::analysis::results::tables::key_of;
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Cross, Grid, Key, Look, Plot, Stroke, palette};
use crate::render::figure::kinds::data_table;
use crate::render::figure::kinds::survival::{legend, paint};
use crate::row;
use crate::table::{Cell, Style};
use crate::text::count;

const UNCUT: Stroke = Stroke::solid(palette::INK, 0.4);

/// One for each taxonomy, since a figure has one legend.
pub fn figures(replay: &Replay, look: Look) -> Vec<(String, Figure)> {
    let mut groups: BTreeMap<&String, Vec<&Recordings>> = BTreeMap::new();
    for config in &replay.configs {
        groups.entry(&config.config.taxonomy.name).or_default().push(config);
    }
    groups.iter().map(|(&name, configs)| (name.clone(), figure(replay, configs, look))).collect()
}

fn figure(replay: &Replay, configs: &[&Recordings], look: Look) -> Figure {
    let cut = |config: &Recordings, window| {
        let plays = config.runs.iter().map(|run| replay.play(run, Policy::T0, window));
        plays.filter(|played| played.overflow_turn.is_some()).count()
    };
    // A window that cuts no run would only repeat the last column.
    let (mut windows, roomy): (Vec<Window>, Vec<Window>) =
        replay.windows.iter().partition(|&&window| configs.iter().any(|c| cut(c, window) > 0));
    windows.push(Window::UNLIMITED);
    let units = || configs.iter().flat_map(|config| &config.runs).flat_map(|run| &run.record.units);
    let (bands, unit) =
        (configs[0].bands.shown_for(units()), configs[0].config.taxonomy.unit.noun());
    let horizon = Horizon::of(configs.iter().map(|c| c.runs.iter().map(|run| run.record)));

    let shares = bands.iter().map(|band| format!("share_{}", key_of(&band.name)));
    let keys = ["window", unit, "runs", "going"].map(str::to_owned).into_iter().chain(shares);
    let mut data = data_table(&["config"], &Vec::from_iter(keys));
    let (mut places, mut panels) = (Vec::new(), Vec::new());
    for (row, config) in configs.iter().enumerate() {
        for (column, &window) in windows.iter().enumerate() {
            let survival = replay.survival(config, window);
            for (step, counts) in (1u32..).zip(&survival.counts) {
                let (name, going) = (config.config.name.clone(), survival.share(counts));
                let shares =
                    counts[..bands.len()].iter().map(|&runs| survival.share(&[runs]).into());
                let about = row![name, window.tokens(), step, survival.runs, going];
                data.rows.push(about.into_iter().chain(shares).collect());
            }
            let cut = cut(config, window);
            let share =
                Cell::from(survival.share(&[cut as u32])).shown(Style::Percent).into_owned();
            places.push((row, column));
            panels.push((survival, (cut > 0).then(|| format!("{share} cut"))));
        }
    }

    let labels = units().filter_map(|unit| unit.label.as_ref());
    let labellers: BTreeSet<&str> = labels.map(|label| label.labeller()).collect();
    let mut note = format!("Labels by {}.", Vec::from_iter(labellers).join(", "));
    if let Some(window) = roomy.first().filter(|window| window.tokens().is_some()) {
        note += &format!(" From {window} up, no run is cut.");
    }
    if horizon.beyond > 0 {
        note += &format!(" Past the axis: {}.", count(horizon.beyond, "run"));
    }
    let x = Axis::count(unit[..1].to_uppercase() + &unit[1..], horizon.steps as f64);
    let plot = Plot::new("", &x, &Axis::percent("Runs still going under T0 (%)", [1.0]));
    let cross = Cross {
        columns: windows.iter().map(Window::to_string).collect(),
        rows: configs.iter().map(|config| config.config.name.clone()).collect(),
        places,
        breaks: Vec::new(),
    };
    let grid = Grid { cross: Some(cross), narrowest: 56.0, ..Grid::new(vec![plot; panels.len()]) };
    let mut keys = legend(bands);
    keys.extend((windows.len() > 1).then(|| Key::line("With no limit", UNCUT, None)));
    let frame = frame(look, keys, &Recordings::basis(configs.iter().copied()), &note);
    let frame = frame.at_most(110.0 + 150.0 * windows.len() as f64);
    let pages = grid.pages(&frame, |panel, at| {
        let (survival, cut) = &panels[at];
        paint(panel, survival, bands, horizon.steps);
        if cut.is_some() {
            let (whole, _) = &panels[(at / windows.len() + 1) * windows.len() - 1];
            let going = whole.counts.iter().take(horizon.steps).map(|counts| whole.share(counts));
            let level = |(step, y): (u32, f64)| [step, step + 1].map(|x| (f64::from(x), y));
            panel.line((0..).zip(going).flat_map(level), UNCUT);
        }
        panel.corner_note(cut.as_slice());
    });
    let caption = "The share of runs still going, by phase, if each had ended when its prompt \
                   passed the window. The corner gives the share of runs so cut.";
    Figure { caption: caption.to_owned(), pages, data }
}
