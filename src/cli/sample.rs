//! `trajlab sample`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::input::{InputArgs, Wanted};
use super::{Status, label, say};
use crate::analysis::{Config, Dataset, Record};
use crate::files::atomic;
use crate::files::labels::slug;
use crate::files::sample::{Form, KEY_LABELS, Overlap, Plan, Sample, codebook, excerpts, workbook};
use crate::label::failure::NoStage;
use crate::label::{Taxonomy, UnitKind};
use crate::pipeline::Loaded;
use crate::render::table::Format;
use crate::text::count;

const MAX_ANNOTATORS: usize = 100;

/// Draw a sample of runs, and write a blind sheet for each annotator
///
/// Runs are drawn within strata of configuration and outcome. A sheet has a row per unit, with the
/// columns run, task, turn, action, label (to fill in), prompt, thought, call, result and note. For
/// failure stages it has issue, gold_patch, agent_patch and ending.
///
/// DIR/key holds what annotators must not see: the labeller's labels, and each run's source,
/// stratum and weight. A judge is asked only about the drawn runs. No sheet is ever overwritten.
#[derive(clap::Args)]
#[command(after_help = "Example:
  trajlab sample jobs/ -o sample --runs 60 --annotators ann,bob --overlap 20%
  trajlab agree sample        # once the sheets are filled in")]
pub struct Args {
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// How many runs to draw
    #[arg(short = 'n', long, value_name = "N", default_value_t = 200)]
    runs: usize,

    /// How many annotators there are, or their names
    #[arg(long, value_name = "N|NAME,...", default_value = "3", value_delimiter = ',')]
    annotators: Vec<String>,

    /// How many of the runs every annotator gets: a number, a share such as 20%, or all
    #[arg(long, value_name = "N|SHARE", default_value = "0")]
    overlap: Overlap,

    /// The factors that make the strata beside the outcome, or outcome for that alone
    #[arg(long, value_name = "FACTOR,...", default_value = "config", value_delimiter = ',')]
    by: Vec<String>,

    /// Draw equally many runs from each stratum, and not in proportion to its size
    #[arg(long)]
    balance: bool,

    /// Add sheets for the failure stages of the drawn runs that are unresolved
    #[arg(long, requires = "tasks")]
    stages: bool,

    /// The same seed gives the same sample
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// XLSX has a drop-down for the label, and the codebook on a second sheet
    #[arg(long, default_value = "xlsx", value_parser = ["xlsx", "csv"])]
    format: String,

    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let plan = args.plan()?;
    let mut wanted = args.input.wanted()?;
    wanted.stages |= args.stages;
    let earlier = Sample::read(&args.output)?;
    let mut sample = None;
    let loaded = args.input.load_some(wanted, |dataset| {
        let drawn = draw(&plan, dataset, wanted)?;
        let is_same = earlier.as_ref().is_none_or(|earlier| earlier.deals_as(&drawn));
        ensure!(is_same, "{} holds another sample: give a new folder", args.output.display());
        sample = Some(drawn);
        Ok(())
    })?;
    let sample = sample.context("no sample was drawn")?;

    let forms = args.forms(&sample, &loaded, wanted)?;
    let foreign =
        forms.iter().map(|(path, _)| path).find(|path| earlier.is_none() && path.exists());
    if let Some(path) = foreign {
        bail!("{} is there already: give a new folder", path.display());
    }
    sample.write(&args.output)?;
    atomic::write(&args.output.join(KEY_LABELS), |out| {
        label::write(&loaded, wanted, Format::Csv, out)
    })?;
    for (path, form) in &forms {
        if path.exists() {
            say(format!("{}: kept as it is", path.display()));
        } else {
            write_form(path, form)?;
            say(format!("{}: {}", path.display(), count(form.table.rows.len(), "row")));
        }
    }
    if args.format == "csv" {
        write_codebooks(&args.output, &forms)?;
    }
    let folder = args.output.display();
    say(format!("Hand out the sheets, but not {folder}/key. When they are back in {folder}, run:"));
    say(format!("  trajlab agree {folder}"));
    Ok(Status::from(&loaded.dataset.ledger))
}

/// Writes XLSX, or the table format that the extension names, or CSV.
pub(super) fn write_form(path: &Path, form: &Form) -> Result<()> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx")) {
        return atomic::write_bytes(path, workbook::encode(form)?);
    }
    atomic::write(path, |out| Format::of_file(path).unwrap_or(Format::Csv).write(&form.table, out))
}

fn write_codebooks(folder: &Path, forms: &[(PathBuf, Form)]) -> Result<()> {
    let sections = forms.iter().flat_map(|(_, form)| &form.sections);
    let mut taxonomies: Vec<_> = sections.filter_map(|section| section.taxonomy.as_ref()).collect();
    taxonomies.dedup();
    atomic::write(&folder.join("codebook.md"), |out| {
        taxonomies.into_iter().try_for_each(|taxonomy| {
            Format::Markdown.write(&codebook(taxonomy), out)?;
            Ok(writeln!(out)?)
        })
    })
}

