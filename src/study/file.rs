//! The study file, as it is typed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::{Table, Value};

use super::prices::Prices;
use super::{Condition, Family, Levels, Listed, Study};

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct StudyFile {
    title: Option<String>,
    factors: Option<String>,
    rows: Option<Value>,
    columns: Option<Value>,
    defaults: Table,
    #[serde(alias = "configs")]
    config: Vec<ConfigEntry>,
    order: Table,
    names: BTreeMap<String, BTreeMap<String, String>>,
    #[serde(alias = "families")]
    family: Vec<FamilyEntry>,
    prices: Prices,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigEntry {
    name: Option<String>,
    #[serde(alias = "path")]
    paths: Value,
    #[serde(default)]
    factors: Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FamilyEntry {
    name: Option<String>,
    baseline: Value,
    #[serde(default, rename = "where")]
    within: Table,
}

pub fn read(path: &Path) -> Result<Study> {
    let file: StudyFile = toml::from_str(&std::fs::read_to_string(path)?)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let listed = numbered("config", file.config, |entry| entry.checked(folder))?;
    ensure_distinct(&listed)?;
    let names_of = |value: Option<Value>| value.as_ref().map_or(Ok(Vec::new()), list);
    Ok(Study {
        title: file.title,
        prices: file.prices,
        levels: Levels::new(each(&file.order, list).context("[order]")?, file.names),
        families: numbered("family", file.family, FamilyEntry::checked)?,
        rows: names_of(file.rows).context("rows")?,
        columns: names_of(file.columns).context("columns")?,
        declared: Vec::new(),
        pattern: file.factors.map(|text| text.parse()).transpose().context("factors")?,
        defaults: each(&file.defaults, word).context("[defaults]")?,
        listed,
    })
}

impl ConfigEntry {
    fn checked(self, folder: &Path) -> Result<Listed> {
        let find = |path: &String| {
            let place = folder.join(path);
            place.canonicalize().with_context(|| {
                format!("{} (paths start from the study file's folder)", place.display())
            })
        };
        let paths: Vec<PathBuf> = list(&self.paths)?.iter().map(find).collect::<Result<_>>()?;
        ensure!(!paths.is_empty(), "paths is empty");
        Ok(Listed { name: self.name, paths, factors: each(&self.factors, word)? })
    }
}

impl FamilyEntry {
    fn checked(self) -> Result<Family> {
        let baseline = match &self.baseline {
            Value::Table(table) => match &each(table, word)?[..] {
                [(factor, level)] => format!("{factor}={level}"),
                _ => bail!("a baseline is one factor's level; narrow the family with `where`"),
            },
            other => word(other)?,
        };
        let within = each(&self.within, list)?.into_iter();
        let within = within.map(|(factor, levels)| Condition::any_of(factor, levels)).collect();
        Ok(Family { name: self.name, baseline, within })
    }
}

fn ensure_distinct(listed: &[Listed]) -> Result<()> {
    for (index, entry) in listed.iter().enumerate() {
        for earlier in &listed[..index] {
            if let Some(name) = entry.name.as_ref().filter(|_| entry.name == earlier.name) {
                bail!("two configurations are named {name:?}; to join them, list both `paths`");
            }
            if let Some(path) = entry.paths.iter().find(|path| earlier.paths.contains(path)) {
                bail!("{} is in two configurations", path.display());
            }
        }
    }
    Ok(())
}

fn numbered<T, U>(key: &str, entries: Vec<T>, check: impl Fn(T) -> Result<U>) -> Result<Vec<U>> {
    let check = |(entry, n)| check(entry).with_context(|| format!("[[{key}]] number {n}"));
    entries.into_iter().zip(1..).map(check).collect()
}

fn each<T>(table: &Table, read: fn(&Value) -> Result<T>) -> Result<Vec<(String, T)>> {
    table.iter().map(|(key, value)| Ok((key.clone(), read(value).context(key.clone())?))).collect()
}

/// Levels are typed with or without quotes: `budget = 32768`, `planning = true`.
fn word(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Array(_) | Value::Table(_) => bail!("expected one value, found {value}"),
        other => Ok(other.to_string()),
    }
}

/// A lone value stands for a list of one.
fn list(value: &Value) -> Result<Vec<String>> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().map(word).collect()
}
