//! What a user says of label files, where it cannot be told from them.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::analysis::Dataset;
use crate::label::Taxonomy;

#[derive(Debug, Clone, Default)]
pub struct Choices {
    pub key: Vec<Choice>,
    pub rater: Vec<Choice>,
    pub label: Vec<Choice>,
    /// The name of a file's one rater.
    pub name: Vec<Choice>,
    /// The files whose turns or actions count from 0.
    pub from_zero: Vec<PathBuf>,
    /// The raters, or files, that are judges. By default, those of a `labeller` column.
    pub judges: Vec<String>,
    /// The taxonomies that the labels belong to. By default they are told from the labels.
    pub taxonomies: Vec<Arc<Taxonomy>>,
    /// Whether a sample's folder brings the labeller's labels, beside the annotators'.
    pub with_key: bool,
}

/// `[FILE:]VALUE,...`
#[derive(Debug, Clone)]
pub struct Choice {
    /// `None` for every file that it fits.
    pub(super) file: Option<PathBuf>,
    pub(super) values: Vec<String>,
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (file, values) = text.rsplit_once(':').map_or((None, text), |(f, v)| (Some(f), v));
        let values: Vec<_> = values.split(',').map(|value| value.trim().to_owned()).collect();
        if values.iter().any(String::is_empty) {
            return Err("a name is missing".to_owned());
        }
        Ok(Self { file: file.map(PathBuf::from), values })
    }
}

impl Choice {
    /// The columns that it names, without the `ROLE=` of a key.
    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        self.values.iter().filter_map(|value| value.rsplit('=').next())
    }
}

impl Choices {
    /// For files that label a study: its taxonomies.
    pub fn of_study(dataset: &Dataset) -> Self {
        let used = dataset.configs.iter().map(|config| &config.taxonomy);
        let mut taxonomies: Vec<_> = used.chain([&dataset.stage_taxonomy]).cloned().collect();
        taxonomies.dedup_by(|a, b| Arc::ptr_eq(a, b));
        Self { taxonomies, ..Self::default() }
    }

    /// The choices that name columns.
    pub(super) fn of_columns(&self) -> impl Iterator<Item = &Choice> {
        [&self.key, &self.rater, &self.label].into_iter().flatten()
    }

    /// Fails if a choice is for a file that is not among `paths`.
    pub(super) fn check(&self, paths: &[PathBuf]) -> Result<()> {
        let choices = self.of_columns().chain(&self.name);
        for file in choices.filter_map(|choice| choice.file.as_ref()).chain(&self.from_zero) {
            let given = paths.iter().any(|path| is_named(path, file));
            ensure!(given, "an option names {}, which is not among the files", file.display());
        }
        Ok(())
    }
}

/// Whether `name` is the path, or its end.
pub(super) fn is_named(path: &Path, name: &Path) -> bool {
    path.ends_with(name.strip_prefix(".").unwrap_or(name))
}

/// The choice made for this file, else the first for any file that `fits` this one.
pub(super) fn chosen<'c>(
    choices: &'c [Choice],
    path: &Path,
    fits: impl Fn(&str) -> bool,
) -> Option<&'c [String]> {
    let own = |c: &&Choice| c.file.as_ref().is_some_and(|file| is_named(path, file));
    let general = |c: &&Choice| c.file.is_none() && c.columns().all(&fits);
    let found = choices.iter().find(own).or_else(|| choices.iter().find(general));
    found.map(|choice| &choice.values[..])
}
