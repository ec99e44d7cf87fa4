//! The function, class or top-level region that a change lies in.

use super::hunk::{Hunk, Splice};
use super::listing::{Listing, is_adrift};
use super::syntax::{Definition, Syntax, indent};

/// In lines: changes with no definition known to lie between them are this near in one region,
const NEAR: u32 = 30;
/// and functions of one name are one function if their changes are this near.
const SAME_FUNCTION: u32 = 250;
/// Limits on the work for a rewrite of a huge file.
const MOST_PLACES: usize = 1000;
const LONGEST_BLOCK: usize = 3000;

#[derive(Debug, Clone, Default)]
pub struct Place<'a> {
    /// The old line that is changed, or after which lines are added.
    line: u32,
    indent: usize,
    /// The functions around it, the innermost first.
    functions: Vec<&'a str>,
    class: Option<&'a str>,
    /// Whether it is known to lie in these functions and no other.
    is_settled: bool,
    /// Whether it is a definition that the patch adds.
    is_new: bool,
    pub is_import: bool,
}

/// How well two places are known to be one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    Apart,
    ProbablyApart,
    ProbablySame,
    Same,
}

impl Place<'_> {
    pub fn name(&self) -> String {
        match (self.class, self.functions.last()) {
            (Some(class), Some(function)) => format!("{class}.{function}"),
            (None, Some(function)) => (*function).to_owned(),
            (Some(class), None) if self.is_settled => format!("class {class}"),
            _ if self.is_import => "the imports".to_owned(),
            _ if is_adrift(self.line) => "another part".to_owned(),
            _ => format!("line {}", self.line.max(1)),
        }
    }
}

pub struct Outline<'a, 'b> {
    listing: &'b Listing<'a>,
    syntax: Syntax,
    /// The number and indentation of each known line that begins a definition, in order.
    definitions: Vec<(u32, usize)>,
}

impl<'a, 'b> Outline<'a, 'b> {
    pub fn new(listing: &'b Listing<'a>, syntax: Syntax) -> Self {
        let lines = listing.lines.iter().filter(|(_, line)| syntax.definition(line).is_some());
        Self { listing, syntax, definitions: lines.map(|(&at, line)| (at, indent(line))).collect() }
    }

