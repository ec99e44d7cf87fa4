//! Hiding the credentials that agents print.
//!
//! Each rule is a cue, which a regular expression finds at speed, and a closer look at what stands
//! there. The closer look is what leaves `token = tokens[0]` and `sk-toggleable__label` alone.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// Given the text and the place of a cue, the place of the credential if there is one.
type Look = fn(&str, Range<usize>) -> Option<Range<usize>>;

const ISSUED_KEY: &str = "(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|hf_|gsk_|xai-\
    |xox[abeprs]-|xapp-|npm_|pypi-AgE|dckr_pat_|nvapi-|pplx-|tvly-|wandb_v1_|whsec_|AIza|ya29\\.)\
    [\\w-]{16,}|A[KS]IA[A-Z0-9]{16,}|(?:eyJ|SG\\.)[\\w-]{10,}\\.[\\w-]{10,}(?:\\.[\\w-]+)?\
    |hooks\\.slack\\.com/services/[\\w/]{20,}";
const NAME_THEN_VALUE: &str = r#"(?i:key|token|secret|passw(?:or)?d|passphrase|_pass|_pwd|auth|credential|signature|session(?:id)?|[?&]sig)(?:[sS]|_[A-Z0-9_]{1,24}|-data)?(?:\\?["']\]?)?(?:[ \t]*[:=][ \t]*| +)(?:\\?["'])?"#;
/// What only a password follows: some programs' `-p`, an entry of `.netrc`, an element of XML.
const BEFORE_PASSWORD: &str = r#"(?:sshpass -p ?|(?:docker|podman) login(?: [\w.:/@=$-]+){0,6} -p |mysql\w*(?: [\w.=$-]+){0,6} -u[\w$]*(?: [\w.=$-]+){0,6} -p|machine [\w.-]+\s+login [\w.@-]+\s+password |<password>)["']?"#;

static RULES: LazyLock<[(Regex, Look); 7]> = LazyLock::new(|| {
    let rules: [(&str, Look); 7] = [
        (ISSUED_KEY, issued_key),
        ("PRIVATE KEY(?: BLOCK)?-----", private_key),
        (r#"(?:://?[\w.%+~-]*| -u ["']?[\w.@-]+| --user[ =]["']?[\w.@-]+):"#, login),
        (r"://?[\w-]{20,}@", token_as_login),
        (BEFORE_PASSWORD, next_word),
        (r"(?:[Bb]earer|Basic) [\w.~+/=-]{12,}", authorization),
        (NAME_THEN_VALUE, named_value),
    ];
    rules.map(|(cue, look)| (Regex::new(&format!("(?-u){cue}")).expect("a valid pattern"), look))
});

/// No more of a value is needed to tell what it is. The limit keeps the time linear in the text.
const LONGEST_VALUE: usize = 1024;

/// The text with each credential replaced by `[masked]`. Mask before clipping: a key that has
/// been cut in two is no longer recognised.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut found = Vec::new();
    for (cue, look) in RULES.iter() {
        let mut from = 0;
        while let Some(at) = cue.find_at(text, from) {
            let credential = look(text, at.range());
            from = credential.as_ref().map_or(at.end(), |place| place.end.max(at.end()));
            found.extend(credential);
        }
    }
    if found.is_empty() {
        return text.into();
    }
    found.sort_by_key(|place| place.start);
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for place in found {
        if place.start >= done {
            masked.push_str(&text[done..place.start]);
            masked.push_str("[masked]");
        }
        done = done.max(place.end);
    }
    (masked + &text[done..]).into()
}

/// A key whose issuer marks it with a prefix.
fn issued_key(text: &str, cue: Range<usize>) -> Option<Range<usize>> {
    let (before, key) = (&text[..cue.start], &text[cue.clone()]);
    let starts_word = !before.ends_with(|c: char| c.is_ascii_alphanumeric())
        || ["\\n", "\\t", "%3D", "%20"].iter().any(|escape| before.ends_with(escape))
        || ends_in_a_colour(before);
    let unbroken = key.split(['-', '_', '.']).any(|part| part.len() >= 16);
    let mixed = has_digit(key) && key.contains(|c: char| c.is_ascii_uppercase());
    (starts_word && (unbroken || mixed)).then_some(cue)
}

/// A terminal's code, such as `ESC[1;32m`.
fn ends_in_a_colour(text: &str) -> bool {
    let in_code = |c: char| c.is_ascii_digit() || c == ';';
    let Some(code) = text.strip_suffix(['m', 'K']) else { return false };
    code.trim_end_matches(in_code).ends_with('[')
}

/// The lines of Base64 after a PEM header, also where the footer has been cut off.
fn private_key(text: &str, cue: Range<usize>) -> Option<Range<usize>> {
    // Room for an encrypted key's headers, or for a short last line.
    const GAP: usize = 100;
    if !text[..cue.start].rsplit("-----").next()?.starts_with("BEGIN") {
        return None;
    }
    let (mut end, mut run) = (cue.end, 0);
    for (at, byte) in text.bytes().enumerate().skip(cue.end) {
        run = if byte.is_ascii_alphanumeric() || b"+/=".contains(&byte) { run + 1 } else { 0 };
        if run >= 24 {
            end = at + 1;
        } else if text.as_bytes()[at..].starts_with(b"-----END") {
            return (end > cue.end).then_some(cue.end..at);
        } else if run == 0 && at > end + GAP {
            break;
        }
    }
    (end > cue.end).then_some(cue.end..end)
}

