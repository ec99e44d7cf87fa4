//! JSON as logs really hold it, and a forgiving view of it.

use std::borrow::Cow;

use anyhow::{Result, anyhow};
use jiter::{JsonError, JsonErrorType, JsonValue};

use super::bulk;

/// A parsed value, whose strings borrow from the bytes where they can.
pub struct Document<'a>(JsonValue<'a>);

impl<'a> Document<'a> {
    /// Takes Python's `NaN`, lone surrogate escapes and invalid UTF-8. Nesting past 200 is refused.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        match bulk::without_token_ids(bytes) {
            Some(slim) => Ok(Self(Document::parse_whole(&slim)?.0.into_static())),
            None => Self::parse_whole(bytes),
        }
    }

    fn parse_whole(bytes: &'a [u8]) -> Result<Self> {
        bulk::check(bytes)?;
        let parsed = JsonValue::parse(bytes, true).or_else(|error| {
            if is_cut_off(&error) || error.error_type == JsonErrorType::RecursionLimitExceeded {
                return Err(explain(&error, bytes));
            }
            let mended = mend(&encoding_rs::UTF_8.decode(bytes).0);
            let again = JsonValue::parse(&mended, true);
            again.map(JsonValue::into_static).map_err(|error| explain(&error, &mended))
        });
        parsed.map(Self)
    }

    /// The value with which the bytes start, whatever follows it.
    pub fn at_start(bytes: &'a [u8]) -> Option<Self> {
        jiter::Jiter::new(bytes).next_value().ok().map(Self)
    }

    pub fn root(&self) -> Json<'_> {
        Json(&self.0)
    }
}

impl<'a> From<JsonValue<'a>> for Document<'a> {
    fn from(value: JsonValue<'a>) -> Self {
        Self(value)
    }
}

fn is_cut_off(error: &JsonError) -> bool {
    use JsonErrorType::*;
    matches!(
        error.error_type,
        EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue
    )
}

fn explain(error: &JsonError, bytes: &[u8]) -> anyhow::Error {
    let place = error.get_position(bytes);
    match error.error_type {
        _ if is_cut_off(error) => anyhow!("the JSON is cut off at {place}"),
        JsonErrorType::RecursionLimitExceeded => {
            anyhow!("the JSON is nested past the limit of 200 at {place}")
        }
        _ => anyhow!("not valid JSON: {} at {place}", error.error_type),
    }
}

/// Rewrites what Python's `json` writes and the parser refuses: half of a surrogate pair, and a
/// whole number too long for 64 bits.
fn mend(text: &str) -> Vec<u8> {
    let bytes = text.as_bytes();
    let escape_at = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let is_low = |at| matches!(escape_at(at), Some(0xdc00..=0xdfff));
    let (mut out, mut at, mut in_string) = (Vec::with_capacity(bytes.len()), 0, false);
    while let Some(&byte) = bytes.get(at) {
        let (length, instead, after): (usize, &[u8], &[u8]) = match byte {
            b'\\' if in_string => match escape_at(at) {
                Some(0xd800..=0xdbff) if is_low(at + 6) => (12, b"", b""),
                Some(0xd800..=0xdfff) => (6, b"\\ufffd", b""),
                _ => (2.min(bytes.len() - at), b"", b""),
            },
            b'0'..=b'9' if !in_string => {
                let is_part = |b: &&u8| b.is_ascii_digit() || b".eE+-".contains(b);
                let number = &bytes[at..at + bytes[at..].iter().take_while(is_part).count()];
                let too_long = number.len() > 18 && number.iter().all(u8::is_ascii_digit);
                (number.len(), b"", if too_long { b".0" } else { b"" })
            }
            _ => {
                in_string ^= byte == b'"';
                (1, b"", b"")
            }
        };
        out.extend(if instead.is_empty() { &bytes[at..at + length] } else { instead });
        out.extend(after);
        at += length;
    }
    out
}

/// A place in a document. Looking into what is not there gives null, never an error.
#[derive(Debug, Clone, Copy)]
pub struct Json<'a>(&'a JsonValue<'a>);

static NULL: JsonValue<'static> = JsonValue::Null;

impl<'a> Json<'a> {
    pub const NULL: Self = Self(&NULL);

