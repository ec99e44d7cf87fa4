//! Panels in rows and columns, over as many pages as they need.

use std::ops::Range;

use super::axis::{OVERHANG, RULE, Side};
use super::canvas::{Align, Area, Canvas};
use super::font::Font;
use super::frame::{Frame, Page, even_chunks};
use super::panel::Panel;
use super::scale::Axis;

const GAP: f64 = 2.0 * OVERHANG - 1.0;
const ROW_GAP: f64 = 9.0;

/// One panel's heading and axes. An axis that all panels have in common is labelled once.
#[derive(Debug, Clone)]
pub struct Plot {
    pub heading: String,
    pub x: Axis,
    pub y: Axis,
    /// A second vertical axis, on the right. All panels have the same.
    pub second: Option<Axis>,
}

impl Plot {
    pub fn new(heading: impl Into<String>, x: &Axis, y: &Axis) -> Self {
        Self { heading: heading.into(), x: x.clone(), y: y.clone(), second: None }
    }
}

/// Panels placed by two factors. Headings then stand over columns and beside rows.
#[derive(Debug, Clone, Default)]
pub struct Cross {
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    /// Each plot's row and column.
    pub places: Vec<(usize, usize)>,
    /// The rows at which a page should start, if there must be several.
    pub breaks: Vec<usize>,
}

pub struct Grid {
    pub plots: Vec<Plot>,
    /// Without it, panels fill each row in turn.
    pub cross: Option<Cross>,
    /// The least width of a panel, in points.
    pub narrowest: f64,
    /// A panel's height, from its width.
    pub height: Box<dyn Fn(f64) -> f64>,
    /// The least height of panels that are all in one row.
    pub lone_height: f64,
}

/// The measurements that all pages share, so that panels are the same size on each.
struct Layout {
    cross: Cross,
    body: Area,
    /// Where the first column starts.
    left: f64,
    width: f64,
    height: f64,
    gap: f64,
    row_heading_width: f64,
    shares_x: bool,
    shares_y: bool,
}

impl Grid {
    /// Panels of the usual size and shape.
    pub fn new(plots: Vec<Plot>) -> Self {
        let height = Box::new(|width: f64| (width * 0.64).clamp(62.0, 170.0));
        Self { plots, cross: None, narrowest: 88.0, height, lone_height: 92.0 }
    }

    /// Taller panels, for lines whose heights are compared.
    pub fn tall(plots: Vec<Plot>) -> Self {
        Self { height: Box::new(|width| (width * 0.85).clamp(95.0, 135.0)), ..Self::new(plots) }
    }

    /// Calls `draw` with each panel and the index of its plot.
    pub fn pages(&self, frame: &Frame, draw: impl Fn(&Panel, usize)) -> Vec<Page> {
        if self.plots.is_empty() {
            return Vec::new();
        }
        let (layout, column_chunks) = self.layout(frame.body());
        let parts: Vec<_> = self
            .row_chunks(&layout)
            .into_iter()
            .flat_map(|rows| column_chunks.iter().map(move |c| (rows.clone(), c.clone())))
            .collect();
        frame.pages(&parts, |canvas, (rows, columns)| {
            self.page(canvas, &layout, rows, columns, &draw)
        })
    }

