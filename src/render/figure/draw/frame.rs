//! A page of a figure: its width, the legend above and the footer below.

use std::ops::Range;
use std::str::FromStr;

use super::canvas::{self, Align, Area, Canvas};
use super::font::Font;
use super::legend::{Key, Legend};

/// What is left of a printed page once it has its margins and a caption.
const TALLEST_PAGE: f64 = 620.0;
const MARGIN: f64 = 2.0;

/// A figure's width in print, in points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Width(f64);

impl Width {
    pub const ONE_COLUMN: Self = Self(234.0);
    pub const TWO_COLUMNS: Self = Self(486.0);
}

impl FromStr for Width {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_ascii_lowercase();
        let units = [("in", 72.0), ("cm", 72.0 / 2.54), ("mm", 72.0 / 25.4), ("pt", 1.0)];
        let length = units.iter().find_map(|(unit, points)| {
            Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * points)
        });
        match (text.trim_end_matches("-column"), length) {
            ("one" | "1", _) => Ok(Self::ONE_COLUMN),
            ("two" | "2", _) => Ok(Self::TWO_COLUMNS),
            (_, Some(points @ 216.0..=1440.0)) => Ok(Self(points.round())),
            (_, Some(_)) => Err("a figure is from 3in to 20in wide".to_owned()),
            _ => Err("give one, two, or a length such as 5.5in, 84mm or 240pt".to_owned()),
        }
    }
}

/// What a user chooses about every figure.
#[derive(Debug, Clone, Copy)]
pub struct Look {
    pub width: Width,
    pub footer: bool,
}

/// One page of a figure.
#[derive(Debug, Clone)]
pub struct Page {
    pub svg: String,
    /// In print, in points.
    pub width: f64,
}

/// What every page of a figure has around its panels.
pub struct Frame {
    pub look: Look,
    pub legend: Vec<Key>,
    /// How many runs the figure rests on, who labelled them, and what it leaves out.
    pub footer: String,
}

impl Frame {
    /// For a figure of few panels, which a wide page would only stretch.
    #[must_use]
    pub fn at_most(mut self, points: f64) -> Self {
        self.look.width.0 = self.look.width.0.min(points.max(Width::ONE_COLUMN.0));
        self
    }

    /// The room that a page has for panels.
    pub(super) fn body(&self) -> Area {
        let width = self.look.width.0;
        let top = MARGIN + Legend::new(&self.legend, width).height();
        let footer = self.footer_lines("Page 10 of 10.").len() as f64 * Font::NOTE.line_height();
        let bottom = (TALLEST_PAGE - footer - 6.0).max(top + 200.0);
        Area { left: MARGIN, top, right: width - MARGIN, bottom }
    }

    /// A page for each of `parts`. `draw` returns how far down it drew.
    pub(super) fn pages<T>(&self, parts: &[T], draw: impl Fn(&Canvas, &T) -> f64) -> Vec<Page> {
        let (width, font) = (self.look.width.0, Font::NOTE);
        let legend = Legend::new(&self.legend, width);
        let page = |(index, part): (usize, &T)| {
            let number = format!("Page {} of {}.", index + 1, parts.len());
            let footer = self.footer_lines(if parts.len() > 1 { &number } else { "" });
            let svg = canvas::svg(width, |canvas| {
                legend.draw(canvas, MARGIN);
                let top = draw(canvas, part) + if footer.is_empty() { 0.0 } else { 4.0 };
                let height = footer.len() as f64 * font.line_height();
                canvas.lines(&footer, (MARGIN, top + height / 2.0), font, Align::Start);
                top + height + MARGIN
            });
            Page { svg, width }
        };
        parts.iter().enumerate().map(page).collect()
    }

    fn footer_lines(&self, page_number: &str) -> Vec<String> {
        let text = format!("{} {page_number}", self.footer);
        let lines = Font::NOTE.wrap(&text, self.look.width.0 - 2.0 * MARGIN, 8);
        if self.look.footer { lines } else { Vec::new() }
    }
}

/// Splits `all` into as few stretches of at most `most` as it can, of about equal length.
pub(super) fn even_chunks(all: Range<usize>, most: usize) -> Vec<Range<usize>> {
    let chunks = all.len().div_ceil(most.max(1)).max(1);
    let each = all.len().div_ceil(chunks).max(1);
    all.clone().step_by(each).map(|start| start..all.end.min(start + each)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_width_is_a_number_of_columns_or_a_length() {
        assert_eq!("Two".parse(), Ok(Width::TWO_COLUMNS));
        assert_eq!("5.5in".parse(), Ok(Width(396.0)));
        assert_eq!("84 mm".parse(), Ok(Width(238.0)));
        for wrong in ["wide", "1in", "NaNpt", "300"] {
            assert!(wrong.parse::<Width>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn pages_are_about_equally_full() {
        assert_eq!(even_chunks(0..9, 8), [0..5, 5..9]);
        assert!(even_chunks(0..0, 8).is_empty());
    }
}
