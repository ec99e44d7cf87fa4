//! How much of the gold patch's change the agent's patch makes.

use rustc_hash::FxHashMap;

use super::hunk::Hunk;
use super::syntax::Syntax;

/// How often each word and operator was added, less how often it was removed. Counting tokens and
/// not lines lets a change be wrapped, ordered or commented in another way.
#[derive(Default)]
pub struct Tally<'a>(FxHashMap<&'a str, i32>);

impl<'a> Tally<'a> {
    pub fn add(&mut self, hunks: &[Hunk<'a>], syntax: Syntax) {
        let removed = hunks.iter().flat_map(Hunk::removed).map(|line| (line, -1));
        for (line, sign) in removed.chain(hunks.iter().flat_map(Hunk::added).map(|line| (line, 1)))
        {
            if !syntax.is_comment(line) && !is_prose(line) {
                tokens(line).for_each(|token| *self.0.entry(token).or_default() += sign);
            }
        }
    }

    /// The share of this change that `other` makes too.
    pub fn share_in(&self, other: &Tally) -> f64 {
        let (mut shared, mut all) = (0, 0);
        for (token, &count) in &self.0 {
            let theirs = other.0.get(token).copied().unwrap_or(0);
            shared += (theirs * count.signum()).clamp(0, count.abs());
            all += count.abs();
        }
        if all == 0 { 0.0 } else { f64::from(shared) / f64::from(all) }
    }
}

/// A line of a docstring, by its run of plain words.
fn is_prose(line: &str) -> bool {
    let line = line.trim();
    let is_code = line.contains(['=', '(', '[']) || line.ends_with(':') || line.contains("import ");
    line.starts_with("\"\"\"")
        || line.starts_with(">>>")
        || (!is_code && line.split(' ').count() > 5)
}

fn tokens(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
    let operators = line.split(|c: char| !"<>=!+-*/%&|^$?".contains(c));
    words.chain(operators).filter(|token| !token.is_empty())
}
