//! What an axis spans, and where its ticks fall.

use super::palette::INK;
use crate::label::Colour;
use crate::text::thousands;

#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub(super) title: String,
    pub(super) colour: Colour,
    pub(super) scale: Scale,
    low: f64,
    high: f64,
    /// How many times its own length the axis takes up.
    stretch: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Scale {
    Linear,
    /// Fractions, with ticks in hundredths.
    Percent,
    /// With ticks at whole numbers only.
    Count,
    /// With ticks at powers of two times 1,024, as windows are sized.
    Tokens,
    Log,
    /// The `i`th name stands at `i`, counted from the left or from the top.
    Names(Vec<String>),
    /// With no ticks, and values that grow downwards.
    Blank,
}

impl Axis {
    fn new(title: impl Into<String>, scale: Scale, low: f64, high: f64) -> Self {
        let high = if high > low { high } else { low + 1.0 };
        Self { title: title.into(), colour: INK, scale, low, high, stretch: 1.0 }
    }

    /// Spans 0 and all of `values`, out to round numbers.
    pub fn linear(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self::around(title, Scale::Linear, values.into_iter().chain([0.0]))
    }

    fn around(title: impl Into<String>, scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = extremes(values);
        let step = round_steps(high - low).find(|step| (high - low) / step <= 6.0).unwrap_or(1.0);
        let (below, above) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        Self::new(title, scale, below * step, above * step)
    }

    /// As [`Self::linear`] for fractions, which it shows as percentages. The title names the unit.
    pub fn percent(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self::percent_around(title, values.into_iter().chain([0.0]))
    }

    /// As [`Self::percent`], for points, which unlike bars need no 0 to start from.
    pub fn percent_around(title: impl Into<String>, values: impl Iterator<Item = f64>) -> Self {
        Self::around(title, Scale::Percent, values)
    }

    /// From 0 to exactly `high`.
    pub fn count(title: impl Into<String>, high: f64) -> Self {
        Self::new(title, Scale::Count, 0.0, high)
    }

    /// As [`Self::count`], with a `k` of 1,024.
    pub fn tokens(title: impl Into<String>, high: f64) -> Self {
        Self::new(title, if high < 4096.0 { Scale::Count } else { Scale::Tokens }, 0.0, high)
    }

    /// Spans the positive `values`, with a margin.
    pub fn log(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extremes(values.into_iter().filter(|&value| value > 0.0));
        let (low, high) = if low <= high { (low, high) } else { (1.0, 1.0) };
        // An axis that spans a factor of 6.3 has two ticks at least.
        let margin = (high / low).powf(0.06).max(1.6).max((6.3 * low / high).sqrt());
        Self::new(title, Scale::Log, low / margin, high * margin)
    }

    /// A slot for each name. The `i`th has its middle at `i`, from the left or from the top.
    pub fn names<T: ToString>(title: impl Into<String>, names: &[T]) -> Self {
        let names: Vec<String> = names.iter().map(T::to_string).collect();
        let high = names.len() as f64 - 0.5;
        Self::new(title, Scale::Names(names), -0.5, high)
    }

    /// From 0 at the top to 1 at the bottom, with no ticks.
    pub fn blank(title: impl Into<String>) -> Self {
        Self::new(title, Scale::Blank, 0.0, 1.0)
    }

    /// For a second axis, which takes the colour of its line.
    #[must_use]
    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// Leaves room past its last tick, for numbers at the ends of bars.
    #[must_use]
    pub fn stretched(self, stretch: f64) -> Self {
        Self { stretch, ..self }
    }

    /// How far along the axis a value lies, from 0 to 1. One beyond an end stays at that end.
    pub(super) fn fraction(&self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        match self.scale {
            Scale::Log => (value / self.low).ln() / (self.high / self.low).ln(),
            _ => (value - self.low) / (self.high - self.low) / self.stretch,
        }
    }

    pub(super) fn is_numeric(&self) -> bool {
        !matches!(self.scale, Scale::Names(_) | Scale::Blank)
    }

