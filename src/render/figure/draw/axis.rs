//! Drawing an axis, and measuring the room that its labels and title take.

use super::canvas::{Align, Area, Canvas, Point, Stroke};
use super::font::Font;
use super::palette::{FAINT, MUTED};
use super::scale::{Axis, Scale};

const TICK: f64 = 2.0;
/// From an axis to its labels.
const CLEARANCE: f64 = TICK + 2.0;
/// How far a label may reach past the end of its axis.
pub(super) const OVERHANG: f64 = 6.8;
const LONGEST_NAME: f64 = 84.0;
const SPINE: Stroke = Stroke::solid(MUTED, 0.5);
pub(super) const RULE: Stroke = Stroke::solid(FAINT, 0.4);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Left,
    Right,
}

impl Side {
    fn outwards(self) -> f64 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }
}

/// A horizontal axis.
impl Axis {
    pub(super) fn x(&self, area: Area, value: f64) -> f64 {
        area.left + self.fraction(value) * area.width()
    }

    pub(super) fn ticks_across(&self, width: f64) -> Vec<(f64, String)> {
        // A label at an end is pushed inwards by what it would overhang.
        let room = |label: f64| label + 5.0 + (label / 2.0 - OVERHANG).max(0.0);
        self.ticks(|label| room(Font::SMALL.width(label)).max(19.0) / width)
    }

    /// Whether its names are too wide for their slots, and are turned to read upwards.
    fn turns_names(&self, width: f64) -> bool {
        let Scale::Names(names) = &self.scale else { return false };
        Font::SMALL.widest(names) > width / names.len() as f64 - 2.0
    }

    /// The height of its ticks and their labels.
    pub(super) fn depth_below(&self, width: f64) -> f64 {
        let turned = self.turns_names(width);
        CLEARANCE + if turned { self.names_width() } else { Font::SMALL.line_height() }
    }

    pub(super) fn draw_below(&self, canvas: &Canvas, area: Area, labelled: bool) {
        let (font, top) = (Font::SMALL, area.bottom + CLEARANCE);
        let turned = self.turns_names(area.width());
        canvas.line([(area.left, area.bottom), (area.right, area.bottom)], SPINE);
        let ticks = self.ticks_across(area.width());
        let every = if turned { stride(ticks.len(), area.width()) } else { 1 };
        for (value, label) in ticks.into_iter().step_by(every) {
            let (x, label) = (self.x(area, value), font.fit(&label, self.longest(turned)));
            canvas.line([(x, area.bottom), (x, area.bottom + TICK)], SPINE);
            if labelled && turned {
                canvas.upward_lines(&[label], (x, top), font, Align::End);
            } else if labelled {
                let inset = font.width(&label) / 2.0 - OVERHANG;
                let x = x.max(area.left + inset).min(area.right - inset);
                canvas.text(&label, (x, top + font.size / 2.0), font, Align::Centre);
            }
        }
    }

    fn longest(&self, turned: bool) -> f64 {
        if turned { self.names_width() } else { f64::MAX }
    }

    pub(super) fn title_lines(&self, length: f64) -> Vec<String> {
        Font::TITLE.balance(&self.title, length + 2.0 * OVERHANG, 3)
    }

    /// The thickness of its title along an axis of this length.
    pub(super) fn title_depth(&self, length: f64) -> f64 {
        let lines = self.title_lines(length).len() as f64;
        if lines == 0.0 { 0.0 } else { lines * Font::TITLE.line_height() + 2.0 }
    }

    /// Draws the title under `area`, from `top` down.
    pub(super) fn draw_title_below(&self, canvas: &Canvas, area: Area, top: f64) {
        let at = (area.centre().0, top + self.title_depth(area.width()) / 2.0);
        canvas.lines(&self.title_lines(area.width()), at, Font::TITLE, Align::Centre);
    }
}

/// A vertical axis.
impl Axis {
    pub(super) fn y(&self, area: Area, value: f64) -> f64 {
        let along = self.fraction(value) * area.height();
        if self.is_numeric() { area.bottom - along } else { area.top + along }
    }

    pub(super) fn ticks_up(&self, height: f64) -> Vec<(f64, String)> {
        self.ticks(|_| 14.0 / height)
    }

    fn names_width(&self) -> f64 {
        let Scale::Names(names) = &self.scale else { return 0.0 };
        Font::SMALL.widest(names).min(LONGEST_NAME)
    }

    /// The width of its ticks and their labels, at any height.
    pub(super) fn depth_beside(&self) -> f64 {
        let labels = self.ticks(|_| 0.0).into_iter().map(|(_, label)| label);
        CLEARANCE + Font::SMALL.widest(labels).min(LONGEST_NAME)
    }

    pub(super) fn draw_beside(&self, canvas: &Canvas, area: Area, side: Side, labelled: bool) {
        let (edge, align) = match side {
            Side::Left => (area.left, Align::End),
            Side::Right => (area.right, Align::Start),
        };
        let font = Font::SMALL.coloured(self.colour);
        let out = |distance: f64, y: f64| -> Point { (edge + side.outwards() * distance, y) };
        canvas.line([(edge, area.top), (edge, area.bottom)], SPINE);
        let ticks = self.ticks_up(area.height());
        let every = stride(ticks.len(), area.height());
        for (value, label) in ticks.into_iter().step_by(every) {
            let y = self.y(area, value);
            canvas.line([(edge, y), out(TICK, y)], SPINE);
            if labelled {
                canvas.text(&font.fit(&label, LONGEST_NAME), out(CLEARANCE, y), font, align);
            }
        }
    }

    /// Draws the title beside `area`, beyond the labels.
    pub(super) fn draw_title_beside(&self, canvas: &Canvas, area: Area, side: Side) {
        let distance = self.depth_beside() + 1.0 + self.title_depth(area.height()) / 2.0;
        let edge = if side == Side::Left { area.left } else { area.right };
        let at = (edge + side.outwards() * distance, area.centre().1);
        let font = Font::TITLE.coloured(self.colour);
        canvas.upward_lines(&self.title_lines(area.height()), at, font, Align::Centre);
    }
}

/// One in how many labels can be shown, side by side along `length`.
fn stride(labels: usize, length: f64) -> usize {
    ((labels as f64 * 1.2 * Font::SMALL.size / length).ceil() as usize).max(1)
}