    /// The list or object that a string holds as JSON text, or else the value itself.
    pub fn unpacked(self) -> Document<'a> {
        let packed = self.str().filter(|text| text.trim_start().starts_with(['[', '{']));
        packed
            .and_then(|text| Document::parse(text.as_bytes()).ok())
            .unwrap_or_else(|| Document(self.0.clone()))
    }

    pub fn get(self, key: &str) -> Self {
        self.fields().find(|(name, _)| *name == key).map_or(Self::NULL, |(_, value)| value)
    }

    /// The value down a path of keys.
    pub fn at(self, path: &[&str]) -> Self {
        path.iter().fold(self, |value, key| value.get(key))
    }

    /// The first of these keys' values that is not null.
    pub fn any(self, keys: &[&str]) -> Self {
        keys.iter()
            .fold(Self::NULL, |found, key| if found.is_null() { self.get(key) } else { found })
    }

    #[must_use]
    pub fn or(self, other: Self) -> Self {
        if self.is_null() { other } else { self }
    }

    /// Whether the key is there, even with a null value.
    pub fn has(self, key: &str) -> bool {
        self.fields().any(|(name, _)| name == key)
    }

    pub fn is(self, text: &str) -> bool {
        self.str() == Some(text)
    }

    pub fn is_null(self) -> bool {
        matches!(self.0, JsonValue::Null)
    }

    pub fn is_array(self) -> bool {
        matches!(self.0, JsonValue::Array(_))
    }

    pub fn is_object(self) -> bool {
        matches!(self.0, JsonValue::Object(_))
    }

    pub fn fields(self) -> impl Iterator<Item = (&'a str, Json<'a>)> {
        let fields = if let JsonValue::Object(fields) = self.0 { fields.as_slice() } else { &[] };
        fields.iter().map(|(name, value)| (name.as_ref(), Json(value)))
    }

    pub fn items(self) -> impl DoubleEndedIterator<Item = Json<'a>> + ExactSizeIterator + Clone {
        self.list().iter().map(Json)
    }

    fn list(self) -> &'a [JsonValue<'a>] {
        if let JsonValue::Array(items) = self.0 { items } else { &[] }
    }

    pub fn first(self) -> Self {
        self.item(0)
    }

    pub fn item(self, index: usize) -> Self {
        self.list().get(index).map_or(Self::NULL, Json)
    }

    pub fn str(self) -> Option<&'a str> {
        if let JsonValue::Str(text) = self.0 { Some(text) } else { None }
    }

    /// A string that is not empty, a number or a flag, as text.
    pub fn scalar(self) -> Option<String> {
        match self.0 {
            JsonValue::Str(text) => (!text.is_empty()).then(|| text.to_string()),
            JsonValue::Int(number) => Some(number.to_string()),
            JsonValue::Float(number) => number.is_finite().then(|| number.to_string()),
            JsonValue::Bool(flag) => Some(flag.to_string()),
            _ => None,
        }
    }

    /// A finite number, also where it is written as a string.
    pub fn number(self) -> Option<f64> {
        let number = match self.0 {
            JsonValue::Int(number) => *number as f64,
            JsonValue::Float(number) => *number,
            JsonValue::Str(text) => text.trim().parse().ok()?,
            _ => return None,
        };
        number.is_finite().then_some(number)
    }

    pub fn count(self) -> Option<u64> {
        self.number().filter(|&number| number >= 0.0).map(|number| number as u64)
    }

    pub fn flag(self) -> Option<bool> {
        match self.0 {
            JsonValue::Bool(flag) => Some(*flag),
            JsonValue::Str(text) if text.eq_ignore_ascii_case("true") => Some(true),
            JsonValue::Str(text) if text.eq_ignore_ascii_case("false") => Some(false),
            _ => self
                .number()
                .filter(|number| [0.0, 1.0].contains(number))
                .map(|number| number == 1.0),
        }
    }

    pub fn is_true(self) -> bool {
        self.flag() == Some(true)
    }

    /// The text of a message's content: a string, or the text parts of a list.
    pub fn text(self) -> Cow<'a, str> {
        match self.0 {
            JsonValue::Null => "".into(),
            JsonValue::Str(text) => text.as_ref().into(),
            JsonValue::Array(_) => {
                let parts = self.items().filter_map(|part| part.get("text").or(part).str());
                match parts.collect::<Vec<_>>().as_slice() {
                    [only] => (*only).into(),
                    parts => parts.join("\n").into(),
                }
            }
            _ => {
                self.get("text").str().map_or_else(|| self.to_value().to_string().into(), Cow::from)
            }
        }
    }

    pub fn to_value(self) -> serde_json::Value {
        match self.0 {
            JsonValue::Null => serde_json::Value::Null,
            JsonValue::Bool(flag) => (*flag).into(),
            JsonValue::Int(number) => (*number).into(),
            JsonValue::Float(number) => (*number).into(),
            JsonValue::Str(text) => text.as_ref().into(),
            JsonValue::Array(_) => self.items().map(Self::to_value).collect(),
            JsonValue::Object(_) => {
                self.fields().map(|(name, value)| (name, value.to_value())).collect()
            }
        }
    }

    /// The value as compact JSON.
    pub fn to_bytes(self) -> Vec<u8> {
        self.0.to_json()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_python_writes() {
        let text = br#"{"a": NaN, "b": "x\ud83d \ud83d\ude00 \\ud800", "c": 123456789012345678901234, "d": "12"}"#;
        let document = Document::parse(text).unwrap();
        let root = document.root();
        assert_eq!(root.get("a").number(), None);
        assert_eq!(root.get("b").str(), Some("x\u{fffd} 😀 \\ud800"));
        assert!(root.get("c").number().unwrap() > 1e23);
        assert_eq!(root.get("d").count(), Some(12));
    }

    #[test]
    fn says_where_it_is_cut_off() {
        let error = Document::parse(b"{\n\"a\": [1,").err().unwrap();
        assert!(error.to_string().starts_with("the JSON is cut off at line 2"), "{error}");
    }

    #[test]
    fn mending_leaves_valid_json_as_it_means() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let pieces = ["\\", "\"", "u", "d800", "é", "😀", "1234567890123456789012", "\n"];
            let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..8)]).collect();
            let json = serde_json::json!([text, random.f64(), random.i32(..)]).to_string();
            assert_eq!(mend(&json), json.as_bytes());
            // Any cut of it is an error or a value, and never a panic.
            let _ = Document::parse(&json.as_bytes()[..random.usize(..json.len())]);
        }
    }
}
