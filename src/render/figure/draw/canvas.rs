//! Shapes and text, drawn by plotters into an SVG document.

use plotters::coord::Shift;
use plotters::element::{DashedPathElement, Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::font::Font;
use super::palette;
use crate::label::Colour;

/// plotters' coordinates are whole numbers, so it draws at this multiple of the print size.
const UNITS_PER_POINT: f64 = 10.0;

/// A browser without the first takes the next, which is narrower, so measured text still fits.
const FONT_FAMILIES: &str = "'DejaVu Sans', Helvetica, Arial, sans-serif";

pub type Point = (f64, f64);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self::between((x - width / 2.0, y - height / 2.0), (x + width / 2.0, y + height / 2.0))
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub fn contains(self, other: Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }

    pub fn centre(self) -> Point {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f64,
    pub dashed: bool,
}

impl Stroke {
    pub const fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashed: false }
    }

    pub const fn dashed(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashed: true }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Dot,
    Square,
    Triangle,
    Diamond,
    Wedge,
    /// A hollow dot.
    Ring,
}

impl Marker {
    pub const FILLED: [Self; 5] =
        [Self::Dot, Self::Square, Self::Triangle, Self::Diamond, Self::Wedge];
}

/// Which part of a text lies at its point. Across the text, that is always its middle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Start,
    Centre,
    End,
}

pub struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

/// An SVG document of what `draw` draws. It returns the height that it used.
pub(super) fn svg(width: f64, draw: impl FnOnce(&Canvas) -> f64) -> String {
    let mut drawn = String::new();
    let unbounded = (units(width) as u32, 1 << 24);
    let height = draw(&Canvas(SVGBackend::with_string(&mut drawn, unbounded).into_drawing_area()));
    // plotters knows nothing of print sizes, so its opening tag is replaced. Attributes that only
    // repeat a default are a third of the file. Text has its quotes escaped, and cannot match.
    let body = drawn.split_once('\n').map_or("", |(_, body)| body);
    let body = [" opacity=\"1\"", " stroke=\"none\"", " font-family=\"sans-serif\""]
        .iter()
        .fold(body.replace("\">\n", "\">"), |body, default| body.replace(default, ""))
        .replace("\n</text>", "</text>");
    let (height, across, down) = (height.ceil(), units(width), units(height.ceil()));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}pt\" height=\"{height}pt\" \
         viewBox=\"0 0 {across} {down}\" font-family=\"{FONT_FAMILIES}\" \
         stroke-linejoin=\"round\" text-rendering=\"geometricPrecision\">\n\
         <rect width=\"{across}\" height=\"{down}\" fill=\"#FFFFFF\"/>\n{body}"
    )
}

impl<'a> Canvas<'a> {
    pub fn rect(&self, area: Area, colour: Colour) {
        let corners = [place((area.left, area.top)), place((area.right, area.bottom))];
        self.draw(&Rectangle::new(corners, rgb(colour).filled()));
    }

    pub fn outline(&self, Area { left, top, right, bottom }: Area, stroke: Stroke) {
        let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
        self.line(corners, stroke);
    }

    pub fn polygon(&self, points: impl IntoIterator<Item = Point>, colour: Colour) {
        self.draw(&Polygon::new(path(points), rgb(colour).filled()));
    }

    pub fn line(&self, points: impl IntoIterator<Item = Point>, stroke: Stroke) {
        let style = rgb(stroke.colour).stroke_width(units(stroke.width) as u32);
        if stroke.dashed {
            self.draw(&DashedPathElement::new(path(points), units(2.6), units(1.8), style));
        } else {
            self.draw(&PathElement::new(path(points), style));
        }
    }

    pub fn marker(&self, (x, y): Point, marker: Marker, colour: Colour) {
        let disc = |radius, colour| {
            self.draw(&Circle::new(place((x, y)), units(radius), rgb(colour).filled()));
        };
        let shape = |corners: &[Point]| {
            self.polygon(corners.iter().map(|(dx, dy)| (x + dx, y + dy)), colour);
        };
        match marker {
            Marker::Dot => disc(2.1, colour),
            Marker::Square => self.rect(Area::around((x, y), 3.6, 3.6), colour),
            Marker::Triangle => shape(&[(0.0, -2.7), (2.5, 1.7), (-2.5, 1.7)]),
            Marker::Diamond => shape(&[(0.0, -2.7), (2.5, 0.0), (0.0, 2.7), (-2.5, 0.0)]),
            Marker::Wedge => shape(&[(0.0, 2.7), (2.5, -1.7), (-2.5, -1.7)]),
            Marker::Ring => {
                disc(2.2, colour);
                disc(1.4, palette::WHITE);
            }
        }
    }

    /// One line. Text that is not our own comes from [`Font::fit`] or [`Font::wrap`].
    pub fn text(&self, text: &str, at: Point, font: Font, align: Align) {
        self.write(text, at, font, align, false);
    }

    /// Lines one below the other, with their middle at the height of `at`.
    pub fn lines(&self, lines: &[String], at: Point, font: Font, align: Align) {
        for (line, offset) in lines.iter().zip(offsets(lines.len(), font)) {
            self.text(line, (at.0, at.1 + offset), font, align);
        }
    }

    /// As [`Self::lines`], turned to read upwards.
    pub fn upward_lines(&self, lines: &[String], at: Point, font: Font, align: Align) {
        for (line, offset) in lines.iter().zip(offsets(lines.len(), font)) {
            self.write(line, (at.0 + offset, at.1), font, align, true);
        }
    }

    fn write(&self, text: &str, (x, y): Point, font: Font, align: Align, upward: bool) {
        // plotters divides the size by 1.24, and hangs text from its top. Its other anchors
        // depend on the viewer's font.
        let size = font.size * UNITS_PER_POINT * 1.24;
        let rise = 0.41 * font.size;
        let along = match align {
            Align::Start => HPos::Left,
            Align::Centre => HPos::Center,
            Align::End => HPos::Right,
        };
        let (top, turn) = match upward {
            true => ((x - rise, y), FontTransform::Rotate270),
            false => ((x, y - rise), FontTransform::None),
        };
        let style = FontDesc::new(FontFamily::SansSerif, size, FontStyle::Normal).transform(turn);
        let style = style.color(&rgb(font.colour)).pos(Pos::new(along, VPos::Top));
        self.draw(&Text::new(text.to_owned(), place(top), style));
    }

    fn draw<E: Drawable<SVGBackend<'a>>>(&self, element: &E)
    where
        for<'e> &'e E: PointCollection<'e, (i32, i32)>,
    {
        self.0.draw(element).expect("drawing into a string cannot fail");
    }
}

fn offsets(lines: usize, font: Font) -> impl Iterator<Item = f64> {
    (0..lines).map(move |line| (line as f64 - (lines - 1) as f64 / 2.0) * font.line_height())
}

/// The points as plotters takes them, less those in the middle of a level or upright stretch.
fn path(points: impl IntoIterator<Item = Point>) -> Vec<(i32, i32)> {
    let mut path: Vec<(i32, i32)> = Vec::new();
    for next in points.into_iter().map(place) {
        if let [.., before, last] = path[..]
            && (before.0 == last.0 && last.0 == next.0 || before.1 == last.1 && last.1 == next.1)
            && (before.min(next)..=before.max(next)).contains(&last)
        {
            path.pop();
        }
        path.push(next);
    }
    path
}

fn units(points: f64) -> i32 {
    (points * UNITS_PER_POINT).round() as i32
}

fn place((x, y): Point) -> (i32, i32) {
    (units(x), units(y))
}

fn rgb(Colour(red, green, blue): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}
