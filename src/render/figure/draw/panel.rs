//! One pair of axes, on which a figure draws in the units of its data.

use super::canvas::{Align, Area, Canvas, Marker, Point, Stroke};
use super::font::Font;
use super::palette::{MUTED, WHITE, legible_on};
use super::scale::Axis;
use crate::label::Colour;

#[derive(Clone, Copy)]
pub struct Panel<'p, 'c> {
    /// For marks whose size is in points. [`Self::at`] gives their place.
    pub canvas: &'p Canvas<'c>,
    pub area: Area,
    pub(super) x: &'p Axis,
    pub(super) y: &'p Axis,
    pub(super) second: Option<&'p Axis>,
}

impl Panel<'_, '_> {
    /// The place of a value on the page.
    pub fn at(&self, (x, y): Point) -> Point {
        (self.x.x(self.area, x), self.y.y(self.area, y))
    }

    /// The same panel, with heights read from its right-hand axis.
    #[must_use]
    pub fn on_second_axis(&self) -> Self {
        Self { y: self.second.unwrap_or(self.y), ..*self }
    }

    pub fn line(&self, points: impl IntoIterator<Item = Point>, stroke: Stroke) {
        self.canvas.line(points.into_iter().map(|point| self.at(point)), stroke);
    }

    pub fn polygon(&self, points: impl IntoIterator<Item = Point>, colour: Colour) {
        self.canvas.polygon(points.into_iter().map(|point| self.at(point)), colour);
    }

    pub fn marker(&self, point: Point, marker: Marker, colour: Colour) {
        self.canvas.marker(self.at(point), marker, colour);
    }

    /// A line through `values` at 0, 1, 2 and so on, with a gap at each that is missing.
    pub fn series(&self, values: &[Option<f64>], stroke: Stroke, marker: Option<Marker>) {
        self.series_from(0.0, values, stroke, marker);
    }

    /// The same from `start` on, so that series with equal values can stand side by side.
    pub fn series_from(
        &self,
        start: f64,
        values: &[Option<f64>],
        stroke: Stroke,
        marker: Option<Marker>,
    ) {
        let points: Vec<Option<Point>> =
            (0..).zip(values).map(|(x, y)| Some((start + f64::from(x), (*y)?))).collect();
        for stretch in points.split(Option::is_none).filter(|stretch| stretch.len() > 1) {
            self.line(stretch.iter().flatten().copied(), stroke);
        }
        if let Some(marker) = marker {
            points.iter().flatten().for_each(|&point| self.marker(point, marker, stroke.colour));
        }
    }

    /// A level line between two values, if both are known.
    pub fn interval(&self, (low, high): (f64, f64), y: f64, colour: Colour) {
        if low.is_finite() && high.is_finite() {
            self.line([(low, y), (high, y)], Stroke::solid(colour, 0.9));
        }
    }

    /// The upright line from which differences are read.
    pub fn zero_line(&self) {
        let x = self.x.x(self.area, 0.0);
        self.canvas.line([(x, self.area.top), (x, self.area.bottom)], Stroke::solid(MUTED, 0.5));
    }

    /// The rectangle with these opposite corners.
    pub fn between(&self, a: Point, b: Point) -> Area {
        Area::between(self.at(a), self.at(b))
    }

    pub fn rect(&self, a: Point, b: Point, colour: Colour) {
        self.canvas.rect(self.between(a, b), colour);
    }

    /// A rectangle with `text` in its middle, if there is room.
    pub fn tile(&self, a: Point, b: Point, colour: Colour, text: &str) {
        let (area, font) = (self.between(a, b), Font::SMALL.coloured(legible_on(colour)));
        self.canvas.rect(area, colour);
        if font.width(text) + 2.0 <= area.width() && font.size + 1.0 <= area.height() {
            self.canvas.text(text, area.centre(), font, Align::Centre);
        }
    }

    /// Lines of text in the top right corner, legible over whatever is there.
    pub fn corner_note(&self, lines: &[String]) {
        if lines.is_empty() {
            return;
        }
        let font = Font::SMALL;
        let lines: Vec<_> = lines.iter().map(|l| font.fit(l, self.area.width() - 6.0)).collect();
        let corner = (self.area.right - 1.0, self.area.top + 1.5);
        let height = lines.len() as f64 * font.line_height() + 1.0;
        let area = Area::between(corner, (corner.0 - font.widest(&lines) - 3.0, corner.1 + height));
        self.canvas.rect(area, WHITE);
        self.canvas.lines(&lines, (area.right - 1.5, area.centre().1), font, Align::End);
    }

    /// Says why a panel is empty.
    pub fn say(&self, text: &str) {
        let lines = Font::NOTE.wrap(text, self.area.width() - 4.0, 3);
        self.canvas.lines(&lines, self.area.centre(), Font::NOTE, Align::Centre);
    }
}
