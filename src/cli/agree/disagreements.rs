//! Writing the units on which raters differ, with their text.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::cli::sample::write_form;
use crate::cli::say;
use crate::files::labels::{Dispute, Joined, Role};
use crate::files::sample::{Excerpt, excerpts};
use crate::pipeline::{self, Loaded, Request};
use crate::sheet::Sheet;
use crate::text::count;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct DisagreementArgs {
    /// Write the units on which raters differ, with their text, as a sheet to adjudicate (XLSX,
    /// CSV or another table format, by the extension)
    #[arg(long, value_name = "FILE")]
    disagreements: Option<PathBuf>,

    /// Where to find text that the files lack [default: the logs in their source column]
    #[arg(long, value_name = "PATH", requires = "disagreements")]
    logs: Vec<PathBuf>,

    /// Issue texts and gold patches, for that text
    #[arg(long, value_name = "FILE", requires = "disagreements")]
    tasks: Vec<PathBuf>,
}

impl DisagreementArgs {
    /// Fails if the sheet would replace one in which somebody has ruled.
    pub fn check(&self) -> Result<()> {
        let Some(path) = &self.disagreements else { return Ok(()) };
        let is_filled = Sheet::read_only(path, &["ruling", "label", "note"]).is_ok_and(|sheet| {
            sheet.rows().any(|row| (0..sheet.names().count()).any(|c| !row.cell(c).is_empty()))
        });
        ensure!(!is_filled, "{} has labels or notes in it: write to another file", path.display());
        Ok(())
    }

    pub fn write(&self, joined: &Joined) -> Result<()> {
        let Some(path) = &self.disagreements else { return Ok(()) };
        let mut disputes = joined.disputes();
        let mut bare: Vec<_> = disputes.iter_mut().filter(|dispute| !dispute.has_text()).collect();
        let paths = if self.logs.is_empty() { sources(&bare, joined) } else { self.logs.clone() };
        if !bare.is_empty() && !paths.is_empty() {
            match pipeline::load(Request { paths, tasks: self.tasks.clone(), ..Request::default() })
            {
                Ok(loaded) => add_text(&mut bare, joined, &loaded),
                Err(error) if self.logs.is_empty() => say(format!("warning: {error:#}")),
                Err(error) => return Err(error),
            }
        }
        write_form(path, &joined.form(&disputes))?;
        say(format!("Wrote {} to {}.", count(disputes.len(), "disagreement"), path.display()));
        let bare = disputes.iter().filter(|dispute| !dispute.has_text()).count();
        if bare > 0 {
            say(format!("No text was found for {}: give --logs PATH.", count(bare, "unit")));
        }
        Ok(())
    }
}

/// The logs that the files name, and that are there.
fn sources(disputes: &[&mut Dispute], joined: &Joined) -> Vec<PathBuf> {
    let named = disputes.iter().map(|dispute| joined.run(dispute.key.run, Role::Source));
    let log = |source: &str| {
        let whole_file = source.rsplit_once('#').map_or(source, |(file, _)| file);
        [source, whole_file]
            .into_iter()
            .map(Path::new)
            .find(|path| path.exists())
            .map(Path::to_owned)
    };
    let logs: BTreeSet<_> = BTreeSet::from_iter(named).into_iter().filter_map(log).collect();
    logs.into_iter().collect()
}

fn add_text(
    disputes: &mut [&mut Dispute],
    joined: &Joined,
    Loaded { dataset, texts, .. }: &Loaded,
) {
    let records: Vec<_> = dataset.records().map(|(_, record)| &*record.info).collect();
    let numbers = joined.records_in(dataset);
    let same_run =
        |a: &&mut Dispute, b: &&mut Dispute| (a.key.run, a.key.kind()) == (b.key.run, b.key.kind());
    let found = disputes
        .chunk_by_mut(same_run)
        .filter_map(|run| Some((records[numbers[run[0].key.run as usize]? as usize], run)));
    let (infos, runs): (Vec<_>, Vec<_>) = found.unzip();
    let kinds: Vec<_> = runs.iter().map(|run| run[0].key.kind()).collect();
    let read = texts.map(&infos, |index, run| {
        excerpts(&run, kinds[index], texts.tasks.get(&run.info.task), &texts.tools)
    });
    for (run, excerpts) in runs.into_iter().zip(read) {
        for dispute in run {
            let position = (dispute.key.number() as usize).checked_sub(1);
            let excerpt = excerpts.as_ref().ok().and_then(|all| all.get(position?));
            let texts = excerpt.into_iter().flat_map(|excerpt| &excerpt.texts);
            for (column, text) in Excerpt::columns(dispute.key.kind()).into_iter().zip(texts) {
                dispute.set_text(column, text);
            }
        }
    }
}
