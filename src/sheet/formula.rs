//! Keeping text in a CSV file from becoming a spreadsheet's formula.

use std::borrow::Cow;

fn starts_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Puts an apostrophe before text that a spreadsheet would evaluate.
pub fn guard_formula(text: &str) -> Cow<'_, str> {
    if starts_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`guard_formula`].
pub fn unguard_formula(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| starts_formula(rest)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guarded_text_reads_back_as_it_was() {
        assert_eq!(guard_formula("=SUM(A1)"), "'=SUM(A1)");
        for text in ["=1", "'=1", "'quoted'", "plain", "-rf", ""] {
            assert_eq!(unguard_formula(&guard_formula(text)), text);
        }
    }
}
