//! A labelling scheme, as its TOML file gives it.

mod file;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Taxonomy {
    pub name: String,
    pub unit: UnitKind,
    /// What a label says about its unit, in one line.
    pub question: String,
    /// The tie-breaks, for the judge and for annotators.
    #[serde(default)]
    pub rules: Vec<String>,
    /// The built-in labeller whose labels this taxonomy's categories take.
    pub builtin: Option<Scheme>,
    #[serde(default, rename = "phase")]
    pub phases: Vec<Phase>,
    #[serde(rename = "label")]
    pub categories: Vec<Category>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum UnitKind {
    Turn,
    Action,
    Run,
}

impl UnitKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Turn => "turn",
            Self::Action => "action",
            Self::Run => "run",
        }
    }
}

/// The taxonomies that are built into the program, each with its own labeller.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scheme {
    Swe,
    SweLiteral,
    Terminal,
    Failure,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Category {
    pub symbol: String,
    pub name: String,
    pub phase: Option<String>,
    pub colour: Colour,
    pub definition: String,
    /// The built-in labeller's symbols that become this one. By default, the same symbol.
    #[serde(default)]
    pub from: Vec<String>,
}

/// A group of categories.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phase {
    pub name: String,
    #[serde(alias = "color")]
    pub colour: Colour,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub u8, pub u8, pub u8);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_hex = |digits: &&str| digits.len() == 6 && !digits.starts_with('+');
        let digits = text.strip_prefix('#').filter(is_hex);
        let value = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, r, g, b] =
            value.ok_or(format!("{text:?} is not a colour like \"#0072b2\""))?.to_be_bytes();
        Ok(Self(r, g, b))
    }
}

impl From<Colour> for String {
    fn from(colour: Colour) -> Self {
        colour.to_string()
    }
}

impl std::fmt::Display for Colour {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

impl Scheme {
    pub const ALL: [Self; 4] = [Self::Swe, Self::SweLiteral, Self::Terminal, Self::Failure];

    pub fn taxonomy(self) -> Arc<Taxonomy> {
        static PARSED: [OnceLock<Arc<Taxonomy>>; 4] = [const { OnceLock::new() }; 4];
        let text = match self {
            Self::Swe => include_str!("../../../taxonomy/swe.toml"),
            Self::SweLiteral => include_str!("../../../taxonomy/swe-literal.toml"),
            Self::Terminal => include_str!("../../../taxonomy/terminal.toml"),
            Self::Failure => include_str!("../../../taxonomy/failure.toml"),
        };
        let parse = || Arc::new(file::parse(text, "").expect("a valid built-in taxonomy"));
        PARSED[self as usize].get_or_init(parse).clone()
    }
}

impl Taxonomy {
    /// The built-in taxonomy of that name, else the file at that path.
    pub fn load(name: &str) -> Result<Arc<Self>> {
        if let Some(found) = Scheme::ALL.map(Scheme::taxonomy).into_iter().find(|t| t.name == name)
        {
            return Ok(found);
        }
        let text = std::fs::read_to_string(Path::new(name)).with_context(|| {
            format!("{name} is neither swe, swe-literal, terminal, failure nor a readable file")
        })?;
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        Ok(Arc::new(file::parse(&text, &stem).map_err(|fault| fault.located(name, &text))?))
    }

    pub fn category(&self, index: u8) -> &Category {
        &self.categories[usize::from(index)]
    }

    /// The category with this symbol or name, in any letter case.
    pub fn find(&self, text: &str) -> Option<u8> {
        let text = text.trim();
        let position =
            |matches: &dyn Fn(&Category) -> bool| self.categories.iter().position(matches);
        position(&|c| c.symbol == text)
            .or_else(|| {
                position(&|c| {
                    c.symbol.eq_ignore_ascii_case(text) || c.name.eq_ignore_ascii_case(text)
                })
            })
            .map(|index| index as u8)
    }

    /// The category that takes one of the built-in labeller's symbols.
    pub fn taking(&self, builtin_symbol: &str) -> Option<u8> {
        self.builtin?;
        let index = self.categories.iter().position(|category| category.takes(builtin_symbol))?;
        Some(index as u8)
    }
}

impl Category {
    fn takes(&self, builtin_symbol: &str) -> bool {
        if self.from.is_empty() {
            self.symbol == builtin_symbol
        } else {
            self.from.iter().any(|symbol| symbol == builtin_symbol)
        }
    }
}