/// The password of `scheme://user:password@host` or of curl's `-u user:password`. A URL that
/// has been tidied as a path has one slash.
fn login(text: &str, cue: Range<usize>) -> Option<Range<usize>> {
    let password = if text[cue.clone()].starts_with(":/") {
        word(text, cue.end, b"/\"'").rsplit_once('@')?.0
    } else {
        Some(word(text, cue.end, b"\"'")).filter(|word| word.len() >= 6 && is_scrambled(word))?
    };
    (!is_placeholder(password)).then_some(cue.end..cue.end + password.len())
}

/// The token of `https://token@host`.
fn token_as_login(text: &str, cue: Range<usize>) -> Option<Range<usize>> {
    let token = cue.start + text[cue.clone()].rfind('/')? + 1..cue.end - "@".len();
    is_long_random(&text[token.clone()]).then_some(token)
}

fn next_word(text: &str, cue: Range<usize>) -> Option<Range<usize>> {
    let password = word(text, cue.end, b"\"'\\<;");
    (!is_placeholder(password)).then_some(cue.end..cue.end + password.len())
}

fn authorization(text: &str, cue: Range<usize>) -> Option<Range<usize>> {
    let (_, value) = text[cue.clone()].split_once(' ')?;
    let before = text[..cue.start].trim_end_matches([' ', ':', '=', '"', '\'', '\\']);
    let in_header = before.ends_with("uthorization") && !is_placeholder(value);
    (in_header || is_scrambled(value) || value.ends_with('='))
        .then_some(cue.end - value.len()..cue.end)
}

/// A value that its name gives away: `DB_PASSWORD=…`, `"api_key": "…"`, `--token …`.
fn named_value(text: &str, cue: Range<usize>) -> Option<Range<usize>> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || "_-?&".contains(c);
    let joint = text[cue.clone()].trim_start_matches(in_name);
    let quoted = joint.ends_with(['"', '\'']);
    let ends: &[u8] = if quoted { b"\"'\\" } else { b"\"'\\`&;,()<>[]{}" };
    let value = word(text, cue.end, ends);
    if value.len() < 4 || is_placeholder(value) {
        return None;
    }
    let name = &text[text[..cue.start].trim_end_matches(in_name).len()..cue.end - joint.len()];
    let after = &text[cue.end + value.len()..];
    let is_setting = joint.trim_end_matches(['"', '\'', '\\']) == "="
        && (name.starts_with("--") || !name.contains(|c: char| c.is_ascii_lowercase()));
    let is_variable = is_attribute(value) && !(is_setting && has_digit(value));
    let is_code = !quoted && (after.starts_with(['(', '[']) || is_variable);
    let is_assigned = joint.contains([':', '=']) || name.starts_with("--");
    let is_literal = quoted || is_setting || !value.contains('_');
    let lower = name.to_ascii_lowercase().replace(['_', '-'], "");
    let named = |ends: &[&str]| ends.iter().any(|end| lower.ends_with(end));

    let secret = if named(&["password", "passwd", "passphrase", "pass", "pwd", "secret"]) {
        let unusual = value.contains(|c: char| c.is_ascii_digit() || "!@#$%^&*".contains(c));
        is_setting || (is_assigned && is_literal && unusual && value.len() >= 6)
    } else if named(&["apikey", "secretkey", "accesskey", "accountkey", "privatekey", "token"]) {
        let random = is_scrambled(value) && value.len() >= if is_assigned { 12 } else { 32 };
        (random && (is_literal || is_long_random(value))) || (is_setting && value.len() >= 16)
    } else {
        // Most things called a key are not secret, so this takes both a name and a value that are.
        let telling = is_setting || name.contains(['?', '&']) || !named(&["key", "keys"]);
        telling
            && !named(&["path", "file", "dir", "url", "name"])
            && is_assigned
            && is_long_random(value)
    };
    let is_path = value.starts_with(['/', '~', '.']) && !is_long_random(value);
    let whole = || cue.end..cue.end + word_length(text[cue.end..].bytes(), ends);
    (secret && !is_code && !is_path).then(whole)
}

/// The printable ASCII from `start` up to a space or one of `ends`.
fn word<'a>(text: &'a str, start: usize, ends: &[u8]) -> &'a str {
    &text[start..start + word_length(text[start..].bytes().take(LONGEST_VALUE), ends)]
}

fn word_length(bytes: impl Iterator<Item = u8>, ends: &[u8]) -> usize {
    bytes.take_while(|byte| byte.is_ascii_graphic() && !ends.contains(byte)).count()
}

fn has_digit(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit())
}

fn is_scrambled(value: &str) -> bool {
    has_digit(value) && value.contains(|c: char| c.is_ascii_alphabetic())
}

fn is_long_random(value: &str) -> bool {
    value.split(['_', '.']).any(|part| part.len() >= 20 && is_scrambled(part))
}

/// `self.password1`, as against a signed token with dots in it.
fn is_attribute(value: &str) -> bool {
    value.contains('.')
        && !is_long_random(value)
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte))
}

/// What stands where a credential would: a variable, a blank to fill in, or the word itself.
fn is_placeholder(value: &str) -> bool {
    let word = value.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_lowercase();
    value.starts_with(['$', '{', '<', '[', '%', '*', '='])
        || ["", "none", "null", "true", "false", "pass"].contains(&&*value.to_ascii_lowercase())
        || (word == "password" && value.len() <= "password1".len())
        || word.starts_with("your")
}

#[cfg(test)]
mod tests;
