//! Estimating how many tokens a text takes, with no vocabulary.
//!
//! Tokenizers cut where the kind of character changes, so each byte is charged by its own kind and
//! that of the byte before it. The charges are rounded from a least-squares fit to the mean of
//! OpenAI's `o200k_base` and DeepSeek's tokenizer, over prose, code and terminal output.

/// Charges are in hundredths of a token.
const TOKEN: u64 = 100;

pub fn estimate(text: &str) -> u64 {
    let bytes = text.as_bytes();
    let Some(&first) = bytes.first() else { return 0 };
    let charge = |before: u8, byte: u8| u64::from(CHARGES[usize::from(before)][usize::from(byte)]);
    let rest: u64 = bytes.array_windows().map(|&[before, byte]| charge(before, byte)).sum();
    ((charge(b'\n', first) + rest + TOKEN / 2) / TOKEN).max(1)
}

static CHARGES: [[u8; 256]; 256] = {
    let mut table = [[0; 256]; 256];
    let mut pair = 0;
    while pair < 256 * 256 {
        table[pair / 256][pair % 256] = charge((pair / 256) as u8, (pair % 256) as u8);
        pair += 1;
    }
    table
};

enum Kind {
    Lower,
    Upper,
    Digit,
    Space,
    Newline,
    Mark,
    /// Part of a character beyond ASCII.
    Wide,
}

const fn kind(byte: u8) -> Kind {
    match byte {
        b'a'..=b'z' => Kind::Lower,
        b'A'..=b'Z' => Kind::Upper,
        b'0'..=b'9' => Kind::Digit,
        b' ' | b'\t' => Kind::Space,
        b'\n' | b'\r' => Kind::Newline,
        0x80.. => Kind::Wide,
        _ => Kind::Mark,
    }
}

const fn charge(before: u8, byte: u8) -> u8 {
    use Kind::*;
    match (kind(before), kind(byte)) {
        // Consonants in a row are the sign of a word that no vocabulary holds whole.
        (Lower | Upper, Lower) if !is_vowel(before) && !is_vowel(byte) => 24,
        (Lower | Upper, Lower) => 3,
        (Upper, Upper) => 27,
        (Lower, Upper) => 150,
        (Digit, Lower | Upper) => 112,
        (Mark, Lower | Upper) => 39,
        (_, Lower | Upper) => 58,
        (Digit, Digit) => 25,
        // A space joins the word after it, but not a number.
        (Space, Digit) => 208,
        (_, Digit) => 95,
        (Mark, Mark) if before == byte => 11,
        (Mark, Mark) => 47,
        (_, Mark) => 92,
        (Mark | Newline, Newline) => 1,
        (_, Newline) => 175,
        (Space, Space) => 5,
        (Newline, Space) => 21,
        (_, Space) => 15,
        (_, Wide) => match byte {
            ..0xc0 => 33,
            0xc0..0xe0 => 0,
            0xe0..0xf0 => 9,
            0xf0.. => 80,
        },
    }
}

const fn is_vowel(letter: u8) -> bool {
    matches!(letter.to_ascii_lowercase(), b'a' | b'e' | b'i' | b'o' | b'u' | b'y')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comes_near_a_real_tokenizer_on_each_kind_of_text() {
        // The counts are those of `o200k_base`.
        let samples: [(&str, u64); 5] = [
            ("The test fails because the parser drops the last line of a file.", 14),
            ("def mean(values):\n    total = sum(values)\n    return total / len(values)\n", 17),
            ("-rw-r--r-- 1 root root 48213 Mar 14 09:26 report_2025.csv\n", 26),
            ("9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08", 43),
            ("ファイルの最後の行が読み込まれないため、テストが失敗します。", 21),
        ];
        for (text, tokens) in samples {
            let found = estimate(text);
            assert!(found.abs_diff(tokens) * 5 <= tokens, "{found} for {tokens}: {text}");
        }
    }

    #[test]
    fn only_empty_text_is_free() {
        assert_eq!(["", " ", "\n", "a"].map(estimate), [0, 1, 1, 1]);
    }
}
