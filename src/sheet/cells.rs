//! Values as people and spreadsheets write them.

/// White space, and the marks without width that come along when text is pasted.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

/// Whether the cell is blank, or is what R, pandas, SQL or Excel write for no value.
pub fn is_missing(cell: &str) -> bool {
    const MARKS: [&str; 9] = ["", "-", "–", "NA", "N/A", "#N/A", "<NA>", "NaN", "null"];
    MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// `3`, `3.0`, `3,0` or `3E+00`. Not `3.000` or `3,000`, which may be three thousand.
pub fn whole(cell: &str) -> Option<i64> {
    if cell.contains(['e', 'E']) && cell.contains('+') {
        return number(cell).filter(|n| n.fract() == 0.0 && n.abs() < 1e15).map(|n| n as i64);
    }
    match cell.split_once(['.', ',']) {
        None => cell.parse().ok(),
        Some((_, zeros)) if zeros.len() == 3 || zeros.bytes().any(|digit| digit != b'0') => None,
        Some((digits, _)) => digits.parse().ok(),
    }
}

/// A finite number with a decimal point or comma. Not `1,234`, which may be either of two.
pub fn number(cell: &str) -> Option<f64> {
    let parsed = match cell.split_once(',') {
        None => cell.parse(),
        Some((left, right)) if right.len() == 3 && !matches!(left, "0" | "-0") => return None,
        Some((left, right)) => format!("{left}.{right}").parse(),
    };
    parsed.ok().filter(|number: &f64| number.is_finite())
}

/// `true`, `yes`, `y` or `1`, or their opposites, in any letter case.
pub fn flag(cell: &str) -> Option<bool> {
    let among = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    match whole(cell) {
        Some(number) => (number == 0 || number == 1).then_some(number == 1),
        None if among(["true", "t", "yes", "y"]) => Some(true),
        None => among(["false", "f", "no", "n"]).then_some(false),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_is_plain_and_guesses_at_nothing() {
        assert_eq!(["3", "3.0", "3,00", "03", "3.00E+00"].map(whole), [Some(3); 5]);
        assert_eq!(["3.5", "3,000", "3.000", "", "x", "3.5e+00"].map(whole), [None; 6]);
        assert_eq!(["0.125", "0,125", "1.25e-1"].map(number), [Some(0.125); 3]);
        assert_eq!(["1,234", "NaN", "inf", "1,2,3"].map(number), [None; 4]);
        assert_eq!(["TRUE", "Yes", "1.0"].map(flag), [Some(true); 3]);
        assert_eq!(["false", "0", "2", ""].map(flag), [Some(false), Some(false), None, None]);
    }
}
