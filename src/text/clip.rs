//! Shortening text, in time that follows the limit and not the text.

use std::borrow::Cow;

/// The first `limit` characters, the last of them an ellipsis where something was cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return text.into();
    }
    format!("{}…", head(text, limit.saturating_sub(1))).into()
}

/// About `limit` characters, two thirds from the start and a third from the end.
pub fn clip_middle(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return text.into();
    }
    let tail = text.char_indices().rev().take(limit / 3).last().map_or("", |(at, _)| &text[at..]);
    format!("{} […] {tail}", head(text, limit - limit / 3)).into()
}

/// The text's words on one line of at most `limit` characters.
pub fn one_line(text: &str, limit: usize) -> String {
    let spaced = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let line: String = spaced.skip(1).take(limit.saturating_add(1)).collect();
    clip(&line, limit).into_owned()
}

fn head(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(at, _)| &text[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_between_characters() {
        assert_eq!(clip("日本語のログ", 4), "日本語…");
        assert_eq!(clip("日本語の", 4), "日本語の");
        assert_eq!(clip_middle("àbcdefghijklmnopé", 6), "àbcd […] pé");
        assert_eq!(one_line("  a\n\tbc   def ", 6), "a bc …");
    }
}
