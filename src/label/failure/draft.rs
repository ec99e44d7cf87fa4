//! A partly known file, to which a run's edits are applied again.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use super::fuzzy::find_pattern;
use super::hunk::{self, Splice};
use super::listing::{Listing, is_adrift};

const CONTEXT: usize = 3;
/// Each replacement takes a pass over the file.
const MOST_MATCHES: usize = 20;

struct Row<'a> {
    /// Its number before the run. An added line has that of the line that it stands before.
    number: u32,
    text: Cow<'a, str>,
    sign: Sign,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Kept,
    Removed,
    Added,
}

pub struct Draft<'a> {
    rows: Vec<Row<'a>>,
    /// The changes to text that the run never showed, as hunks with no position.
    unplaced: String,
}

impl<'a> Draft<'a> {
    pub fn new(listing: &Listing<'a>) -> Self {
        let row = |(&number, &text): (&u32, &&'a str)| Row {
            number,
            text: text.into(),
            sign: Sign::Kept,
        };
        Self { rows: listing.lines.iter().map(row).collect(), unplaced: String::new() }
    }

    /// The lines as they now are, and the index of the row of each.
    fn current(&self) -> (Vec<usize>, Vec<&str>) {
        let rows = self.rows.iter().enumerate().filter(|(_, row)| row.sign != Sign::Removed);
        rows.map(|(index, row)| (index, &*row.text)).unzip()
    }

    /// Puts `new` in place of a range of the current lines, changing no more of them than it must.
    fn rewrite(&mut self, range: Range<usize>, new: &str) {
        let new: Vec<&str> = new.lines().map(str::trim_end).collect();
        let (rows, old) = self.current();
        let splices = hunk::splices(&old, &new, Splice { old: range, new: 0..new.len() });
        for splice in splices.into_iter().rev() {
            for &row in &rows[splice.old.clone()] {
                let row = &mut self.rows[row];
                // An added line that is removed again is dropped below.
                row.number = if row.sign == Sign::Added { u32::MAX } else { row.number };
                row.sign = Sign::Removed;
            }
            let at = splice.old.end.checked_sub(1).map_or(0, |last| rows[last] + 1);
            let above = self.rows[..at].iter().rfind(|row| row.number != u32::MAX);
            let number = above.map_or(self.rows.first().map_or(1, |row| row.number), Row::next);
            self.add(at, number, &new[splice.new]);
        }
        self.rows.retain(|row| row.number != u32::MAX);
    }

    fn add(&mut self, at: usize, number: u32, lines: &[&str]) {
        let row = |line: &&str| Row { number, text: (*line).to_owned().into(), sign: Sign::Added };
        self.rows.splice(at..at, lines.iter().map(row));
    }

    fn text(&self) -> String {
        self.current().1.join("\n") + "\n"
    }

    /// Replaces `old` wherever it stands. False if that is nowhere.
    pub fn replace(&mut self, old: &str, new: &str) -> bool {
        let (text, old) = (self.text(), old.replace('\r', ""));
        let starts: Vec<usize> =
            text.match_indices(&old).take(MOST_MATCHES).map(|(at, _)| at).collect();
        for &start in starts.iter().rev() {
            self.replace_span(start..start + old.len(), new);
        }
        !starts.is_empty()
    }

    /// Replaces the first likely match of a pattern. False if there is none.
    pub fn replace_pattern(&mut self, pattern: &str, new: &str) -> bool {
        find_pattern(&self.text(), pattern).map(|span| self.replace_span(span, new)).is_some()
    }

    fn replace_span(&mut self, found: Range<usize>, new: &str) {
        let text = self.text();
        if text.get(found.clone()).is_none() {
            return;
        }
        let start = text[..found.start].rfind('\n').map_or(0, |at| at + 1);
        let is_whole = text[..found.end].ends_with('\n');
        let rest = if is_whole {
            ""
        } else {
            text[found.end..].split_inclusive('\n').next().unwrap_or("")
        };
        let first = text[..start].matches('\n').count();
        let count = text[start..found.end + rest.len()].matches('\n').count();
        self.rewrite(first..first + count, &format!("{}{new}{rest}", &text[start..found.start]));
    }

