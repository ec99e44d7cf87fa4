//! Keeping the tree of a large JSON document within memory. A parsed value takes 32 bytes or
//! more, however few it was written in.

use anyhow::{Result, ensure};

/// The most values that one run may have. Real runs of 200 MB have a tenth of this.
const VALUE_LIMIT: usize = 20_000_000;

/// Runs that are logged for training list every token of every prompt, and those lists are most
/// of the log.
const TOKEN_LISTS: &[u8] = b"token_ids\"";

/// Refuses JSON that has too many values.
pub fn check(bytes: &[u8]) -> Result<()> {
    let is_over = bytes.len() > VALUE_LIMIT
        && memchr::memchr3_iter(b',', b'[', b'{', bytes).nth(VALUE_LIMIT).is_some()
        && values(bytes).nth(VALUE_LIMIT).is_some();
    ensure!(!is_over, "it is past the limit of 20 million JSON values for one run or document");
    Ok(())
}

/// The commas and opening brackets outside strings, of which each value has about one.
fn values(bytes: &[u8]) -> impl Iterator<Item = &u8> {
    let (mut in_string, mut escaped) = (false, false);
    bytes.iter().filter(move |&&byte| {
        in_string ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        !in_string && matches!(byte, b',' | b'[' | b'{')
    })
}

/// A large document with its lists of token ids emptied. `None` if it is small or has none.
pub fn without_token_ids(bytes: &[u8]) -> Option<Vec<u8>> {
    (bytes.len() > VALUE_LIMIT / 4).then(|| empty_token_lists(bytes))?
}

fn empty_token_lists(bytes: &[u8]) -> Option<Vec<u8>> {
    let (mut kept, mut from) = (Vec::new(), 0);
    for key in memchr::memmem::find_iter(bytes, TOKEN_LISTS) {
        let value =
            bytes[key + TOKEN_LISTS.len()..].strip_prefix(b":").map(<[u8]>::trim_ascii_start);
        let Some(list) = value.and_then(|value| value.strip_prefix(b"[")) else { continue };
        let length = list
            .iter()
            .take_while(|byte| matches!(byte, b'0'..=b'9' | b',' | b' ' | b'\n' | b'\r'))
            .count();
        if list.get(length) == Some(&b']') {
            let start = bytes.len() - list.len();
            kept.extend_from_slice(&bytes[from..start]);
            from = start + length;
        }
    }
    (from > 0).then(|| [&kept, &bytes[from..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lists_of_token_ids_are_emptied() {
        let text = r#"{"prompt_token_ids": [1, 2], "a": "\"token_ids\": [3]", "token_ids": [[4]], "b": [5]}"#;
        assert_eq!(
            empty_token_lists(text.as_bytes()).unwrap(),
            text.replace("1, 2", "").as_bytes()
        );
    }

    #[test]
    fn text_holds_no_values() {
        assert_eq!(values(br#"["a,\"[", "\\", {"b,": 1}]"#).count(), 4);
    }
}
