//! Labelling a loaded study with an LLM judge.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, mpsc};

use anyhow::Result;

use super::{Shelf, Texts};
use crate::analysis::{Config, Dataset, Record};
use crate::effect;
use crate::judge::{Case, Desk, Judge, Prompt, Question, Unanswered};
use crate::label::failure::{self, NoStage, Stage};
use crate::label::{Label, Taxonomy, Unit, UnitKind};
use crate::read::Remark;
use crate::run::{Run, RunInfo};
use crate::text::count;

/// How many runs are reread at once. No more text than theirs is ever held.
const CHUNK: usize = 128;

/// Which labels the judge is asked for. Those that came from a file stay as they are.
#[derive(Debug, Clone, Copy)]
pub struct Scope {
    pub units: bool,
    pub stages: bool,
    /// Built-in labels of at least this confidence stay too.
    pub sure: Option<f64>,
}

/// The units to be judged, each with the place where its label goes.
pub struct Job<'a> {
    targets: Vec<Target<'a>>,
    places: Vec<Place<'a>>,
    texts: &'a Texts,
    shelf: &'a Shelf,
    /// Why labels could not be put in their place.
    fault: Result<()>,
    window: usize,
}

struct Target<'a> {
    info: &'a RunInfo,
    prompt: &'a Prompt,
    /// Of its turns or actions, from 1. A whole run is number 1.
    numbers: Vec<u32>,
}

enum Place<'a> {
    /// Empty while the units are on the shelf.
    Units(&'a mut Vec<Unit>),
    Stage(&'a mut Option<Stage>),
}

/// What came of asking for every unit of a job.
#[derive(Default)]
pub struct Tally {
    pub labelled: usize,
    pub unsent: usize,
    /// By target and unit, why each of the rest has no label.
    failed: BTreeMap<usize, BTreeMap<u32, Arc<str>>>,
}

type Labels = Vec<(u32, Result<Label, Unanswered>)>;

impl Scope {
    /// The taxonomies in which the judge may be asked, each once.
    pub fn taxonomies(&self, dataset: &Dataset) -> Vec<Arc<Taxonomy>> {
        let of_units = dataset.configs.iter().filter(|_| self.units).map(|config| &config.taxonomy);
        let all = of_units.chain(self.stages.then_some(&dataset.stage_taxonomy));
        let mut distinct = Vec::new();
        for taxonomy in all {
            if !distinct.contains(taxonomy) {
                distinct.push(taxonomy.clone());
            }
        }
        distinct
    }

    fn takes(&self, label: Option<&Label>) -> bool {
        let is_sure = |label: &Label| self.sure.is_some() && label.confidence >= self.sure;
        label.is_none_or(|label| label.by.is_none() && !is_sure(label))
    }

    fn takes_stage(&self, stage: &Stage, taxonomy: &Taxonomy) -> bool {
        match stage {
            Ok(label) => self.takes(Some(label)),
            Err(why) => *why == NoStage::Unlabelled || !needs_patches(taxonomy),
        }
    }
}

/// Leaves the units and runs that this labeller has labelled with no label.
pub fn remove_labels(dataset: &mut Dataset, labeller: &str) {
    let is_theirs = |label: &Label| label.by.as_deref() == Some(labeller);
    for Record { units, stage, .. } in dataset.configs.iter_mut().flat_map(Config::records_mut) {
        units.iter_mut().for_each(|unit| drop(unit.label.take_if(|label| is_theirs(label))));
        if matches!(stage, Some(Ok(label)) if is_theirs(label)) {
            *stage = Some(Err(NoStage::Unlabelled));
        }
    }
}

/// A user's own scheme for whole runs need not be about patches.
fn needs_patches(taxonomy: &Taxonomy) -> bool {
    taxonomy.builtin.is_some()
}

impl<'a> Job<'a> {
    /// `prompts` has one for each of the scope's taxonomies.
    pub fn new(
        configs: &'a mut [Config],
        (texts, shelf): (&'a Texts, &'a Shelf),
        prompts: &'a [Prompt],
        scope: Scope,
        window: usize,
    ) -> Result<Self> {
        let of_stages = prompts.iter().find(|prompt| prompt.taxonomy.unit == UnitKind::Run);
        let mut all = Vec::new();
        for config in configs {
            let of_units = prompts.iter().find(|prompt| prompt.taxonomy == config.taxonomy);
            for Record { info, units, stage, .. } in config.records_mut() {
                let info = &**info;
                if let Some(prompt) = of_units {
                    let now = (1..).zip(shelf.units(info, &prompt.taxonomy, units)?);
                    let taken = now.filter(|(_, unit)| scope.takes(unit.label.as_ref()));
                    let numbers: Vec<u32> = taken.map(|(number, _)| number).collect();
                    if !numbers.is_empty() {
                        all.push((Target { info, prompt, numbers }, Place::Units(units)));
                    }
                }
                if let Some(prompt) = of_stages
                    && stage
                        .as_ref()
                        .is_some_and(|stage| scope.takes_stage(stage, &prompt.taxonomy))
                {
                    all.push((Target { info, prompt, numbers: vec![1] }, Place::Stage(stage)));
                }
            }
        }
        // The runs of one file come together, so that it is not reread for every chunk.
        all.sort_by_key(|(target, _)| &target.info.origin);
        let (targets, places) = all.into_iter().unzip();
        Ok(Self { targets, places, texts, shelf, fault: Ok(()), window })
    }

    pub fn finish(self) -> Result<()> {
        self.fault
    }

    pub fn units(&self) -> usize {
        self.targets.iter().map(|target| target.numbers.len()).sum()
    }

    /// Asks for every unit on `workers` threads. Each gets the judge's label, or else none.
    /// `progress` is told how many have been dealt with.
    pub fn pass(
        &mut self,
        judge: &Judge,
        desk: &dyn Desk,
        workers: usize,
        progress: impl Fn(usize),
    ) -> Tally {
        let Self { targets, places, texts, shelf, fault, window } = self;
        let (sender, receiver) = mpsc::sync_channel::<(usize, Labels)>(workers);
        let chunks = targets.chunks(CHUNK).zip((0..).step_by(CHUNK));
        let questions =
            Mutex::new(chunks.flat_map(|(chunk, first)| questions(chunk, first, texts, *window)));
        let work = |sender: mpsc::SyncSender<_>| {
            while let Some((index, question)) =
                questions.lock().ok().and_then(|mut left| left.next())
            {
                let labels: Labels = match question {
                    Ok(question) => {
                        question.numbers.iter().copied().zip(judge.label(&question, desk)).collect()
                    }
                    Err(why) => targets[index]
                        .numbers
                        .iter()
                        .map(|&number| (number, Err(why.clone())))
                        .collect(),
                };
                let _ = sender.send((index, labels));
            }
        };
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, workers) {
                scope.spawn(|| work(sender));
            }
            let (mut tally, mut done) = (Tally::default(), 0);
            // A run's labels are placed together, once the last of its windows is in.
            let mut open: BTreeMap<usize, Labels> = BTreeMap::new();
            for (index, labels) in receiver {
                done += labels.len();
                labels.iter().for_each(|(number, label)| tally.count(index, *number, label));
                let mut all = open.remove(&index).unwrap_or_default();
                all.extend(labels);
                if all.len() < targets[index].numbers.len() {
                    open.insert(index, all);
                } else if let Err(error) = places[index].set(&targets[index], all, shelf) {
                    *fault = Err(error);
                }
                progress(done);
            }
            tally
        })
    }

    /// A line for each run that was asked about and still lacks labels.
    pub fn failures(&self, tally: &Tally) -> Vec<Remark> {
        let remark = |(&index, failed): (&usize, &BTreeMap<u32, Arc<str>>)| {
            let (first, why) = failed.first_key_value()?;
            let Target { info, prompt, .. } = &self.targets[index];
            let what = match prompt.taxonomy.unit {
                UnitKind::Run => "the run".to_owned(),
                unit if failed.len() == 1 => format!("{} {first}", unit.noun()),
                unit => format!("{}, from {first} on", count(failed.len(), unit.noun())),
            };
            Some(Remark {
                source: info.source.clone(),
                message: format!("no label for {what}: {why}"),
            })
        };
        tally.failed.iter().filter_map(remark).collect()
    }
}

