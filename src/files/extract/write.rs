//! Writing an extract.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::manifest::{Design, Manifest, StoredConfig, VERSION};
use super::read::shard_folders;
use super::state::State;
use super::{ACTIONS, MANIFEST, RUNS, Shard, TURNS};
use crate::analysis::{Config, Dataset, Record, run_rows};
use crate::files::{atomic, parquet};
use crate::label::{Taxonomy, UnitKind};
use crate::row;
use crate::run::{Run, RunInfo};
use crate::table::{Cell, Column, Layout, Row, Style};
use crate::text::mask;

/// A run's row holds its whole record, and so is large.
const RUNS_AT_ONCE: usize = 4096;

/// An extract that is being written. Until [`Writing::finish`], its folder is not read as one.
pub struct Writing {
    folder: PathBuf,
    shard: Option<Shard>,
    with_text: bool,
}

/// One run's rows of `turns.parquet` and `actions.parquet`.
pub struct UnitRows<'a> {
    turns: Vec<Row<'a>>,
    actions: Vec<Row<'a>>,
}

impl Writing {
    /// Refuses a folder that holds another kind of extract, whose files would mix with these.
    pub fn check(output: &Path, shard: Option<Shard>) -> Result<()> {
        let mixes = if shard.is_some() {
            output.join(MANIFEST).exists()
        } else {
            !shard_folders(output).is_empty()
        };
        ensure!(
            !mixes,
            "{} cannot hold both shards and a whole extract: name another folder",
            output.display()
        );
        Ok(())
    }

    pub fn start(output: &Path, shard: Option<Shard>, with_text: bool) -> Result<Self> {
        let folder = shard.map_or_else(|| output.into(), |shard| output.join(shard.folder_name()));
        let manifest = folder.join(MANIFEST);
        if manifest.exists() {
            std::fs::remove_file(&manifest)
                .with_context(|| format!("cannot write {}", manifest.display()))?;
        }
        Ok(Self { folder, shard, with_text })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn layout(&self, own: &[(&str, Style)], texts: &[&str]) -> Layout {
        let keys = [("run", Style::Text), ("turn", Style::Count)];
        let texts = texts.iter().filter(|_| self.with_text).map(|&key| (key, Style::Text));
        let columns =
            keys.into_iter().chain(own.iter().copied()).chain(run_rows::LABEL_COLUMNS).chain(texts);
        Layout::new("", columns.map(|(key, style)| Column::new(key, style)))
    }

    pub fn rows<'a>(&self, run: &Run, record: &'a Record, taxonomy: &'a Taxonomy) -> UnitRows<'a> {
        let id = record.info.id.as_str();
        let complete = |mut row: Row<'a>, kind, index: usize, texts: &[Option<&str>]| {
            let unit = record.units.get(index).filter(|_| taxonomy.unit == kind);
            row.extend(run_rows::label_cells(unit.and_then(|unit| unit.label.as_ref()), taxonomy));
            row.extend(
                texts
                    .iter()
                    .filter(|_| self.with_text)
                    .map(|text| text.map(|text| mask(text).into_owned()).into()),
            );
            row
        };
        let turns = run.turns.iter().enumerate().map(|(index, turn)| {
            let usage = turn.usage;
            let row = row![
                id,
                index + 1,
                turn.actions.len(),
                usage.input,
                usage.cached,
                usage.output,
                usage.cost
            ];
            complete(
                row,
                UnitKind::Turn,
                index,
                &[Some(&turn.thought), Some(&turn.reasoning), Some(&turn.feedback)],
            )
        });
        let actions = run.actions().enumerate().map(|(index, (turn, action))| {
            let call = self.with_text.then(|| action.arguments.to_string());
            let row = row![id, turn + 1, index + 1, mask(&action.tool).into_owned(), action.failed];
            complete(row, UnitKind::Action, index, &[call.as_deref(), action.result.as_deref()])
        });
        UnitRows { turns: turns.collect(), actions: actions.collect() }
    }

