//! The hunks of one file's diff.
//!
//! The counts in a hunk's header are never trusted, as agents and editors get them wrong.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// A longer run of changed lines is taken as it stands: comparing its sides could take minutes.
const LONGEST_COMPARED: usize = 20_000;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Hunk<'a> {
    /// The number of the first old line, where the header gives one.
    pub start: Option<u32>,
    /// The line that the header quotes: a definition above the hunk, not always one around it.
    pub heading: &'a str,
    /// Its lines before and after, context included, without trailing white space.
    pub old: Vec<&'a str>,
    pub new: Vec<&'a str>,
    pub splices: Vec<Splice>,
}

/// Old lines that gave way to new ones. Either range may be empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Splice {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl<'a> Hunk<'a> {
    pub fn removed(&self) -> impl Iterator<Item = &'a str> {
        self.splices.iter().flat_map(|splice| &self.old[splice.old.clone()]).copied()
    }

    pub fn added(&self) -> impl Iterator<Item = &'a str> {
        self.splices.iter().flat_map(|splice| &self.new[splice.new.clone()]).copied()
    }

    fn headed(header: &'a str) -> Self {
        let (ranges, heading) = header.split_once("@@").unwrap_or(("", header));
        let old = ranges.split_whitespace().find_map(|range| range.strip_prefix('-'));
        let start = old.and_then(|old| {
            let (first, count) = old.split_once(',').unwrap_or((old, "1"));
            // An empty range names the line before it.
            Some(first.parse::<u32>().ok()?.saturating_add((count == "0").into()))
        });
        Self { start, heading: heading.trim(), ..Self::default() }
    }

    fn push(&mut self, removed: Option<&'a str>, added: Option<&'a str>) {
        let (old, new) = (self.old.len(), self.new.len());
        self.old.extend(removed);
        self.new.extend(added);
        if removed.is_some() && added.is_some() {
            return;
        }
        match self.splices.last_mut() {
            Some(last) if (last.old.end, last.new.end) == (old, new) => {
                (last.old.end, last.new.end) = (self.old.len(), self.new.len());
            }
            _ => self.splices.push(Splice { old: old..self.old.len(), new: new..self.new.len() }),
        }
    }

    /// Leaves out the lines that only changed their ends, as when a file is saved with CRLF.
    fn tighten(&mut self) {
        let loose = std::mem::take(&mut self.splices).into_iter();
        self.splices = loose.flat_map(|splice| splices(&self.old, &self.new, splice)).collect();
    }
}

/// The differences between `old` and `new` within the ranges of `within`.
pub fn splices(old: &[&str], new: &[&str], within: Splice) -> Vec<Splice> {
    let (before, after) = (&old[within.old.clone()], &new[within.new.clone()]);
    if before.len().max(after.len()) > LONGEST_COMPARED {
        return vec![within];
    }
    let shift = |range: Range<usize>, by: usize| range.start + by..range.end + by;
    let operations = capture_diff_slices(Algorithm::Myers, before, after);
    let changes = operations.iter().map(|op| op.as_tag_tuple()).filter(|op| op.0 != DiffTag::Equal);
    changes
        .map(|(_, old, new)| Splice {
            old: shift(old, within.old.start),
            new: shift(new, within.new.start),
        })
        .collect()
}

pub fn parse(body: &str) -> Vec<Hunk<'_>> {
    let mut hunks: Vec<Hunk> = Vec::new();
    // `git format-patch` ends with a signature that would read as a removed line.
    let lines = body.lines().take_while(|line| *line != "-- ").map(str::trim_end);
    for line in lines {
        if let Some(header) = line.strip_prefix("@@") {
            hunks.push(Hunk::headed(header));
            continue;
        }
        let (removed, added) = match line.as_bytes().first() {
            Some(b'-') => (Some(&line[1..]), None),
            Some(b'+') => (None, Some(&line[1..])),
            Some(b' ') => (Some(&line[1..]), Some(&line[1..])),
            // A blank line of context, stripped of its leading space.
            None => (Some(""), Some("")),
            Some(_) => continue,
        };
        if hunks.is_empty() {
            hunks.push(Hunk::default());
        }
        hunks.last_mut().expect("one was just added").push(removed, added);
    }
    hunks.retain(|hunk| !hunk.splices.is_empty());
    hunks.iter_mut().for_each(Hunk::tighten);
    hunks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_are_no_change() {
        let hunks = parse("@@ -7,3 +7,3 @@ def f():\r\n-a\n-b\n-c\n+a\r\n+B\r\n+c\r\n\n d\n");
        assert_eq!((hunks[0].start, hunks[0].heading), (Some(7), "def f():"));
        assert_eq!(hunks[0].old, ["a", "b", "c", "", "d"]);
        assert_eq!(hunks[0].splices, [Splice { old: 1..2, new: 1..2 }]);
    }

    #[test]
    fn a_header_may_have_no_numbers_or_no_old_lines() {
        let hunks = parse("@@ class A:\n+x\n@@ -4,0 +5 @@\n+y\n\\ No newline at end of file\n");
        let heads: Vec<_> = hunks.iter().map(|hunk| (hunk.start, hunk.heading)).collect();
        assert_eq!(heads, [(None, "class A:"), (Some(5), "")]);
    }

    #[test]
    fn its_splices_turn_any_old_side_into_the_new() {
        let mut chance = fastrand::Rng::with_seed(1);
        let lines = [" a", " b", "-a", "-b", "+a", "+b", "+é", "", "\\ note"];
        for _ in 0..500 {
            let body: Vec<_> = (0..12).map(|_| lines[chance.usize(..lines.len())]).collect();
            for hunk in parse(&body.join("\n")) {
                let mut text = hunk.old.clone();
                for Splice { old, new } in hunk.splices.into_iter().rev() {
                    text.splice(old, hunk.new[new].iter().copied());
                }
                assert_eq!(text, hunk.new, "{body:?}");
            }
        }
    }
}
