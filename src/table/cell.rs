//! One value of a table, and how it reads.

use std::borrow::Cow;

use crate::text::thousands;

#[derive(Debug, Clone, PartialEq)]
pub enum Cell<'a> {
    Missing,
    Text(Cow<'a, str>),
    Int(i64),
    Float(f64),
    Bool(bool),
    /// A figure set for a paper. Only tables for people hold these.
    Marked {
        text: String,
        star: bool,
        bold: bool,
    },
}

/// A column's type, and how formats for people show it. Machine formats keep full precision.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Text,
    Bool,
    Count,
    Decimals(usize),
    /// A fraction, shown as a percentage.
    Percent,
    Dollars,
    PValue,
}

impl Style {
    pub fn is_numeric(self) -> bool {
        !matches!(self, Self::Text | Self::Bool)
    }
}

impl Cell<'_> {
    /// The value for a program to read. A missing one is empty.
    pub fn plain(&self) -> Cow<'_, str> {
        match self {
            Self::Missing => "".into(),
            Self::Text(text) => text.as_ref().into(),
            Self::Marked { text, .. } => text.as_str().into(),
            Self::Int(number) => number.to_string().into(),
            Self::Float(number) => serde_json::Value::from(*number).to_string().into(),
            Self::Bool(flag) => if *flag { "true" } else { "false" }.into(),
        }
    }

    /// The value for a person to read, with its star.
    pub fn shown(&self, style: Style) -> Cow<'_, str> {
        match (self, style) {
            (Self::Missing, _) => "–".into(),
            (Self::Bool(flag), _) => if *flag { "yes" } else { "no" }.into(),
            (Self::Marked { text, star: true, .. }, _) => format!("{text}*").into(),
            (Self::Int(number), _) => thousands(*number).into(),
            (Self::Float(x), Style::Count) => thousands(x.round() as i64).into(),
            (Self::Float(x), Style::Decimals(places)) => format!("{x:.places$}").into(),
            (Self::Float(x), Style::Percent) => format!("{:.1}%", x * 100.0).into(),
            (Self::Float(x), Style::Dollars) if x.abs() < 0.1 => format!("${x:.4}").into(),
            (Self::Float(x), Style::Dollars) => format!("${x:.2}").into(),
            (Self::Float(p), Style::PValue) if *p == 0.0 => "<1e-300".into(),
            (Self::Float(p), Style::PValue) if *p < 0.001 => format!("{p:.1e}").into(),
            // A starred value must not read as 0.050.
            (Self::Float(p), Style::PValue) if (0.0495..0.05).contains(p) => {
                format!("{:.4}", p.min(0.0499)).into()
            }
            (Self::Float(p), Style::PValue) => format!("{p:.3}").into(),
            _ => self.plain(),
        }
    }

    pub fn is_bold(&self) -> bool {
        matches!(self, Self::Marked { bold: true, .. })
    }

    pub fn is_starred(&self) -> bool {
        matches!(self, Self::Marked { star: true, .. })
    }

    pub fn into_owned(self) -> Cell<'static> {
        match self {
            Self::Missing => Cell::Missing,
            Self::Text(text) => Cell::Text(text.into_owned().into()),
            Self::Int(number) => Cell::Int(number),
            Self::Float(number) => Cell::Float(number),
            Self::Bool(flag) => Cell::Bool(flag),
            Self::Marked { text, star, bold } => Cell::Marked { text, star, bold },
        }
    }

    /// The same value, with its text borrowed.
    pub fn borrowed(&self) -> Cell<'_> {
        match self {
            Self::Text(text) => Cell::Text(text.as_ref().into()),
            other => other.clone(),
        }
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<bool> for Cell<'_> {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

/// A number that is not finite is missing.
impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Float(number) } else { Self::Missing }
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Cell<'_> {
            fn from(number: $integer) -> Self {
                i64::try_from(number).map_or(Self::Missing, Self::Int)
            }
        }
    )*};
}
from_integers!(u32, u64, usize, i64);

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}
