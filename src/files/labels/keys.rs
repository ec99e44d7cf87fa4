//! The columns that say which unit a row is about.

use anyhow::{Result, bail, ensure};

use super::columns::{find, listed, named, plain_name};
use crate::sheet::{Row, Sheet, cells, same_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Run,
    Source,
    /// A unit of the raters' own, with no turns below it.
    Item,
    Task,
    /// The last resort, since an annotation tool numbers its rows under this name.
    Id,
    Config,
    Attempt,
    Turn,
    Action,
}

pub const ROLES: usize = 9;

impl Role {
    pub const ALL: [Self; ROLES] = {
        use Role::*;
        [Run, Source, Item, Task, Id, Config, Attempt, Turn, Action]
    };

    /// Those that name a run, the surest first.
    pub const NAMING: [Self; 5] = [Self::Run, Self::Source, Self::Item, Self::Task, Self::Id];

    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Run => &["run", "run_id", "trajectory", "trajectory_id"],
            Self::Source => &["source"],
            Self::Item => &["item", "item_id", "unit", "unit_id"],
            Self::Task => &["task", "instance_id", "task_id", "task_name", "instance"],
            Self::Id => &["id", "key"],
            Self::Config => &["config", "configuration"],
            Self::Attempt => &["attempt"],
            Self::Turn => {
                &["turn", "turn_id", "turn_index", "turn_number", "step", "step_id", "iteration"]
            }
            Self::Action => &["action", "action_id", "action_index", "action_number"],
        }
    }

    pub fn of_column(name: &str) -> Option<Self> {
        let is_named = |role: &Self| role.names().iter().any(|n| same_name(n, plain_name(name)));
        Self::ALL.into_iter().find(is_named)
    }

    /// The roles that tell apart the runs which this one names alike.
    pub fn qualifiers(self) -> &'static [Self] {
        match self {
            Self::Item => &[Self::Task, Self::Config, Self::Attempt],
            Self::Task => &[Self::Config, Self::Attempt],
            _ => &[],
        }
    }
}

#[derive(Debug, Default)]
pub struct Keys {
    columns: [Option<usize>; ROLES],
    /// The columns that together make an item, where the user named several.
    parts: Vec<usize>,
    items: Vec<String>,
}

impl Keys {
    pub fn detect(sheet: &Sheet) -> Result<Self> {
        let mut keys =
            Self { columns: Role::ALL.map(|r| find(sheet, r.names())), ..Self::default() };
        // Under these names people also keep the text of a turn or a call.
        for role in [Role::Turn, Role::Action] {
            keys.columns[role as usize].take_if(|column| !holds_numbers(sheet, *column));
        }
        let has_better = [Role::Run, Role::Source, Role::Task].iter().any(|&role| keys.has(role));
        if has_better && (keys.has(Role::Turn) || keys.has(Role::Action)) {
            keys.columns[Role::Item as usize] = None;
        }
        keys.checked(sheet)
    }

    /// The columns that the user named, each as `COLUMN` or `ROLE=COLUMN`.
    pub fn named(sheet: &Sheet, names: &[String]) -> Result<Self> {
        let mut keys = Self::default();
        for (index, text) in names.iter().enumerate() {
            let (role, name) = text.split_once('=').unwrap_or((text, text));
            let column = named(sheet, name)?;
            let counts_units = index > 0 && index + 1 == names.len() && !keys.has(Role::Turn);
            match Role::of_column(role) {
                Some(Role::Item) => keys.parts.push(column),
                Some(role) => keys.columns[role as usize] = Some(column),
                None if role != name => {
                    let roles = Role::ALL.map(Role::name).join(", ");
                    bail!("`{role}` is not a kind of key: those are {roles}");
                }
                None if counts_units && holds_numbers(sheet, column) => {
                    keys.columns[Role::Turn as usize] = Some(column);
                }
                None => keys.parts.push(column),
            }
        }
        if !keys.parts.is_empty() {
            // Every column that was named counts, also one that would name a run by itself.
            let alone = [Role::Run, Role::Source, Role::Id];
            keys.parts.extend(alone.iter().filter_map(|&role| keys.columns[role as usize].take()));
            keys.columns[Role::Item as usize] = Some(keys.parts[0]);
        }
        if keys.parts.len() > 1 {
            let item =
                |row| keys.parts.iter().map(|&c| key_cell(row, c)).collect::<Vec<_>>().join("/");
            keys.items = sheet.rows().map(item).collect();
        }
        keys.checked(sheet)
    }

    fn checked(mut self, sheet: &Sheet) -> Result<Self> {
        for role in Role::NAMING.into_iter().chain([Role::Config, Role::Attempt]) {
            self.columns[role as usize]
                .take_if(|c| sheet.rows().all(|row| row.cell(*c).is_empty()));
        }
        // Beside a task, runs 1, 2 and 3 are attempts at it.
        if self.has(Role::Task) && !self.has(Role::Attempt) {
            let is_small = |cell: &str| cell.len() < 4 && cells::whole(cell).is_some();
            self.columns[Role::Attempt as usize] = self.columns[Role::Run as usize]
                .take_if(|column| sheet.rows().all(|row| is_small(key_cell(row, *column))));
        }
        let names = listed(sheet, 0..sheet.names().count());
        ensure!(
            Role::NAMING.iter().any(|&role| self.has(role)),
            "none of {names} is a filled run, source, task or item column to join on; \
             rename one, or give `agree` the option --key"
        );
        ensure!(sheet.rows().len() < u32::MAX as usize, "it has too many rows");
        Ok(self)
    }

    pub fn has(&self, role: Role) -> bool {
        self.columns[role as usize].is_some()
    }

    /// The surest of its columns that name a run.
    pub fn naming(&self) -> Role {
        Role::NAMING.into_iter().find(|&role| self.has(role)).unwrap_or(Role::Run)
    }

    pub fn uses(&self, column: usize) -> bool {
        self.columns.contains(&Some(column)) || self.parts.contains(&column)
    }

    /// Empty where the file has no such column.
    pub fn value<'a>(&'a self, row: Row<'a>, role: Role) -> &'a str {
        match self.items.get(row.index()) {
            Some(item) if role == Role::Item => item,
            _ => self.columns[role as usize].map_or("", |column| key_cell(row, column)),
        }
    }
}

/// The cell, without the `.0` that pandas puts on whole numbers.
fn key_cell(row: Row<'_>, column: usize) -> &str {
    let cell = row.cell(column);
    let digits = cell.strip_suffix(".0").or_else(|| cell.strip_suffix(",0"));
    digits.filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(cell)
}

/// Whether a column is not mostly text. An empty one may be a key that this scheme does not use.
fn holds_numbers(sheet: &Sheet, column: usize) -> bool {
    let filled = sheet.rows().map(|row| row.cell(column)).filter(|cell| !cells::is_missing(cell));
    let balance = filled.take(200).map(|cell| if cells::number(cell).is_some() { 1 } else { -1 });
    balance.sum::<i32>() >= 0
}
