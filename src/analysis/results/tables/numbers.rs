//! Setting figures for people.

use crate::stats::inference::Estimate;
use crate::table::{Cell, Style};

/// How the figures of one column are written. Their unit goes in its heading.
#[derive(Debug, Clone, Copy)]
pub struct Scale {
    factor: f64,
    places: usize,
}

impl Scale {
    pub const PERCENT: Self = Self { factor: 100.0, places: 1 };
    pub const TENTHS: Self = Self { factor: 1.0, places: 1 };

    /// Dollars get as many places as the smallest amount needs to show two digits, up to four.
    pub fn of(style: Style, values: impl IntoIterator<Item = f64>) -> Self {
        let places = match style {
            Style::Percent => return Self::PERCENT,
            Style::Decimals(places) => places,
            Style::Dollars => {
                let least =
                    values.into_iter().map(f64::abs).filter(|&x| x > 0.0).fold(1.0, f64::min);
                2 + usize::from(least < 0.1) + usize::from(least < 0.01)
            }
            _ => 0,
        };
        Self { factor: 1.0, places }
    }

    pub fn size(self, value: f64) -> String {
        let style = if self.places == 0 { Style::Count } else { Style::Decimals(self.places) };
        Cell::from(value.abs() * self.factor).shown(style).into_owned()
    }

    /// What rounds to nothing has no sign.
    pub fn signed(self, value: f64) -> String {
        let size = self.size(value);
        let is_nothing = !size.contains(|c| ('1'..='9').contains(&c));
        let sign = if is_nothing {
            ""
        } else if value < 0.0 {
            "−"
        } else {
            "+"
        };
        format!("{sign}{size}")
    }

    /// `+4.0 [−1.5, +9.5]`
    pub fn difference(self, estimate: Estimate) -> String {
        let [value, low, high] =
            [estimate.value, estimate.low, estimate.high].map(|x| self.signed(x));
        if estimate.low.is_finite() { format!("{value} [{low}, {high}]") } else { value }
    }
}

pub fn heading(title: &str, style: Style) -> String {
    match style {
        Style::Percent => format!("{title} (%)"),
        Style::Dollars => format!("{title} ($)"),
        _ => title.to_owned(),
    }
}

pub fn starred(text: String, star: bool) -> Cell<'static> {
    Cell::Marked { text, star, bold: false }
}

/// A name as a column's key: `Write code` gives `write_code`.
pub fn key_of(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_")
}
