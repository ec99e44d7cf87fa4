//! Measuring text, and fitting it to a width.

use std::sync::LazyLock;

use ttf_parser::Face;
use unicode_width::UnicodeWidthChar;

use super::palette::{INK, MUTED};
use crate::label::Colour;
use crate::text::{mask, printable};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Font {
    pub size: f64,
    pub colour: Colour,
}

/// What a line may end after.
const BREAKS: [char; 5] = [' ', '-', '/', '_', '='];

static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("a valid built-in font"));

impl Font {
    /// The smallest type that journals accept.
    pub const SMALL: Self = Self { size: 7.0, colour: INK };
    pub const NOTE: Self = Self { colour: MUTED, ..Self::SMALL };
    pub const TITLE: Self = Self { size: 7.5, ..Self::SMALL };
    pub const HEADING: Self = Self { size: 8.0, ..Self::SMALL };

    #[must_use]
    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn line_height(self) -> f64 {
        self.size * 1.25
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|c| self.advance(c)).sum()
    }

    pub fn widest<T: AsRef<str>>(self, texts: impl IntoIterator<Item = T>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// Whether the built-in font can draw all of the text.
    pub fn has_glyphs(text: &str) -> bool {
        text.chars().all(|c| c.is_ascii() || FACE.glyph_index(c).is_some())
    }

    fn advance(self, c: char) -> f64 {
        let ems = match FACE.glyph_index(c).and_then(|glyph| FACE.glyph_hor_advance(glyph)) {
            Some(units) => f64::from(units) / f64::from(FACE.units_per_em()),
            // Some other font will draw it. These are the widest that such glyphs come.
            None if c.width() == Some(0) => 0.0,
            None if c >= '\u{1f000}' => 1.3,
            None => 1.0,
        };
        ems * self.size
    }

    /// Any text, made safe to draw, on one line no wider than `width`.
    pub fn fit(self, text: &str, width: f64) -> String {
        self.shorten(&drawable(text), width)
    }

    /// Any text, made safe to draw, on at most `most` lines no wider than `width`.
    pub fn wrap(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let text = drawable(text);
        let mut rest = text.as_str();
        let mut lines = Vec::new();
        while lines.len() + 1 < most
            && let Some(at) = self.line_break(rest, width)
        {
            lines.push(rest[..at].trim_end_matches([' ', '·']).to_owned());
            rest = rest[at..].trim_start_matches([' ', '·']);
        }
        lines.extend((!rest.is_empty()).then(|| self.shorten(rest, width)));
        lines
    }

    /// As [`Self::wrap`], with lines of about equal length, for centred text.
    pub fn balance(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let lines = self.wrap(text, width, most);
        let breaks_well = |other: &Vec<String>| {
            let ends_in_a_word = |line: &String| {
                let rest = text.split_once(line.as_str()).map_or("", |(_, rest)| rest);
                !line.ends_with(BREAKS) && !rest.is_empty() && !rest.starts_with(BREAKS)
            };
            other.len() == lines.len() && !other.iter().any(ends_in_a_word)
        };
        let narrower = (5..10).filter(|_| lines.len() > 1).map(|tenths| f64::from(tenths) / 10.0);
        let even = narrower.map(|part| self.wrap(text, width * part, most + 1)).find(breaks_well);
        even.filter(|even| !even.concat().contains('…')).unwrap_or(lines)
    }

    /// Where the first line ends, if the text needs another. Names are often paths, so a line may
    /// end after their punctuation where no space is near.
    fn line_break(self, text: &str, width: f64) -> Option<usize> {
        let full = self.fitting(text.chars(), width + 1e-6);
        let next = text[full..].chars().next()?;
        if full == 0 || next == ' ' {
            return Some(full + next.len_utf8());
        }
        let after = |marks: &[char], least| text[..full].rfind(marks).filter(|&at| at >= least);
        let mark = after(&[' '], full / 2).or_else(|| after(&BREAKS, full / 4));
        Some(mark.map_or(full, |at| at + 1))
    }

    /// Cuts from the middle, since the names of a study tend to differ at their ends.
    fn shorten(self, text: &str, width: f64) -> String {
        if self.width(text) <= width + 1e-6 {
            return text.to_owned();
        }
        let room = width - self.advance('…');
        let head = &text[..self.fitting(text.chars(), room * 0.4)];
        let tail = self.fitting(text.chars().rev(), room - self.width(head));
        format!("{head}…{}", &text[text.len() - tail..])
    }

    /// How many bytes of the characters fit.
    fn fitting(self, characters: impl Iterator<Item = char>, width: f64) -> usize {
        let mut used = 0.0;
        let fits = |&c: &char| {
            used += self.advance(c);
            used <= width
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    }
}

/// One line with no credential, and no character that XML forbids.
fn drawable(text: &str) -> String {
    let words = mask(text).split_whitespace().collect::<Vec<_>>().join(" ");
    printable(&words).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_breaks_at_its_punctuation_and_keeps_its_end() {
        let name = "mini-reasoning-minimal-res-api";
        assert_eq!(Font::SMALL.wrap(name, 70.0, 2), ["mini-reasoning-", "minimal-res-api"]);
        let short = Font::SMALL.fit(name, 60.0);
        assert!(short.starts_with("mini") && short.ends_with("res-api"), "{short}");
    }

    #[test]
    fn wrapped_text_always_fits() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet: Vec<char> = "Wil -/_·日本é\u{301}🙂\n\0\u{ffff}".chars().collect();
        for _ in 0..500 {
            let text: String =
                (0..random.usize(..60)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let (width, most) = (f64::from(random.u8(20..)), random.usize(1..4));
            let lines = Font::SMALL.wrap(&text, width, most);
            assert!(lines.len() <= most && Font::SMALL.widest(&lines) <= width + 1e-3, "{lines:?}");
            assert!(!lines.concat().contains(['\n', '\0', '\u{ffff}']));
        }
    }
}