    /// The places that hunks change. Each hunk comes with the number of its first old line.
    pub fn places(&self, hunks: &[Hunk<'a>], starts: &[u32]) -> Vec<Place<'a>> {
        let splices = hunks.iter().zip(starts).flat_map(|(hunk, &start)| {
            hunk.splices.iter().flat_map(move |splice| self.of_splice(hunk, splice, start))
        });
        splices.take(MOST_PLACES).collect()
    }

    fn of_splice(&self, hunk: &Hunk<'a>, splice: &Splice, start: u32) -> Vec<Place<'a>> {
        let first = start + splice.old.start as u32;
        let old = self.landmarks(&hunk.old, splice.old.clone());
        let mut places: Vec<Place> = Vec::new();
        for &(index, line) in &old {
            places.push(self.of_line(line, start + index as u32, start + index as u32));
        }
        // Added lines lie where the removed ones did, unless they define something else.
        let mut within = None;
        for (index, line) in self.landmarks(&hunk.new, splice.new.clone()) {
            let defines = self.syntax.definition(line);
            let is_nested = within.is_some_and(|outer| indent(line) > outer);
            let is_kept = old.iter().any(|(_, old)| self.syntax.definition(old) == defines);
            if !is_nested && (old.is_empty() || (defines.is_some() && !is_kept)) {
                let is_new = defines.is_some() && splice.new.contains(&index);
                let at = if defines.is_some() && !is_new { first } else { first.saturating_sub(1) };
                let place = self.of_line(line, at, first);
                // A function added inside another is a change to that one.
                places.push(Place { is_new: is_new && place.functions.len() < 2, ..place });
            }
            within = within.filter(|_| is_nested).or(defines.map(|_| indent(line)));
        }
        places
    }

    /// The lines of a range that can tell its places: the first, and each that begins a definition.
    /// A decorator or a leading comment stands for the line that it leads to.
    fn landmarks(&self, lines: &[&'a str], range: std::ops::Range<usize>) -> Vec<(usize, &'a str)> {
        let from = |start| (start..).zip(lines[start..].iter().copied());
        let changed = || from(range.start).take(range.len()).filter(|(_, line)| !line.is_empty());
        let first = changed().find(|(_, line)| !self.syntax.is_comment(line));
        let Some(mut first) = first.or_else(|| changed().next()) else { return Vec::new() };
        if self.syntax.is_decorator(first.1) {
            first =
                from(first.0).find(|(_, l)| self.syntax.definition(l).is_some()).unwrap_or(first);
        }
        let later =
            changed().filter(|&(at, l)| at > first.0 && self.syntax.definition(l).is_some());
        std::iter::once(first).chain(later).take(MOST_PLACES).collect()
    }

    /// The place of `text`, if it stood just above the old line `below`.
    fn of_line(&self, text: &'a str, line: u32, below: u32) -> Place<'a> {
        let is_import = self.syntax.is_import(text) && indent(text) == 0;
        let mut place = Place { line, indent: indent(text), is_import, ..Place::default() };
        self.enter(&mut place, text);
        // The end of a block or a signature is as far left as its beginning.
        let closes = text.trim_start().starts_with([')', ']', '}']);
        let (mut depth, mut top) = (place.indent + usize::from(closes), below);
        // A definition as deep as the place is its sibling, so no function holds the two.
        let mut has_sibling = self.syntax.definition(text).is_some();
        for (number, above) in self.listing.upwards(below.saturating_sub(1)).take(LONGEST_BLOCK) {
            if depth == 0 {
                break;
            }
            top = number;
            if indent(above) < depth && self.syntax.can_enclose(above) {
                depth = indent(above);
                has_sibling = self.enter(&mut place, above);
                place.is_import |= depth == 0 && self.syntax.is_import(above);
            } else if indent(above) == depth {
                has_sibling |= self.syntax.definition(above).is_some();
            }
        }
        place.is_settled = depth == 0 || has_sibling || !place.functions.is_empty();
        if depth > 0 {
            self.use_headings(&mut place, top..=below, depth);
        }
        place
    }

    /// Notes a line that encloses the place, and tells whether it is a definition.
    fn enter(&self, place: &mut Place<'a>, line: &'a str) -> bool {
        match self.syntax.definition(line) {
            Some(Definition::Function(name)) => place.functions.push(name),
            Some(Definition::Class(name)) => place.class = place.class.or(Some(name)),
            None => return false,
        }
        true
    }

    /// Fills in what lies above the known lines from the headings of the hunks among them.
    fn use_headings(
        &self,
        place: &mut Place<'a>,
        known: std::ops::RangeInclusive<u32>,
        depth: usize,
    ) {
        for (&start, headings) in self.listing.headings.range(known.clone()) {
            for heading in headings {
                let mut above = self.listing.lines.range(*known.start()..start);
                if above.any(|(_, line)| line.trim_start().starts_with(heading)) {
                    continue;
                }
                // One step in from the margin is outside every method.
                let is_method = heading.contains("(self") || heading.contains("(cls");
                match self.syntax.definition(heading) {
                    Some(Definition::Class(name)) => place.class = place.class.or(Some(name)),
                    Some(Definition::Function(_)) if is_method && depth <= 4 => {
                        place.is_settled = true;
                    }
                    Some(Definition::Function(name)) if !place.is_settled || depth > 4 => {
                        place.functions.push(name);
                        place.is_settled = true;
                    }
                    _ => {}
                }
            }
        }
    }

    pub fn closeness(&self, a: &Place, b: &Place) -> Closeness {
        let (upper, lower) = if a.line <= b.line { (a, b) } else { (b, a) };
        let distance = lower.line - upper.line;
        let is_placed = !is_adrift(lower.line) || !is_adrift(distance);
        let classes = a.class.zip(b.class).map(|(a, b)| a == b);
        let share_a_function = a.functions.iter().any(|name| b.functions.contains(name));
        let is_divided = is_placed && self.divides(upper, lower.line);
        let in_no_function = |place: &Place| place.is_settled && place.functions.is_empty();

        if distance == 0 && !a.is_new && !b.is_new && a.indent == b.indent {
            Closeness::Same
        } else if classes == Some(false) || a.is_import != b.is_import {
            Closeness::Apart
        } else if a.is_import || (share_a_function && (classes.is_some() || a.is_new || b.is_new)) {
            Closeness::Same
        } else if share_a_function {
            match () {
                () if is_divided => Closeness::Apart,
                () if !is_placed => Closeness::ProbablySame,
                () if distance <= SAME_FUNCTION => Closeness::Same,
                () => Closeness::ProbablyApart,
            }
        } else if [a, b].iter().all(|place| in_no_function(place) || place.is_new) {
            // A class's own statements, or a top-level region, with what is added there.
            let is_near = distance <= NEAR && !is_divided && (a.indent == 0) == (b.indent == 0);
            match () {
                () if classes.is_some() || is_near => Closeness::ProbablySame,
                () => Closeness::ProbablyApart,
            }
        } else if is_divided || (a.is_settled && b.is_settled) {
            Closeness::Apart
        } else if distance <= NEAR && !a.is_new && !b.is_new {
            Closeness::ProbablySame
        } else {
            Closeness::ProbablyApart
        }
    }

    /// Whether a definition that ends the place's own block begins before `line`, or on it.
    fn divides(&self, upper: &Place, line: u32) -> bool {
        let next = self.definitions.partition_point(|&(at, _)| at <= upper.line);
        let mut between = self.definitions[next..].iter().take_while(|&&(at, _)| at <= line);
        between.any(|&(_, indent)| indent < upper.indent.max(1))
    }
}
