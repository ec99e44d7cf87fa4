//! JSON and JSON Lines.
//!
//! Rows are objects: in an array, one to a line, in the one array of a wrapping object, or keyed
//! by their ids. The fields of an object within a row become columns such as `meta.task`; what
//! lies deeper, and any array, stays JSON text.

use anyhow::{Result, anyhow, ensure};
use jiter::{Jiter, JiterError, Peek};
use rustc_hash::FxHashMap;

use super::Sheet;
use super::delimited::Lines;
use super::header::Wanted;

/// The column for what an id maps to, where that is not an object.
const VALUE: &str = "value";

/// Whether the text is JSON, and not a table under a title such as `[draft]`.
pub fn begins(text: &str) -> bool {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), _) | (Some('['), Some('{' | '[' | ']' | '"'))
    )
}

pub fn read(text: &str, wanted: &Wanted) -> Result<Sheet> {
    let mut reader = Reader {
        text,
        json: Jiter::new(text.as_bytes()).with_allow_inf_nan(),
        wanted,
        sheet: Sheet::counting("line"),
        columns: FxHashMap::default(),
        lines: Lines::default(),
        name: String::new(),
    };
    reader.document().map_err(|error| match error.downcast::<JiterError>() {
        Ok(error) => anyhow!("invalid JSON: {}", error.description(&reader.json)),
        Err(error) => error,
    })?;
    let mut sheet = reader.sheet;
    // Where rows share a line, the line tells a person nothing.
    if sheet.numbers.windows(2).any(|pair| pair[0] == pair[1]) {
        sheet.counted = "record";
        sheet.numbers.iter_mut().zip(1..).for_each(|(number, record)| *number = record);
    }
    Ok(sheet)
}

struct Reader<'a> {
    text: &'a str,
    json: Jiter<'a>,
    wanted: &'a Wanted<'a>,
    sheet: Sheet,
    /// Each name met so far, with its column if it is kept.
    columns: FxHashMap<String, Option<usize>>,
    lines: Lines,
    /// The name of the field being read.
    name: String,
}

/// How an object at the top of the file holds the table.
enum Shape {
    Row,
    Wrapper(String),
    Keyed,
}

impl Reader<'_> {
    fn document(&mut self) -> Result<()> {
        if self.json.peek()? == Peek::Object {
            match self.shape()? {
                Shape::Row => {}
                Shape::Wrapper(name) => return self.wrapped(&name),
                Shape::Keyed => return self.keyed(),
            }
        }
        while self.json.finish().is_err() {
            match self.json.peek()? {
                Peek::Array => self.array()?,
                other => self.row(other)?,
            }
        }
        Ok(())
    }

    fn shape(&self) -> Result<Shape> {
        let mut json = self.json.clone();
        let (mut known, mut lists) = (false, Vec::new());
        let (mut is_by_column, mut is_named) = (true, false);
        let mut key = json.known_object()?.map(str::to_owned);
        while let Some(name) = key {
            let kind = json.peek()?;
            let rest = self.text[json.current_index()..].trim_start_matches('[').trim_start();
            known |= self.wanted.knows(&name) && kind != Peek::Array;
            let inner = rest.trim_start_matches('{').trim_start().trim_start_matches('"');
            is_by_column &= match kind {
                Peek::Object => inner.starts_with(|c: char| c.is_ascii_digit()),
                _ => kind == Peek::Array && matches!(&*name, "columns" | "index" | "data"),
            };
            is_named |= name == "columns";
            if kind == Peek::Array && rest.starts_with('{') {
                lists.push(name);
            }
            json.known_skip(kind)?;
            key = json.next_key()?.map(str::to_owned);
        }
        ensure!(
            !(is_by_column && (known || is_named) && lists.is_empty()),
            "it is laid out by column; from pandas, write it with to_json(orient=\"records\")"
        );
        Ok(match lists.pop() {
            _ if known || json.finish().is_err() => Shape::Row,
            Some(name) if lists.is_empty() => Shape::Wrapper(name),
            _ => Shape::Keyed,
        })
    }

    fn wrapped(&mut self, list: &str) -> Result<()> {
        let mut found = self.json.known_object()?.map(|key| key == list);
        while found == Some(false) {
            self.json.next_skip()?;
            found = self.json.next_key()?.map(|key| key == list);
        }
        self.json.peek()?;
        self.array()
    }

    /// The ids go in the column of the caller's first word, unless a row has that field itself.
    fn keyed(&mut self) -> Result<()> {
        let ids = self.column(self.wanted.words.first().unwrap_or(&"id"))?;
        let mut key = self.json.known_object()?.map(str::to_owned);
        while let Some(id) = key {
            let kind = self.json.peek()?;
            if kind == Peek::Object {
                self.row(kind)?;
            } else {
                self.start_row();
                self.name = VALUE.to_owned();
                self.value(kind)?;
            }
            if let Some(ids) = ids {
                self.sheet.set(ids, &id);
            }
            key = self.json.next_key()?.map(str::to_owned);
        }
        Ok(())
    }

    fn array(&mut self) -> Result<()> {
        let mut next = self.json.known_array()?;
        while let Some(kind) = next {
            self.row(kind)?;
            next = self.json.array_step()?;
        }
        Ok(())
    }

    fn start_row(&mut self) -> usize {
        let line = self.lines.at(self.text, self.json.current_index());
        self.sheet.add_row(line);
        line
    }

    fn row(&mut self, kind: Peek) -> Result<()> {
        let line = self.start_row();
        ensure!(kind == Peek::Object, "line {line}: a row must be a JSON object");
        self.name.clear();
        self.fields()
    }

    /// Reads an object's fields, each under its name after the present one.
    fn fields(&mut self) -> Result<()> {
        let prefix = self.name.len();
        let mut key = self.json.known_object()?;
        while let Some(name) = key {
            self.name.truncate(prefix);
            self.name.push_str(name);
            match self.json.peek()? {
                Peek::Object if prefix == 0 => {
                    self.name.push('.');
                    self.fields()?;
                }
                kind => self.value(kind)?,
            }
            key = self.json.next_key()?;
        }
        Ok(())
    }

    fn value(&mut self, kind: Peek) -> Result<()> {
        let column = match self.columns.get(&self.name) {
            Some(column) => *column,
            None => self.column(&self.name.clone())?,
        };
        match (column, kind) {
            (None, _) | (_, Peek::Null | Peek::NaN) => self.json.known_skip(kind)?,
            (Some(column), Peek::String) => self.sheet.set(column, self.json.known_str()?),
            (Some(column), _) => {
                let start = self.json.current_index();
                self.json.known_skip(kind)?;
                self.sheet.set(column, &self.text[start..self.json.current_index()]);
            }
        }
        Ok(())
    }

    /// The column for a name not met before. Rows may spell one name in several ways.
    fn column(&mut self, name: &str) -> Result<Option<usize>> {
        let spelled_alike = |other: &str| other.trim().eq_ignore_ascii_case(name.trim());
        let found = self.sheet.names().position(spelled_alike);
        let column = match found {
            None if (self.wanted.keep)(name) => Some(self.sheet.add_column(name.trim())?),
            found => found,
        };
        self.columns.insert(name.to_owned(), column);
        Ok(column)
    }
}
