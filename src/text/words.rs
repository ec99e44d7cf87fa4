//! Numbers and names as people write and sort them.

use std::cmp::Ordering;

/// `8,510`
pub fn thousands(number: impl Into<i128>) -> String {
    let mut text = number.into().to_string();
    let first_digit = usize::from(text.starts_with('-'));
    for at in (first_digit + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// `1 log`, `599 logs`: for nouns whose plural ends in a plain `s`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number as u64), if number == 1 { "" } else { "s" })
}

/// Orders runs of digits by their value, so that `32k` comes before `128k`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(text: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
        text.chunk_by(|x, y| x.is_ascii_digit() && y.is_ascii_digit()).map(|piece| {
            if !piece[0].is_ascii_digit() {
                return (piece[0].to_ascii_lowercase(), 0, &[][..]);
            }
            let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        })
    }
    // Paths share long beginnings, which are passed over but for a number that they end in.
    let (x, y) = (a.as_bytes(), b.as_bytes());
    let shared = x.iter().zip(y).take_while(|(x, y)| x == y).count();
    let from = x[..shared].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |at| at + 1);
    pieces(&x[from..]).cmp(pieces(&y[from..])).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_digits() {
        let shown = [0, 999, 1000, -123_456, 1_234_567].map(thousands);
        assert_eq!(shown, ["0", "999", "1,000", "-123,456", "1,234,567"]);
    }

    #[test]
    fn sorts_numbers_by_value() {
        let mut names = ["b", "128k", "A10", "13k", "a9"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["13k", "128k", "a9", "A10", "b"]);
    }
}
