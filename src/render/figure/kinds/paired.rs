//! Hollow and filled bars for the two levels of a factor.

use super::Made;
use super::subject::{Family, data_table};
use super::success::{COST, SUCCESS, cost, success};
use crate::analysis::results::tables::{Scale, Unsupported};
use crate::analysis::results::{Summary, level_label};
use crate::render::figure::Figure;
use crate::render::figure::draw::{Align, Axis, Font, Key, Rows, Stroke, Track, palette};
use crate::row;
use crate::study::{CONFIG, Factors};
use crate::table::Style;

const EDGE: Stroke = Stroke::solid(palette::BLUE, 0.7);
/// Room for the number at the end of the longest bar.
const HEADROOM: f64 = 1.3;

struct Bars {
    x: Axis,
    scale: Scale,
    /// For each comparison, the configuration's value and the baseline's.
    values: Vec<[Option<f64>; 2]>,
}

pub(super) fn figure(family: &Family) -> Made {
    let (members, factor) = (&family.members, family.members[0].factor);
    let levels = family.sides.results.levels(&family.sides.configs, factor);
    if factor == CONFIG || levels.len() != 2 {
        let remedy = "Name one, such as planning, with --factors or a study file.";
        return Err(Unsupported::new("no factor with two levels is compared", remedy));
    }
    let bars = |title: &str, style, value: fn(&Summary) -> Option<f64>| {
        let values: Vec<_> = members.iter().map(|m| [value(m.config), value(m.baseline)]).collect();
        let all = || values.iter().flatten().flatten().copied();
        let axis = if style == Style::Percent { Axis::percent } else { Axis::linear };
        let (x, scale) = (axis(title, all()).stretched(HEADROOM), Scale::of(style, all()));
        let any = all().next().is_some();
        any.then_some(Bars { x, scale, values })
    };
    // Only a factor that changes the tools on offer moves this share much.
    let moves = |bars: &Bars| {
        bars.values.iter().any(|pair| matches!(pair, [Some(a), Some(b)] if (a - b).abs() > 0.2))
    };
    let bash = bars("Calls made through bash (%)", Style::Percent, bash_share).filter(moves);
    let all = [bars(SUCCESS, Style::Percent, success), bars(COST, Style::Dollars, cost), bash];
    let all: Vec<Bars> = all.into_iter().flatten().collect();
    if all.is_empty() {
        return Err(Unsupported::no_verdicts());
    }

    let name = |side: &Summary| level_label(factor, side.level(factor).unwrap_or_default());
    let [hollow, filled] = [members[0].config, members[0].baseline].map(name);
    let legend = vec![Key::hollow(&hollow, EDGE), Key::fill(&filled, EDGE.colour)];
    let baselines = members.iter().map(|each| each.baseline).collect();
    let names = family.sides.of(baselines).names();
    let tracks = all.iter().map(|bars| Track::new(bars.x.clone())).collect();
    let rows = Rows { names, tracks, height: 24.0 };
    let pages = rows.pages(&family.frame(legend, &[]), |panel, track, row| {
        for (side, top) in [0.14, 0.53].into_iter().enumerate() {
            let Some(value) = all[track].values[row][side] else { continue };
            let bar = panel.between((0.0, top), (value, top + 0.32));
            panel.canvas.rect(bar, [palette::WHITE, EDGE.colour][side]);
            panel.canvas.outline(bar, EDGE);
            let (text, at) = (all[track].scale.size(value), (bar.right + 2.0, bar.centre().1));
            panel.canvas.text(&text, at, Font::SMALL, Align::Start);
        }
    });

    let mut data = data_table(&["config", "level"], &["success", "cost", "bash_share"]);
    for side in members.iter().flat_map(|each| [each.config, each.baseline]) {
        let (name, level) = (side.name().to_owned(), side.level(factor).map(str::to_owned));
        data.rows.push(row![name, level, success(side), cost(side), bash_share(side)]);
    }
    let caption = format!(
        "Each pair of bars differs in {factor} alone: {hollow} is hollow, and {filled} is filled."
    );
    Ok(Figure { caption, pages, data })
}

fn bash_share(summary: &Summary) -> Option<f64> {
    summary.bash_share().map(|share| share.value)
}