    fn layout(&self, body: Area) -> (Layout, Vec<Range<usize>>) {
        let first = &self.plots[0];
        let shares_x = self.plots.iter().all(|plot| plot.x == first.x);
        let shares_y = self.plots.iter().all(|plot| plot.y == first.y);
        let row_heading_width = self.cross.as_ref().map_or(0.0, |cross| {
            Font::HEADING.widest(&cross.rows).min((body.width() * 0.15).max(46.0))
        });
        // A vertical title may take further lines on short panels, whose height is not known yet.
        let shortest = (self.height)(self.narrowest);
        let margin = |axis: &Axis| axis.depth_beside() + axis.title_depth(shortest) + 1.0;
        let beside = self.plots.iter().map(|plot| margin(&plot.y)).fold(0.0, f64::max);
        let headings = if row_heading_width > 0.0 { row_heading_width + 5.0 } else { 0.0 };
        let right = (first.second.as_ref().map_or(0.0, margin) + headings).max(OVERHANG);
        let gap = if shares_y { GAP } else { beside + OVERHANG };

        let room = body.width() - beside - right + gap;
        let most = ((room / (self.narrowest + gap)) as usize).max(1);
        let cross = self.cross.clone().unwrap_or_else(|| self.flowed(most));
        // Somewhat narrower panels are better than a row that is cut across two pages.
        let squeezes = room / cross.columns.len() as f64 - gap >= self.narrowest * 0.75;
        let most = if squeezes { cross.columns.len() } else { most };
        let chunks = even_chunks(0..cross.columns.len(), most);
        let width = room / chunks[0].len() as f64 - gap;
        let height =
            (self.height)(width).max(if cross.rows.len() == 1 { self.lone_height } else { 0.0 });
        let left = body.left + beside;
        let layout =
            Layout { cross, body, left, width, height, gap, row_heading_width, shares_x, shares_y };
        (layout, chunks)
    }

    /// Rows of equal length, as far as they can be.
    fn flowed(&self, most: usize) -> Cross {
        let columns = even_chunks(0..self.plots.len(), most)[0].len();
        Cross {
            columns: vec![String::new(); columns],
            rows: vec![String::new(); self.plots.len().div_ceil(columns)],
            places: (0..self.plots.len()).map(|plot| (plot / columns, plot % columns)).collect(),
            breaks: Vec::new(),
        }
    }

    fn row_chunks(&self, layout: &Layout) -> Vec<Range<usize>> {
        let Layout { cross, body, width, height, .. } = layout;
        let (x, all) = (&self.plots[0].x, 0..cross.rows.len());
        let below = x.depth_below(*width) + x.title_depth(*width);
        let (once, each) = match &self.cross {
            Some(_) => (layout.heading_depth(&cross.columns), 0.0),
            None => (0.0, layout.heading_depth(self.plots.iter().map(|plot| &plot.heading))),
        };
        let (once, each) =
            if layout.shares_x { (once + below, each) } else { (once, each + below) };
        let most = ((body.height() - once + ROW_GAP) / (height + each + ROW_GAP)) as usize;
        if all.len() <= most {
            return vec![all];
        }
        let mut chunks: Vec<Range<usize>> = Vec::new();
        let starts = std::iter::once(0).chain(cross.breaks.iter().copied());
        for (start, end) in starts.zip(cross.breaks.iter().copied().chain([all.end])) {
            match chunks.last_mut() {
                Some(last) if end - last.start <= most => last.end = end,
                _ => chunks.extend(even_chunks(start..end, most)),
            }
        }
        chunks
    }

    fn page(
        &self,
        canvas: &Canvas,
        layout: &Layout,
        rows: &Range<usize>,
        columns: &Range<usize>,
        draw: impl Fn(&Panel, usize),
    ) -> f64 {
        let Layout { cross, width, height, .. } = layout;
        let plot_at = |row, column| cross.places.iter().position(|&place| place == (row, column));
        let left_of = |column: usize| layout.left + (column - columns.start) as f64 * layout.step();
        let (first, crossed) = (&self.plots[0], self.cross.is_some());
        let mut panels: Option<Area> = None;
        let mut top = layout.body.top;
        for row in rows.clone() {
            let heading = |column| match plot_at(row, column) {
                _ if crossed && row == rows.start => cross.columns[column].as_str(),
                Some(plot) if !crossed => &self.plots[plot].heading,
                _ => "",
            };
            top += layout.heading_depth(columns.clone().map(heading));
            let mut below: f64 = 0.0;
            // A cross keeps its empty places, so that its headings and axes still line up.
            let exists = |row, column| crossed || plot_at(row, column).is_some();
            for column in columns.clone().filter(|&column| exists(row, column)) {
                let left = left_of(column);
                let area = Area { left, top, right: left + width, bottom: top + height };
                let index = plot_at(row, column);
                let plot = index.map_or(first, |index| &self.plots[index]);
                let edges = Edges {
                    left: column == columns.start,
                    right: column + 1 == columns.end || !exists(row, column + 1),
                    bottom: row + 1 == rows.end || !exists(row + 1, column),
                };
                layout.draw_heading(canvas, area, heading(column));
                let depth = layout.panel(canvas, area, plot, edges, |panel| match index {
                    Some(index) => draw(panel, index),
                    None => panel.say("no runs"),
                });
                below = below.max(if layout.shares_x && row + 1 < rows.end { 0.0 } else { depth });
                let all = panels.get_or_insert(area);
                (all.right, all.bottom) = (all.right.max(area.right), area.bottom);
            }
            let at = (left_of(columns.end) - layout.gap + 5.0, top + height / 2.0);
            let most = (height / Font::HEADING.line_height()) as usize;
            let lines = Font::HEADING.wrap(&cross.rows[row], layout.row_heading_width, most);
            canvas.lines(&lines, at, Font::HEADING, Align::Start);
            top += height + below + if row + 1 < rows.end { ROW_GAP } else { 0.0 };
        }
        panels.map_or(top, |panels| top + layout.shared_titles(canvas, panels, first, top))
    }
}

