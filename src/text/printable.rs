//! Keeping log text from steering a terminal.

use std::borrow::Cow;

/// The text with each control character, other than line feed and tab, shown as a visible symbol.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return text.into();
    }
    let shown = |c: char| match c {
        _ if !steers(c) => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(c)).unwrap_or('\u{fffd}'),
        _ => '\u{fffd}',
    };
    text.replace("\r\n", "\n").chars().map(shown).collect::<String>().into()
}

fn steers(c: char) -> bool {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (c.is_control() && !matches!(c, '\n' | '\t'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_sequences_become_visible() {
        assert_eq!(printable("a\x1b[2Jb\r\nc\u{9b}\t\u{202e}"), "a␛[2Jb\nc\u{fffd}\t\u{fffd}");
    }
}