/// Draws the sample, and leaves only its runs in the study.
fn draw(plan: &Plan, dataset: &mut Dataset, wanted: Wanted) -> Result<Sample> {
    let taxonomy_of = |config: &'_ Config| match wanted.units {
        true => config.taxonomy.clone(),
        false => dataset.stage_taxonomy.clone(),
    };
    let runs = dataset.configs.iter().flat_map(|c| c.runs.iter().map(move |record| (c, record)));
    let runs: Vec<_> = runs.filter(|(c, record)| can_label(c, record, &taxonomy_of(c))).collect();
    let lack = if wanted.units { "a turn or action" } else { "a failure stage: is --tasks given?" };
    ensure!(!runs.is_empty(), "there is nothing to draw, since no run has {lack}");
    let (sample, remark) = plan.draw(&runs)?;
    remark.iter().for_each(say);
    let (size, all, strata) = (sample.runs.len(), count(runs.len(), "run"), sample.strata.len());
    say(format!("Drew {size} of {all} with seed {}. Strata: {strata}.", sample.seed));

    let drawn: FxHashSet<_> = sample.runs.iter().map(|run| &run.run).collect();
    for config in &mut dataset.configs {
        config.runs.retain(|record| drawn.contains(&record.info.id));
        config.subagents.clear();
    }
    Ok(sample)
}

fn can_label(config: &Config, record: &Record, taxonomy: &Taxonomy) -> bool {
    match (taxonomy.unit, &record.stage) {
        (UnitKind::Run, None) => false,
        (UnitKind::Run, Some(Err(NoStage::NoGoldPatch | NoStage::ChangesUnknown))) => {
            taxonomy.builtin.is_none()
        }
        (UnitKind::Run, _) => true,
        _ => config.taxonomy.name == taxonomy.name && !record.units.is_empty(),
    }
}

impl Args {
    fn plan(&self) -> Result<Plan> {
        let number = self.annotators.first().filter(|_| self.annotators.len() == 1);
        let number = number.and_then(|number| number.parse::<usize>().ok());
        let is_sane = (1..=MAX_ANNOTATORS).contains(&number.unwrap_or(self.annotators.len()));
        ensure!(is_sane, "--annotators must be from 1 to {MAX_ANNOTATORS}");
        ensure!(self.runs > 0, "--runs must be at least 1");
        let annotators: Vec<_> = match number {
            Some(number) => (1..=number).map(|n| format!("annotator-{n}")).collect(),
            None => self.annotators.iter().map(|name| name.trim().to_owned()).collect(),
        };
        let mut seen = FxHashSet::default();
        for name in &annotators {
            let is_plain = name.starts_with(char::is_alphanumeric)
                && name.chars().all(|c| c.is_alphanumeric() || " -_.@".contains(c));
            ensure!(is_plain, "--annotators: `{name}` cannot be the name of a file");
            ensure!(seen.insert(name.to_lowercase()), "--annotators: `{name}` is given twice");
        }
        let by = self.by.iter().filter(|factor| *factor != "outcome").cloned().collect();
        let Self { runs, seed, balance, overlap, .. } = *self;
        Ok(Plan { runs, seed, by, balance, annotators, overlap })
    }

    /// A form for each annotator and taxonomy, with its path.
    fn forms(
        &self,
        sample: &Sample,
        loaded: &Loaded,
        wanted: Wanted,
    ) -> Result<Vec<(PathBuf, Form)>> {
        let Loaded { dataset, texts, .. } = loaded;
        let mut taxonomies: Vec<&Arc<Taxonomy>> = Vec::new();
        taxonomies.extend(dataset.records().filter(|_| wanted.units).map(|(c, _)| &c.taxonomy));
        taxonomies.sort_by_key(|taxonomy| &taxonomy.name);
        taxonomies.dedup_by_key(|taxonomy| &taxonomy.name);
        // The stages never change the other sheets' names, so that they can be added later.
        let is_mixed = taxonomies.len() > 1;
        taxonomies.extend(wanted.stages.then_some(&dataset.stage_taxonomy));

        let mut forms = Vec::new();
        for (index, taxonomy) in taxonomies.into_iter().enumerate() {
            let runs =
                dataset.records().filter(|(config, record)| can_label(config, record, taxonomy));
            let infos: Vec<_> = runs.map(|(_, record)| &*record.info).collect();
            let read = texts.map(&infos, |_, run| {
                excerpts(&run, taxonomy.unit, texts.tasks.get(&run.info.task), &texts.tools)
            });
            let read = infos.iter().zip(read).map(|(info, excerpts)| Ok((&info.id, excerpts?)));
            let read: FxHashMap<_, _> = read.collect::<Result<_>>()?;
            let scheme = (is_mixed || index > 0).then(|| format!(".{}", slug(&taxonomy.name)));
            for annotator in &sample.annotators {
                let theirs = sample.runs.iter().filter(|run| run.annotators.contains(annotator));
                let theirs = theirs.filter_map(|run| Some((run, &read.get(&run.run)?[..])));
                let name =
                    format!("{annotator}{}.{}", scheme.as_deref().unwrap_or(""), self.format);
                forms.push((self.output.join(name), Form::blind(taxonomy, theirs)));
            }
        }
        forms.retain(|(_, form)| !form.table.rows.is_empty());
        Ok(forms)
    }
}
