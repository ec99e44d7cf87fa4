//! The one legend above a figure.

use super::canvas::{Align, Area, Canvas, Marker, Stroke};
use super::font::Font;
use crate::label::Colour;

/// One entry of a legend.
#[derive(Debug, Clone)]
pub struct Key {
    name: String,
    swatch: Swatch,
}

#[derive(Debug, Clone, Copy)]
enum Swatch {
    Fill(Colour),
    Hollow(Stroke),
    Line(Stroke, Option<Marker>),
    Marker(Marker, Colour),
}

const GAP: f64 = 9.0;
const LINE_HEIGHT: f64 = 10.5;

impl Key {
    pub fn fill(name: impl Into<String>, colour: Colour) -> Self {
        Self { name: name.into(), swatch: Swatch::Fill(colour) }
    }

    pub fn hollow(name: impl Into<String>, stroke: Stroke) -> Self {
        Self { name: name.into(), swatch: Swatch::Hollow(stroke) }
    }

    pub fn line(name: impl Into<String>, stroke: Stroke, marker: Option<Marker>) -> Self {
        Self { name: name.into(), swatch: Swatch::Line(stroke, marker) }
    }

    pub fn marker(name: impl Into<String>, marker: Marker, colour: Colour) -> Self {
        Self { name: name.into(), swatch: Swatch::Marker(marker, colour) }
    }

    /// From the start of the swatch to the start of the name.
    fn indent(&self) -> f64 {
        if matches!(self.swatch, Swatch::Line(..)) { 17.0 } else { 10.0 }
    }

    fn width(&self) -> f64 {
        self.indent() + Font::SMALL.width(&self.name)
    }

    fn draw(&self, canvas: &Canvas, x: f64, y: f64) {
        let square = Area::around((x + 3.5, y), 7.0, 7.0);
        match self.swatch {
            Swatch::Fill(colour) => canvas.rect(square, colour),
            Swatch::Hollow(stroke) => canvas.outline(square, stroke),
            Swatch::Marker(marker, colour) => canvas.marker(square.centre(), marker, colour),
            Swatch::Line(stroke, marker) => {
                canvas.line([(x, y), (x + 14.0, y)], stroke);
                marker.inspect(|&marker| canvas.marker((x + 7.0, y), marker, stroke.colour));
            }
        }
        canvas.text(&self.name, (x + self.indent(), y), Font::SMALL, Align::Start);
    }
}

/// Keys, flowed into centred lines.
pub(super) struct Legend {
    lines: Vec<Vec<Key>>,
    width: f64,
}

impl Legend {
    pub fn new(keys: &[Key], width: f64) -> Self {
        let fitted = |key: &Key| Key {
            name: Font::SMALL.fit(&key.name, width - key.indent() - 4.0),
            swatch: key.swatch,
        };
        let keys: Vec<Key> = keys.iter().map(fitted).collect();
        // The narrowest measure that needs no more lines leaves no key alone on the last.
        let fewest = flow(&keys, width - 4.0);
        let narrower = (5..10).map(|tenths| flow(&keys, width * f64::from(tenths) / 10.0));
        let lines = narrower.into_iter().find(|lines| lines.len() == fewest.len());
        Self { lines: lines.unwrap_or(fewest), width }
    }

    pub fn height(&self) -> f64 {
        if self.lines.is_empty() { 0.0 } else { self.lines.len() as f64 * LINE_HEIGHT + 4.0 }
    }

    pub fn draw(&self, canvas: &Canvas, top: f64) {
        for (index, line) in self.lines.iter().enumerate() {
            let mut x = (self.width - line_width(line)) / 2.0;
            for key in line {
                key.draw(canvas, x, top + (index as f64 + 0.5) * LINE_HEIGHT);
                x += key.width() + GAP;
            }
        }
    }
}

fn flow(keys: &[Key], width: f64) -> Vec<Vec<Key>> {
    let mut lines: Vec<Vec<Key>> = Vec::new();
    for key in keys.iter().cloned() {
        match lines.last_mut() {
            Some(line) if line_width(line) + GAP + key.width() <= width => line.push(key),
            _ => lines.push(vec![key]),
        }
    }
    lines
}

fn line_width(line: &[Key]) -> f64 {
    line.iter().map(|key| key.width() + GAP).sum::<f64>() - GAP
}
