//! A figure with a named row for each thing, and one or more measures side by side.

use std::ops::Range;

use super::axis::{OVERHANG, RULE};
use super::canvas::{Align, Area, Canvas};
use super::font::Font;
use super::frame::{Frame, Page, even_chunks};
use super::panel::Panel;
use super::scale::Axis;

const GAP: f64 = 2.0 * OVERHANG + 3.0;
const PART_GAP: f64 = 8.0;
const NARROWEST_TRACK: f64 = 62.0;
/// What the axis below the rows may take.
const AXIS_ROOM: f64 = 40.0;

pub struct Rows {
    pub names: Vec<String>,
    pub tracks: Vec<Track>,
    /// The least height of a row, in points.
    pub height: f64,
}

/// One measure, drawn for every row.
pub struct Track {
    pub x: Axis,
    /// A short text at the right of each row, such as its count. May be empty.
    pub notes: Vec<String>,
}

impl Track {
    pub fn new(x: Axis) -> Self {
        Self { x, notes: Vec::new() }
    }

    fn notes_width(&self) -> f64 {
        if self.notes.is_empty() { 0.0 } else { Font::NOTE.widest(&self.notes) + 5.0 }
    }
}

struct Layout {
    names: Vec<Vec<String>>,
    /// Where the first track starts.
    left: f64,
    track_width: f64,
    row_height: f64,
}

impl Rows {
    /// Calls `draw` with a panel, its track and its row. The panel is one row high, with 0 at its
    /// top and 1 at its bottom.
    pub fn pages(&self, frame: &Frame, draw: impl Fn(&Panel, usize, usize)) -> Vec<Page> {
        let body = frame.body();
        let names_width = Font::SMALL.widest(&self.names).min(body.width() * 0.36);
        let names: Vec<_> =
            self.names.iter().map(|name| Font::SMALL.wrap(name, names_width, 3)).collect();
        let lines = names.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let row_height = self.height.max(lines * Font::SMALL.line_height() + 3.0);
        let left = body.left + Font::SMALL.widest(names.iter().flatten()) + OVERHANG;

        // Tracks that do not fit side by side go below, or on further pages.
        let notes = self.tracks.iter().map(Track::notes_width).fold(0.0, f64::max);
        let room = body.right - left - OVERHANG + GAP;
        let across = (room / (NARROWEST_TRACK + notes + GAP)) as usize;
        let track_chunks = even_chunks(0..self.tracks.len(), across);
        let across = track_chunks.first().map_or(1, Range::len);
        let track_width = room / across as f64 - GAP - notes;

        let layout = Layout { names, left, track_width, row_height };
        let row_chunks =
            even_chunks(0..self.names.len(), ((body.height() - AXIS_ROOM) / row_height) as usize);
        let parts: Vec<_> = track_chunks
            .iter()
            .flat_map(|tracks| row_chunks.iter().map(|rows| (tracks.clone(), rows.clone())))
            .collect();
        let per_page = body.height() / (self.names.len() as f64 * row_height + AXIS_ROOM);
        let pages: Vec<_> = parts.chunks((per_page as usize).max(1)).collect();
        frame.pages(&pages, |canvas, parts| {
            parts.iter().fold(body.top - PART_GAP, |above, (tracks, rows)| {
                self.page(canvas, &layout, above + PART_GAP, tracks.clone(), rows, &draw)
            })
        })
    }

    fn page(
        &self,
        canvas: &Canvas,
        layout: &Layout,
        top: f64,
        tracks: Range<usize>,
        rows: &Range<usize>,
        draw: impl Fn(&Panel, usize, usize),
    ) -> f64 {
        let top_of = |row: usize| top + (row - rows.start) as f64 * layout.row_height;
        let middle_of = |row: usize| top_of(row) + layout.row_height / 2.0;
        for row in rows.clone() {
            let at = (layout.left - OVERHANG + 2.0, middle_of(row));
            canvas.lines(&layout.names[row], at, Font::SMALL, Align::End);
        }
        let (mut left, mut lowest, y) = (layout.left, top, Axis::blank(""));
        for index in tracks {
            let track @ Track { x, notes } = &self.tracks[index];
            let right = left + layout.track_width;
            let area = Area { left, top, right, bottom: top_of(rows.end) + 1.5 };
            for (value, _) in x.ticks_across(area.width()) {
                canvas.line([top, area.bottom].map(|y| (x.x(area, value), y)), RULE);
            }
            for row in rows.clone() {
                let area = Area { top: top_of(row), bottom: top_of(row + 1), ..area };
                draw(&Panel { canvas, area, x, y: &y, second: None }, index, row);
                if let Some(note) = notes.get(row) {
                    let at = (right + track.notes_width(), middle_of(row));
                    canvas.text(note, at, Font::NOTE, Align::End);
                }
            }
            x.draw_below(canvas, area, true);
            let below = area.bottom + x.depth_below(area.width());
            x.draw_title_below(canvas, area, below);
            lowest = lowest.max(below + x.title_depth(area.width()));
            left = right + track.notes_width() + GAP;
        }
        lowest
    }
}
