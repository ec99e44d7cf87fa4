//! One figure of a configuration, as columns.

use crate::analysis::results::{Rate, Stat, Summary};
use crate::row;
use crate::table::{Column, Row, Style};

type Get<'m> = Box<dyn Fn(&Summary) -> Option<Value> + Sync + 'm>;

pub struct Metric<'m> {
    key: String,
    pub(super) title: String,
    pub(super) style: Style,
    /// Its further columns in machine formats, as endings of its key.
    details: &'static [&'static str],
    /// Whether people are shown its interval.
    pub(super) interval: bool,
    /// Whether people are spared the column when it is 0 throughout.
    pub(super) optional: bool,
    /// Whether only programs are given it.
    pub(super) hidden: bool,
    /// Whether it is the success rate, which takes stars and bold type.
    pub(super) marked: bool,
    pub(super) get: Get<'m>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Value {
    pub value: f64,
    pub bounds: Option<(f64, f64)>,
    pub runs: Option<usize>,
}

impl<'m> Metric<'m> {
    pub fn rate(
        key: &str,
        title: &str,
        get: impl Fn(&Summary) -> Option<Rate> + Sync + 'm,
    ) -> Self {
        let value =
            |r: Rate| Value { value: r.value, bounds: Some((r.low, r.high)), runs: Some(r.runs) };
        let get = Box::new(move |summary: &Summary| get(summary).map(value));
        Self::new(key, title, Style::Percent, &["low", "high", "runs"], get)
    }

    pub fn stat(
        key: &str,
        title: &str,
        style: Style,
        get: impl Fn(&Summary) -> Option<Stat> + Sync + 'm,
    ) -> Self {
        let value = |stat: Stat| Value { value: stat.value, bounds: None, runs: Some(stat.runs) };
        Self::new(key, title, style, &["runs"], Box::new(move |summary| get(summary).map(value)))
    }

    pub fn count(key: &str, title: &str, get: impl Fn(&Summary) -> usize + Sync + 'm) -> Self {
        let value = |count: usize| Some(Value { value: count as f64, bounds: None, runs: None });
        Self::new(key, title, Style::Count, &[], Box::new(move |summary| value(get(summary))))
    }

    fn new(
        key: &str,
        title: &str,
        style: Style,
        details: &'static [&'static str],
        get: Get<'m>,
    ) -> Self {
        let (key, title) = (key.to_owned(), title.to_owned());
        Self {
            key,
            title,
            style,
            details,
            interval: false,
            optional: false,
            hidden: false,
            marked: false,
            get,
        }
    }

    #[must_use]
    pub fn with_interval(self) -> Self {
        Self { interval: true, ..self }
    }

    #[must_use]
    pub fn unless_zero(self) -> Self {
        Self { optional: true, ..self }
    }

    /// Its columns in machine formats.
    pub(super) fn columns(&self) -> impl Iterator<Item = Column> {
        // A mean that people see as a whole number keeps its fraction for programs.
        let is_mean = self.style == Style::Count && !self.details.is_empty();
        let style = if is_mean { Style::Decimals(0) } else { self.style };
        let detail = move |&ending: &&str| {
            Column::new(
                format!("{}_{ending}", self.key),
                if ending == "runs" { Style::Count } else { style },
            )
        };
        std::iter::once(Column::new(&self.key, style)).chain(self.details.iter().map(detail))
    }

    /// In step with [`Self::columns`].
    pub(super) fn cells(&self, found: Option<Value>) -> Row<'static> {
        let value = found.map(|found| found.value);
        let (low, high) = found.and_then(|found| found.bounds).unzip();
        let runs = found.and_then(|found| found.runs).unwrap_or(0);
        match self.details.len() {
            0 => row![value.map(|count| count as usize)],
            1 => row![value, runs],
            _ => row![value, low, high, runs],
        }
    }
}
