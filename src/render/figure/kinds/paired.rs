//! Hollow and filled bars for the two levels of a factor.

use super::Made;
use super::subject::{Family, data_table};
use super::success::{COST, SUCCESS};
use crate::analysis::results::tables::{Scale, Unsupported};
use crate::analysis::results::{Comparison, Measure, Summary, Tested, level_label};
use crate::render::figure::Figure;
use crate::render::figure::draw::{Align, Axis, Font, Key, Rows, Stroke, Track, palette};
use crate::row;
use crate::study::{CONFIG, Factors};
use crate::table::Style;

const EDGE: Stroke = Stroke::solid(palette::BLUE, 0.7);
/// Room for the number at the end of the longest bar.
const HEADROOM: f64 = 1.3;

/// The configuration's value, and the baseline's.
type Sides = [Option<f64>; 2];

struct Bars {
    x: Axis,
    scale: Scale,
    values: Vec<Sides>,
}

pub(super) fn figure(family: &Family) -> Made {
    let (members, factor) = (&family.members, family.members[0].factor);
    let levels = family.sides.results.levels(&family.sides.configs, factor);
    if factor == CONFIG || levels.len() != 2 {
        let remedy = "Name one, such as planning, with --factors or a study file.";
        return Err(Unsupported::new("no factor with two levels is compared", remedy));
    }
    let bars = |title: &str, style, sides: fn(&Comparison) -> Sides| {
        let values: Vec<_> = members.iter().map(sides).collect();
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
    for each in members {
        for (at, side) in [each.config, each.baseline].into_iter().enumerate() {
            let (name, level) = (side.name().to_owned(), side.level(factor).map(str::to_owned));
            data.rows.push(row![
                name,
                level,
                success(each)[at],
                cost(each)[at],
                bash_share(each)[at]
            ]);
        }
    }
    let caption = format!(
        "Each pair of bars differs in {factor} alone: {hollow} is hollow, and {filled} is filled. \
         Success and cost are over the tasks that both ran."
    );
    Ok(Figure { caption, pages, data })
}

fn paired(tested: Option<Tested>) -> Sides {
    tested.map_or([None; 2], |tested| <[f64; 2]>::from(tested.paired.means).map(Some))
}

fn success(each: &Comparison) -> Sides {
    paired(each.success())
}

fn cost(each: &Comparison) -> Sides {
    paired(each.difference(&Measure::Cost))
}

fn bash_share(each: &Comparison) -> Sides {
    [each.config, each.baseline].map(|side| Some(side.bash_share()?.value))
}
