//! Choosing configurations by their factors.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

use super::Levels;

/// Anything that has a level for some factors.
pub trait Factors {
    fn level(&self, factor: &str) -> Option<&str>;
}

/// `tier=T0,T4` or `model!=small`.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    pub factor: String,
    pub levels: Vec<String>,
    negated: bool,
}

impl Condition {
    pub fn any_of(factor: String, levels: Vec<String>) -> Self {
        Self { factor, levels, negated: false }
    }

    /// Reads `tier=T0,T4,budget=32k`: a piece with `=` starts the next condition.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let mut conditions: Vec<Self> = Vec::new();
        for piece in text.split(',') {
            match conditions.last_mut() {
                Some(last) if !piece.contains('=') => last.levels.push(piece.to_owned()),
                _ => conditions.push(piece.parse()?),
            }
        }
        Ok(conditions)
    }

    pub fn holds(&self, of: &impl Factors, names: &Levels) -> bool {
        self.negated
            != of.level(&self.factor).is_some_and(|level| self.naming(level, names).is_some())
    }

    /// Which of the typed levels name this one. A level that has commas in it takes several.
    pub fn naming(&self, level: &str, names: &Levels) -> Option<std::ops::Range<usize>> {
        let count = self.levels.len();
        let mut spans = (0..count).flat_map(|start| (start + 1..=count).map(move |end| start..end));
        spans.find(|span| {
            names.means(&self.factor, self.levels[span.clone()].join(",").trim(), level)
        })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let not = if self.negated { "not " } else { "" };
        write!(out, "{} {not}{}", self.factor, self.levels.join(" or "))
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (factor, level) = text
            .split_once('=')
            .with_context(|| format!("{text:?} is not FACTOR=LEVEL, as in tier=T4"))?;
        Ok(Self {
            negated: factor.ends_with('!'),
            factor: factor.trim_end_matches('!').trim().to_owned(),
            levels: vec![level.trim_start_matches('=').to_owned()],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Factors for [(&str, &str); 2] {
        fn level(&self, factor: &str) -> Option<&str> {
            self.iter().find(|(name, _)| *name == factor).map(|(_, level)| *level)
        }
    }

    #[test]
    fn conditions_take_lists_negation_and_commas_in_names() {
        let config = [("model", "Toy, large"), ("budget", "32k")];
        let holds = |text: &str| {
            let conditions = Condition::parse_all(text).unwrap();
            conditions.iter().all(|condition| condition.holds(&config, &Levels::default()))
        };
        assert!(holds("budget=64k,32K,model=x,Toy, large"));
        assert!(holds("budget = 32768") && holds("tier!=T0"));
        assert!(!holds("budget!=32k") && !holds("model=Toy") && !holds("tier=T0"));
        assert!(Condition::parse_all("T0").is_err());
    }
}