/// The questions on these targets, each with its target's index, of which `first` is the first.
fn questions<'a>(
    targets: &[Target<'a>],
    first: usize,
    texts: &Texts,
    window: usize,
) -> Vec<(usize, Result<Question<'a>, Unanswered>)> {
    let infos: Vec<&RunInfo> = targets.iter().map(|target| target.info).collect();
    let cases = texts.map(&infos, |index, run| case(&targets[index], &run, texts));
    let mut all = Vec::new();
    for ((index, target), case) in (first..).zip(targets).zip(cases) {
        match case.and_then(|case| case) {
            Ok(case) => all.extend(
                case.questions(target.prompt, window)
                    .into_iter()
                    .map(|question| (index, Ok(question))),
            ),
            Err(error) => {
                all.push((index, Err(Unanswered::Failed(error.root_cause().to_string().into()))))
            }
        }
    }
    all
}

fn case(target: &Target, run: &Run, texts: &Texts) -> Result<Case> {
    let (taxonomy, trace) = (&target.prompt.taxonomy, effect::trace(run, &texts.tools));
    if taxonomy.unit != UnitKind::Run {
        let case = Case::of_units(run, &trace, taxonomy.unit, &target.numbers);
        anyhow::ensure!(
            case.units() == target.numbers.len(),
            "the log has changed since it was read"
        );
        return Ok(case);
    }
    let task = texts.tasks.get(&run.info.task);
    let evidence = task.and_then(|task| failure::evidence(run, &trace, task).ok());
    anyhow::ensure!(
        evidence.is_some() || !needs_patches(taxonomy),
        "its patch or the gold patch is not known"
    );
    Ok(Case::of_run(run, evidence.as_ref()))
}

impl Place<'_> {
    fn set(&mut self, target: &Target, labels: Labels, shelf: &Shelf) -> Result<()> {
        let (info, taxonomy) = (target.info, &target.prompt.taxonomy);
        let mut labels = labels.into_iter().map(|(number, label)| (number as usize, label.ok()));
        match self {
            Self::Stage(stage) => {
                **stage = labels.next().map(|(_, label)| label.ok_or(NoStage::Unlabelled));
            }
            Self::Units(kept) => {
                let mut shelved = shelf.get(info, taxonomy)?;
                let units = shelved.as_mut().unwrap_or(kept);
                labels.for_each(|(number, label)| units[number - 1].label = label);
                if let Some(units) = shelved {
                    **kept = shelf.put(info, taxonomy, units);
                }
            }
        }
        Ok(())
    }
}

impl Tally {
    fn count(&mut self, target: usize, number: u32, label: &Result<Label, Unanswered>) {
        match label {
            Ok(_) => self.labelled += 1,
            Err(Unanswered::Unsent) => self.unsent += 1,
            Err(Unanswered::Failed(why)) => {
                self.failed.entry(target).or_default().insert(number, why.clone());
            }
        }
    }
}
