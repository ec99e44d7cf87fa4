//! A table of results, before it takes any format.

mod cell;

pub use cell::{Cell, Style};

/// All of a table but its rows, so that long ones can be written as they are made.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    pub title: String,
    /// What the table rests on. Formats for people print these; machine formats do not.
    pub notes: Vec<String>,
    pub columns: Vec<Column>,
}

#[derive(Debug, Clone)]
pub struct Column {
    /// The name in machine formats.
    pub key: String,
    /// The heading in formats for people.
    pub title: String,
    pub style: Style,
}

impl Column {
    /// A column whose heading is its key.
    pub fn new(key: impl Into<String>, style: Style) -> Self {
        let key = key.into();
        Self { title: key.clone(), key, style }
    }

    #[must_use]
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }
}

pub type Row<'a> = Vec<Cell<'a>>;

#[derive(Debug, Clone, Default)]
pub struct Table {
    pub layout: Layout,
    pub rows: Vec<Row<'static>>,
}

impl Layout {
    pub fn new(title: impl Into<String>, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { title: title.into(), notes: Vec::new(), columns: columns.into_iter().collect() }
    }
}

impl Table {
    pub fn new(title: impl Into<String>, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { layout: Layout::new(title, columns), rows: Vec::new() }
    }
}

/// A [`Row`] of anything that converts to a [`Cell`]. `None` is a missing value.
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::table::Cell::from($value)),*] };
}
