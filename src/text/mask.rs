//! Hiding the credentials that agents print.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\b(?:sk-|ghp_|hf_|AKIA)[A-Za-z0-9_-]{16,}").expect("a valid pattern")
});

/// The text with each credential replaced by `[masked]`. Mask before clipping: a key that has
/// been cut in two is no longer recognised.
pub fn mask(text: &str) -> Cow<'_, str> {
    CREDENTIAL.replace_all(text, "[masked]")
}
