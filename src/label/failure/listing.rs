//! A file as it was before the run, pieced together from hunks and tool results.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::hunk::Hunk;
use super::views::View;

/// Text whose position is not known is kept at multiples of this line number, far from all else.
const ADRIFT: u32 = 1 << 20;

/// Whether the number is only a place to keep a line, and says nothing of where it is.
pub fn is_adrift(number: u32) -> bool {
    number >= ADRIFT / 2
}

#[derive(Default)]
pub struct Listing<'a> {
    pub lines: BTreeMap<u32, &'a str>,
    /// The heading of each hunk, by the number of the hunk's first line.
    pub headings: BTreeMap<u32, Vec<&'a str>>,
    /// Where each telling line is, or `None` if it occurs twice.
    anchors: FxHashMap<&'a str, Option<u32>>,
    drifts: u32,
}

impl<'a> Listing<'a> {
    /// Adds the hunk's old lines, and gives the number of the first.
    pub fn add_hunk(&mut self, hunk: &Hunk<'a>) -> u32 {
        let claimed = hunk.start.filter(|&start| !is_adrift(start));
        let start = (claimed.filter(|&start| self.fits(&hunk.old, start)))
            .or_else(|| self.anchored(&hunk.old, 1))
            .or(claimed)
            .unwrap_or_else(|| self.drift());
        self.insert(&hunk.old, start);
        self.headings.entry(start).or_default().push(hunk.heading);
        start
    }

    /// Adds the views that agree with what is known, the earliest first. One that disagrees shows
    /// another file, or this one after an edit.
    pub fn add_views(&mut self, mut views: Vec<View<'a>>) {
        // A view that finds no hold at first may overlap a later one.
        for last_chance in [false, true] {
            views.retain(|View { start, lines }| {
                let numbered = start.filter(|&start| !is_adrift(start));
                let start = numbered.filter(|&start| self.fits(lines, start));
                let start = self.anchored(lines, 2).or(start);
                let is_new = numbered.is_none() && lines.len() > 2;
                let start = start.or_else(|| (last_chance && is_new).then(|| self.drift()));
                if let Some(start) = start.filter(|&start| self.fits(lines, start)) {
                    self.insert(lines, start);
                }
                start.is_none()
            });
        }
    }

    /// The known lines from `number` upwards, as far as the first gap.
    pub fn upwards(&self, number: u32) -> impl Iterator<Item = (u32, &'a str)> {
        let lines = self.lines.range(..=number).rev().zip((0..=number).rev());
        lines.map_while(|((&at, &line), expected)| (at == expected).then_some((at, line)))
    }

    /// The start on which most of the telling lines agree, if at least `quorum` do.
    fn anchored(&self, lines: &[&str], quorum: usize) -> Option<u32> {
        let mut votes: BTreeMap<u32, usize> = BTreeMap::new();
        for (offset, line) in (0..).zip(lines) {
            let at = self.anchors.get(line.trim()).copied().flatten();
            if let Some(start) = at.and_then(|at| at.checked_sub(offset)) {
                *votes.entry(start).or_default() += 1;
            }
        }
        let (start, most) = votes.into_iter().max_by_key(|&(_, count)| count)?;
        // A few common lines can agree by chance, but then their neighbours will not.
        (most >= quorum && (most > 8 || self.fits(lines, start))).then_some(start)
    }

    fn fits(&self, lines: &[&str], start: u32) -> bool {
        let known = self.lines.range(start..start.saturating_add(lines.len() as u32));
        let same =
            |(&at, known): (&u32, &&str)| known.trim() == lines[(at - start) as usize].trim();
        let (agree, total) =
            known.fold((0, 0), |(n, all), line| (n + usize::from(same(line)), all + 1));
        // A harness can clip or re-encode a line here and there.
        total - agree <= total / 20
    }

    fn insert(&mut self, lines: &[&'a str], start: u32) {
        for (number, &line) in (start..u32::MAX).zip(lines) {
            let is_new = !self.lines.contains_key(&number);
            self.lines.entry(number).or_insert(line);
            if is_new && line.trim().len() >= 10 {
                let at = self.anchors.entry(line.trim()).or_insert(Some(number));
                // A view that found no hold may repeat lines whose position is known.
                *at = at.filter(|&at| at == number || (is_adrift(number) && !is_adrift(at)));
            }
        }
    }

    fn drift(&mut self) -> u32 {
        self.drifts = (self.drifts + 1).min(u32::MAX / ADRIFT - 1);
        self.drifts * ADRIFT
    }
}