    /// Notes a change to text that is not among the known lines.
    pub fn replace_unseen(&mut self, old: &str, new: &str, heading: &str) {
        let _ = writeln!(self.unplaced, "@@ {heading}");
        for (sign, text) in [('-', old), ('+', new)] {
            self.unplaced.extend(text.lines().map(|line| format!("{sign}{line}\n")));
        }
    }

    /// Replaces lines by the numbers that they now have.
    pub fn replace_lines(&mut self, first: u32, count: u32, new: &str) {
        let (first, end) = (i64::from(first), i64::from(first) + i64::from(count));
        let (mut shift, mut before, mut inside, mut at) = (0, 0, 0, 0);
        for row in self.rows.iter().take_while(|row| !is_adrift(row.number)) {
            let now = i64::from(row.number) + shift;
            if now >= first.max(end) {
                break;
            }
            shift += i64::from(row.sign == Sign::Added) - i64::from(row.sign == Sign::Removed);
            before += usize::from(row.sign != Sign::Removed && now < first);
            inside += usize::from(row.sign != Sign::Removed && now >= first);
            at += 1;
        }
        if inside > 0 {
            return self.rewrite(before..before + inside, new);
        }
        let number = u32::try_from(first - shift).unwrap_or(1);
        if !is_adrift(number) {
            self.add(at, number, &new.lines().map(str::trim_end).collect::<Vec<_>>());
        }
    }

    /// Makes `text` the whole file. What it has between the known stretches counts as unchanged.
    pub fn replace_all(&mut self, text: &str) {
        let new: Vec<&str> = text.lines().map(str::trim_end).collect();
        let (rows, old) = self.current();
        let all = Splice { old: 0..old.len(), new: 0..new.len() };
        let is_gap = |line: usize| match (line.checked_sub(1).map(|i| rows[i]), rows.get(line)) {
            (Some(above), Some(&below)) => self.rows[above].next() < self.rows[below].number,
            (None, Some(&first)) => self.rows[first].number > 1,
            (_, None) => false,
        };
        let splices = hunk::splices(&old, &new, all).into_iter().rev();
        let seen: Vec<_> = splices.filter(|s| !s.old.is_empty() || !is_gap(s.old.start)).collect();
        for splice in seen {
            self.rewrite(
                splice.old,
                &new[splice.new].iter().map(|l| format!("{l}\n")).collect::<String>(),
            );
        }
    }

    /// Marks as changed these lines, for an edit that shows no more than that it is about them.
    pub fn touch(&mut self, lines: &[&str]) {
        for row in
            self.rows.iter_mut().filter(|row| row.sign == Sign::Kept && lines.contains(&&*row.text))
        {
            row.sign = Sign::Removed;
        }
    }

    /// All the changes, as unified hunks.
    pub fn hunks(&self) -> String {
        let mut text = String::new();
        for stretch in self.rows.chunk_by(|above, below| above.next() == below.number) {
            let mut last = None;
            for (index, row) in stretch.iter().enumerate() {
                let around = index.saturating_sub(CONTEXT)..stretch.len().min(index + CONTEXT + 1);
                if stretch[around].iter().all(|row| row.sign == Sign::Kept) {
                    continue;
                }
                if last.replace(index).is_none_or(|last| last + 1 < index) {
                    let start = format!(" -{} @@", row.number);
                    let _ = writeln!(text, "@@{}", if is_adrift(row.number) { "" } else { &start });
                }
                let _ = writeln!(text, "{}{}", [' ', '-', '+'][row.sign as usize], row.text);
            }
        }
        text + &self.unplaced
    }
}

impl Row<'_> {
    /// The number of the old line that follows it.
    fn next(&self) -> u32 {
        self.number + u32::from(self.sign != Sign::Added)
    }
}
