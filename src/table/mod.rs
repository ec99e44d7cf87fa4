//! A table of results, before it takes any format.

mod cell;

pub use cell::{Cell, Style};

/// How the note that explains bold type begins.
pub const BOLD_NOTE: &str = "Bold:";

/// All of a table but its rows, so that long ones can be written as they are made.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    pub title: String,
    /// What the table rests on. Formats for people print these; machine formats do not.
    pub notes: Vec<String>,
    pub columns: Vec<Column>,
    /// The rows that start a block, which formats for people set apart.
    pub breaks: Vec<usize>,
}

#[derive(Debug, Clone)]
pub struct Column {
    /// The name in machine formats.
    pub key: String,
    /// The heading in formats for people.
    pub title: String,
    /// The heading above it and its neighbours that share it, or nothing.
    pub group: String,
    pub style: Style,
}

impl Column {
    /// A column whose heading is its key.
    pub fn new(key: impl Into<String>, style: Style) -> Self {
        let key = key.into();
        Self { title: key.clone(), key, group: String::new(), style }
    }

    #[must_use]
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    #[must_use]
    pub fn under(self, group: impl Into<String>) -> Self {
        Self { group: group.into(), ..self }
    }
}

pub type Row<'a> = Vec<Cell<'a>>;

#[derive(Debug, Clone, Default)]
pub struct Table {
    pub layout: Layout,
    pub rows: Vec<Row<'static>>,
}

/// The same results twice over.
#[derive(Debug, Clone)]
pub struct TableSet {
    /// For programs: tidy, at full precision, and with the same columns whatever is missing.
    pub data: Table,
    /// For people: laid out as in a paper, one for each benchmark or family.
    pub shown: Vec<Table>,
}

impl Layout {
    pub fn new(title: impl Into<String>, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { title: title.into(), columns: columns.into_iter().collect(), ..Self::default() }
    }

    /// The upper row of headings, each with the columns that it spans. Empty if there is none.
    pub fn spans(&self) -> Vec<(&str, usize)> {
        if self.columns.iter().all(|column| column.group.is_empty()) {
            return Vec::new();
        }
        let spans = self.columns.chunk_by(|a, b| a.group == b.group);
        spans.map(|columns| (columns[0].group.as_str(), columns.len())).collect()
    }
}

impl Table {
    pub fn new(title: impl Into<String>, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { layout: Layout::new(title, columns), rows: Vec::new() }
    }

    /// Sets the rows that follow apart from any before them.
    pub fn start_block(&mut self) {
        self.layout.breaks.extend(Some(self.rows.len()).filter(|&row| row > 0));
    }
}

/// A [`Row`] of anything that converts to a [`Cell`]. `None` is a missing value.
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::table::Cell::from($value)),*] };
}