    /// Writes each batch of runs as it comes, so that their text is never all in memory.
    pub fn units<'a>(
        &self,
        batches: impl Iterator<Item = Result<Vec<UnitRows<'a>>>>,
    ) -> Result<()> {
        let count = |key| (key, Style::Count);
        let usage = [
            count("tool_calls"),
            count("input_tokens"),
            count("cached_tokens"),
            count("output_tokens"),
            ("cost", Style::Dollars),
        ];
        let turns = self.layout(&usage, &["thought", "reasoning", "feedback"]);
        let actions = self.layout(
            &[count("action"), ("tool", Style::Text), ("failed", Style::Bool)],
            &["call", "result"],
        );
        atomic::write(&self.folder.join(TURNS), |turns_out| {
            atomic::write(&self.folder.join(ACTIONS), |actions_out| {
                let mut turns = parquet::Writer::new(&turns, turns_out)?;
                let mut actions = parquet::Writer::new(&actions, actions_out)?;
                for batch in batches {
                    let (of_turns, of_actions): (Vec<_>, Vec<_>) =
                        batch?.into_iter().map(|rows| (rows.turns, rows.actions)).unzip();
                    let written = rayon::join(
                        || turns.add(&mut of_turns.into_iter().flatten()),
                        || actions.add(&mut of_actions.into_iter().flatten()),
                    );
                    written.0.and(written.1)?;
                }
                turns.finish().and(actions.finish())
            })
        })
    }

    /// `must_match` names what every shard of the study has to share with this one.
    pub fn finish(
        self,
        dataset: &Dataset,
        design: Design,
        must_match: Vec<(String, String)>,
    ) -> Result<()> {
        let members = dataset
            .configs
            .iter()
            .flat_map(|config| config.members().map(move |member| (config, member)));
        let names: BTreeSet<&str> = dataset
            .configs
            .iter()
            .flat_map(|c| &c.factors)
            .map(|(name, _)| name.as_str())
            .collect();
        let mut layout = run_rows::layout();
        let text = |key: String| Column::new(key, Style::Text);
        layout.columns.extend(names.iter().map(|name| text(format!("factor_{name}"))));
        layout.columns.extend(["taxonomy", "stage", "state"].map(|key| text(key.into())));
        let members: Vec<_> = members.collect();
        atomic::write(&self.folder.join(RUNS), |out| {
            let mut file = parquet::Writer::new(&layout, out)?;
            for batch in members.chunks(RUNS_AT_ONCE) {
                let rows = batch.par_iter().map(|&(config, (info, record))| {
                    run_row(config, info, record, &names, &dataset.stage_taxonomy)
                });
                file.add(&mut rows.collect::<Result<Vec<_>>>()?.into_iter())?;
            }
            file.finish()
        })?;

        let mut taxonomies = Vec::new();
        let configs = dataset.configs.iter().map(|config| {
            let taxonomy =
                taxonomies.iter().position(|seen| *seen == config.taxonomy).unwrap_or_else(|| {
                    taxonomies.push(config.taxonomy.clone());
                    taxonomies.len() - 1
                });
            StoredConfig { name: config.name.clone(), factors: config.factors.clone(), taxonomy }
        });
        let manifest = Manifest {
            trajlab_extract: VERSION,
            shard: self.shard,
            must_match,
            design,
            runs: members.len(),
            configs: configs.collect(),
            taxonomies,
            stage_taxonomy: dataset.stage_taxonomy.clone(),
            provenance: dataset.provenance.clone(),
            ledger: dataset.ledger.clone(),
        };
        atomic::write_bytes(
            &self.folder.join(MANIFEST),
            serde_json::to_string_pretty(&manifest)? + "\n",
        )
    }
}

fn run_row<'a>(
    config: &'a Config,
    info: &'a RunInfo,
    record: Option<&'a Record>,
    factors: &BTreeSet<&str>,
    stages: &'a Taxonomy,
) -> Result<Row<'a>> {
    let state = serde_json::to_string(&State::of(info, record, stages));
    let stage = record.and_then(|record| record.stage.as_ref()?.as_ref().ok());
    let mut row = run_rows::row(config, info, record);
    row.extend(factors.iter().map(|name| Cell::from(config.factor(name))));
    row.extend(row![
        config.taxonomy.name.as_str(),
        stage.map(|label| stages.category(label.category).symbol.as_str()),
        state.context("a log's path is not UTF-8")?
    ]);
    Ok(row)
}