    /// The finest round ticks whose labels are `apart` enough, given as a fraction of the axis.
    pub(super) fn ticks(&self, apart: impl Fn(&str) -> f64) -> Vec<(f64, String)> {
        let fits = |ticks: &Vec<(f64, String)>| {
            ticks.len() <= 8
                && ticks.array_windows().all(|[(a, before), (b, after)]| {
                    self.fraction(*b) - self.fraction(*a) >= apart(before).max(apart(after))
                })
        };
        match &self.scale {
            Scale::Blank => Vec::new(),
            Scale::Names(names) => (0..).map(f64::from).zip(names.iter().cloned()).collect(),
            Scale::Tokens => {
                let name =
                    |at: f64| if at == 0.0 { "0".into() } else { format!("{}k", at / 1024.0) };
                let every = |power| -> Vec<_> {
                    let ticks = self.even_ticks(2f64.powi(power)).into_iter();
                    ticks.map(|(at, _)| (at, name(at))).collect()
                };
                ((self.high.log2() as i32 - 3).max(10)..64)
                    .map(every)
                    .find(fits)
                    .unwrap_or_default()
            }
            Scale::Log => {
                let choices = [(&[1.0, 2.0, 5.0][..], 1), (&[1.0, 3.0], 1)].into_iter();
                let choices = choices.chain((1..40).map(|decades| (&[1.0][..], decades)));
                let mut ticks = choices.map(|(digits, decades)| self.log_ticks(digits, decades));
                ticks.find(fits).unwrap_or_default()
            }
            scale => round_steps(self.high - self.low)
                .filter(|step| *scale != Scale::Count || *step >= 1.0)
                .map(|step| self.even_ticks(step))
                .find(fits)
                .unwrap_or_default(),
        }
    }

    fn even_ticks(&self, step: f64) -> Vec<(f64, String)> {
        let unit = if self.scale == Scale::Percent { 100.0 } else { 1.0 };
        let (first, last) = ((self.low / step - 1e-6).ceil(), (self.high / step + 1e-6).floor());
        let values = (first as i32..=last as i32).map(|index| f64::from(index) * step);
        values.map(|value| (value, label(value * unit, step * unit))).collect()
    }

    fn log_ticks(&self, digits: &[f64], decades: usize) -> Vec<(f64, String)> {
        let powers = (self.low.log10().floor() as i32..=self.high.log10() as i32).step_by(decades);
        powers
            .flat_map(|power| digits.iter().map(move |digit| digit * 10f64.powi(power)))
            .filter(|value| (self.low..=self.high).contains(value))
            .map(|value| (value, label(value, value)))
            .collect()
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let finite = values.filter(|value| value.is_finite());
    finite.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

/// Steps of 1, 2 and 5 times a power of ten, from well below `span` to above it.
fn round_steps(span: f64) -> impl Iterator<Item = f64> {
    let power = if span > 0.0 { span.log10().floor() as i32 } else { 0 };
    (power - 1..=power + 1).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)))
}

/// A tick's value with as many digits as its `step` needs.
fn label(value: f64, step: f64) -> String {
    let whole = |unit: f64, suffix| format!("{}{suffix}", thousands((value / unit).round() as i64));
    let text = match step * (1.0 + 1e-9) {
        _ if value == 0.0 => "0".to_owned(),
        1e6.. => whole(1e6, "M"),
        1e5.. if value >= 1e6 => format!("{}M", (value / 1e5).round() / 10.0),
        1e4.. => whole(1e3, "k"),
        1.0.. => whole(1.0, ""),
        step => format!("{value:.*}", -step.log10().floor() as usize),
    };
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis, apart: f64) -> Vec<String> {
        axis.ticks(|_| apart).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_and_as_many_as_fit() {
        assert_eq!(labels(&Axis::percent("", [1.0]), 0.3), ["0", "50", "100"]);
        assert_eq!(labels(&Axis::linear("", [-0.04, 0.09]), 0.3), ["−0.05", "0", "0.05", "0.10"]);
        assert_eq!(labels(&Axis::count("", 2.0), 0.01), ["0", "1", "2"]);
        assert_eq!(labels(&Axis::tokens("", 1e5), 0.3), ["0", "32k", "64k", "96k"]);
        assert_eq!(labels(&Axis::linear("", [1.5e6]), 0.3), ["0", "500k", "1M", "1.5M"]);
        assert_eq!(labels(&Axis::log("", [0.01, 12.0]), 0.2), ["0.01", "0.1", "1", "10"]);
    }

    #[test]
    fn an_axis_with_nothing_to_span_still_places_values() {
        for axis in [Axis::linear("", []), Axis::percent("", [f64::NAN]), Axis::log("", [0.0])] {
            assert!((0.0..=1.0).contains(&axis.fraction(0.0)));
            assert!(!labels(&axis, 0.1).is_empty());
        }
    }
}
