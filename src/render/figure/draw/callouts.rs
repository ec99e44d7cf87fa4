//! Naming the points of a scatter plot, each where it covers nothing else.

use super::canvas::{Align, Area, Point, Stroke};
use super::font::Font;
use super::palette::{GREY, WHITE};
use super::panel::Panel;

const LEADER: Stroke = Stroke::solid(GREY, 0.4);
/// The gaps between a point and its name that are tried, in turn.
const DISTANCES: [f64; 8] = [4.0, 9.0, 15.0, 22.0, 30.0, 42.0, 56.0, 72.0];
const DIRECTIONS: [Point; 8] = [
    (1.0, 0.0),
    (-1.0, 0.0),
    (0.0, -1.0),
    (0.0, 1.0),
    (0.7, 0.7),
    (-0.7, -0.7),
    (0.7, -0.7),
    (-0.7, 0.7),
];

impl Panel<'_, '_> {
    /// Sets each name that is not empty near its point, and off the level and upright stretches of
    /// `line`. Gives how many found no free place, and were left out.
    pub fn name_points(&self, points: &[Point], names: &[String], line: &[Point]) -> usize {
        let font = Font::SMALL;
        let points: Vec<Point> = points.iter().map(|&point| self.at(point)).collect();
        let mut taken: Vec<Area> = points.iter().map(|&at| Area::around(at, 5.0, 5.0)).collect();
        let corners: Vec<Point> = line.iter().map(|&point| self.at(point)).collect();
        let line: Vec<Area> = line.array_windows().map(|&[a, b]| self.between(a, b)).collect();
        // Points on the line choose first, and then those in a crowd, which have the fewest places.
        let distance = |a: Point, b: Point| (a.0 - b.0).hypot(a.1 - b.1);
        let crowd = |at: Point| points.iter().filter(|&&other| distance(at, other) < 25.0).count();
        let mut named: Vec<_> = points.iter().zip(names).filter(|(_, n)| !n.is_empty()).collect();
        named.sort_by_key(|&(&at, _)| (!corners.contains(&at), std::cmp::Reverse(crowd(at))));

        let mut left_out = named.len();
        for (&at, name) in named {
            let lines = font.wrap(name, self.area.width() * 0.4, 2);
            let size = (font.widest(&lines) + 2.0, lines.len() as f64 * font.line_height());
            let is_free = |(end, area): &(Point, Area)| {
                // Beside another point, a name would be read as that one's.
                let reach = Area::around(area.centre(), size.0 + 3.0, size.1 + 3.0);
                let near = |&other: &Point| reach.overlaps(Area::around(other, 5.0, 5.0));
                self.area.contains(*area)
                    && !points.iter().filter(|&&other| other != at).any(near)
                    && !taken.iter().chain(&line).any(|other| area.overlaps(*other))
                    && !trail(at, *end)
                        .any(|dot| taken[points.len()..].iter().any(|o| o.overlaps(dot)))
            };
            let Some((end, area)) = places(at, size).find(is_free) else { continue };
            if distance(at, end) > DISTANCES[0] + 1.0 {
                self.canvas.line([at, end], LEADER);
                taken.extend(trail(at, end).skip(2));
            }
            self.canvas.rect(area, WHITE);
            self.canvas.lines(&lines, area.centre(), font, Align::Centre);
            taken.push(area);
            left_out -= 1;
        }
        left_out
    }
}

/// From near to far: where a line from the point would end, and the name's box there.
fn places(at: Point, (width, height): Point) -> impl Iterator<Item = (Point, Area)> {
    let side = |along: f64| if along == 0.0 { 0.0 } else { along.signum() / 2.0 };
    DISTANCES.into_iter().flat_map(move |distance| {
        DIRECTIONS.map(|(dx, dy)| {
            let end = (at.0 + dx * distance, at.1 + dy * distance);
            let centre = (end.0 + side(dx) * width, end.1 + side(dy) * height);
            (end, Area::around(centre, width, height))
        })
    })
}

/// Dots along a line, short of its ends.
fn trail(from: Point, to: Point) -> impl Iterator<Item = Area> {
    let between = move |t: f64| (from.0 + (to.0 - from.0) * t, from.1 + (to.1 - from.1) * t);
    (1..10).map(move |tenth| Area::around(between(f64::from(tenth) / 10.0), 1.0, 1.0))
}