/// Which sides of a panel have no neighbour.
#[derive(Clone, Copy)]
struct Edges {
    left: bool,
    right: bool,
    bottom: bool,
}

impl Layout {
    fn step(&self) -> f64 {
        self.width + self.gap
    }

    fn heading_lines(&self, heading: &str) -> Vec<String> {
        Font::HEADING.balance(heading, self.width + 6.0, 3)
    }

    fn heading_depth<T: AsRef<str>>(&self, headings: impl IntoIterator<Item = T>) -> f64 {
        let lines = headings.into_iter().map(|heading| self.heading_lines(heading.as_ref()).len());
        lines.max().unwrap_or(0) as f64 * Font::HEADING.line_height() + 3.0
    }

    fn draw_heading(&self, canvas: &Canvas, area: Area, heading: &str) {
        let lines = self.heading_lines(heading);
        let middle = area.top - 3.0 - lines.len() as f64 * Font::HEADING.line_height() / 2.0;
        canvas.lines(&lines, (area.centre().0, middle), Font::HEADING, Align::Centre);
    }

    /// Draws one panel, and returns how far below it its axis reaches.
    fn panel(
        &self,
        canvas: &Canvas,
        area: Area,
        Plot { x, y, second, .. }: &Plot,
        edges: Edges,
        draw: impl FnOnce(&Panel),
    ) -> f64 {
        for (value, _) in y.ticks_up(area.height()).into_iter().filter(|_| y.is_numeric()) {
            canvas.line([area.left, area.right].map(|x| (x, y.y(area, value))), RULE);
        }
        x.draw_below(canvas, area, edges.bottom || !self.shares_x);
        y.draw_beside(canvas, area, Side::Left, edges.left || !self.shares_y);
        if let Some(second) = second {
            second.draw_beside(canvas, area, Side::Right, edges.right);
        }
        draw(&Panel { canvas, area, x, y, second: second.as_ref() });
        if !self.shares_y {
            y.draw_title_beside(canvas, area, Side::Left);
        }
        let depth = x.depth_below(area.width());
        if self.shares_x {
            return depth;
        }
        x.draw_title_below(canvas, area, area.bottom + depth);
        depth + x.title_depth(area.width())
    }

    /// Draws the titles that `panels` have in common, and returns the height taken from `top`.
    fn shared_titles(&self, canvas: &Canvas, panels: Area, plot: &Plot, top: f64) -> f64 {
        if self.shares_y {
            plot.y.draw_title_beside(canvas, panels, Side::Left);
        }
        if let Some(second) = &plot.second {
            second.draw_title_beside(canvas, panels, Side::Right);
        }
        if !self.shares_x {
            return 0.0;
        }
        plot.x.draw_title_below(canvas, panels, top);
        plot.x.title_depth(panels.width())
    }
}
